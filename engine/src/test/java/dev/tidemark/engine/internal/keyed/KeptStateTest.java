package dev.tidemark.engine.internal.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Emission;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.KeyedNode.JoinType;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the operators keep: how much, for how long, and in which stored form. */
class KeptStateTest {
  private static final List<Integer> BY_KEY = List.of(Row.KEY);
  private static final List<AggregateCall> SUM =
      List.of(
          new AggregateCall(new AggregateSpec.Exact(AggregateSpec.Operation.SUM, "v"), Row.VALUE));
  private static final List<KeyedNode.SortKey> ORDER =
      List.of(
          new KeyedNode.SortKey(Row.VALUE, true, false),
          new KeyedNode.SortKey(Row.TIME, false, true));

  private static KeyedNode.Pairing pairing(JoinType type) {
    return new KeyedNode.Pairing(type, KeyedRun.LEFT, KeyedRun.RIGHT, BY_KEY, BY_KEY, List.of());
  }

  static Stream<Node> freedByTheWatermark() {
    return Stream.of(
        new KeyedNode.TopN("it", KeyedRun.LEFT, BY_KEY, ORDER, 2, false, null),
        new KeyedNode.Over("it", KeyedRun.LEFT, BY_KEY, true, 30, SUM, List.of()),
        new KeyedNode.IntervalJoin("it", pairing(JoinType.FULL), -5, 30));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void freedByTheWatermark(Node node) {
    int inputs = node.inputs().size();
    KeyedRun run = new KeyedRun(node).feed(Row.any(new Random(1), inputs, 300));
    StageStatus busy = run.stage("it");

    for (int input = 0; input < inputs; input++) {
      run.feed(List.of(new Row(input, 0, 1_000_000, "last", null, 0)));
    }

    assertThat(busy.stateEntries()).isGreaterThan(inputs);
    assertThat(run.stage("it").stateEntries()).isEqualTo(inputs);
    assertThat(run.stage("it").stateBytes()).isLessThan(busy.stateBytes());
  }

  @Test
  void aTemporalJoinKeepsOneVersionOfEachKey() {
    List<Row> rows = Row.any(new Random(1), 2, 300);
    long keys =
        rows.stream()
            .filter(row -> row.input() == 1 && row.key() != null)
            .map(Row::key)
            .distinct()
            .count();

    KeyedRun run =
        new KeyedRun(new KeyedNode.TemporalJoin("it", pairing(JoinType.INNER)))
            .feed(rows)
            .end(0)
            .feed(List.of(new Row(1, 0, 1_000_000, null, null, 0)));

    assertThat(run.stage("it").stateEntries()).isEqualTo(keys);
  }

  /** The sample has this job's state after half of these rows, so neither may change. */
  @Test
  void theStoredSampleGoesOnAsAnUnbrokenRunDoes() throws IOException {
    List<Row> rows = Row.any(new Random(3), 2, 160);
    KeyedRun unbroken = everyOperator().feed(rows.subList(0, 80));
    Path sample = Path.of("src", "test", "resources", "stored", "keyed-state-1");

    unbroken.results.clear();
    unbroken.feed(rows.subList(80, 160)).finish();

    KeyedRun resumed =
        everyOperator().restore(Files.readAllBytes(sample)).feed(rows.subList(80, 160)).finish();

    assertThat(resumed.results).isEqualTo(unbroken.results).hasSizeGreaterThan(200);
    assertThat(resumed.ledger()).isEqualTo(unbroken.ledger());
  }

  /** Its results are the operators' results as text. */
  private static KeyedRun everyOperator() {
    Node left = KeyedRun.LEFT;
    Node table =
        new KeyedNode.TopN("best", KeyedRun.RIGHT, BY_KEY, ORDER, 2, true, Emission.AT_END);
    List<KeyedNode.Over.Lag> lag = List.of(new KeyedNode.Over.Lag(Row.ID, 2, Schema.ABSENT));
    List<Node> operators =
        List.of(
            new KeyedNode.TopN("top", left, BY_KEY, ORDER, 2, false, null),
            new KeyedNode.FirstRow("first", left, List.of(Row.VALUE), true),
            new KeyedNode.Over("over", left, BY_KEY, false, 3, SUM, lag),
            new KeyedNode.RunningTotals("totals", left, BY_KEY, SUM, Emission.RETRACTIONS),
            new KeyedNode.IntervalJoin("interval", pairing(JoinType.FULL), -2, 4),
            new KeyedNode.TemporalJoin("temporal", pairing(JoinType.LEFT)),
            new KeyedNode.TableJoin(
                "table",
                new KeyedNode.Pairing(JoinType.LEFT, left, table, BY_KEY, BY_KEY, List.of())));
    Expression asText =
        new Expression.UserFunction(
            Type.STRING,
            (batch, row, result) -> ((TextVector) result).set(row, KeyedRun.line(batch, row)));
    return new KeyedRun(
        new StatelessNode.Union(
            "all",
            operators,
            Schema.of(Column.notNull("result", Type.STRING)),
            Collections.nCopies(operators.size(), List.of(asText))));
  }
}
