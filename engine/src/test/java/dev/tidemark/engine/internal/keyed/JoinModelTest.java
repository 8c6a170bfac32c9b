package dev.tidemark.engine.internal.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.KeyedNode.JoinType;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the joins to nested loops over all rows. */
class JoinModelTest {
  private static final int RIGHT_ID = Row.SCHEMA.size() + Row.ID;

  static IntStream seeds() {
    return IntStream.range(0, 36);
  }

  private static Random dice(int seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  private static boolean isWanted(long leftId, long rightId) {
    return (leftId + rightId) % 3 != 0;
  }

  private static KeyedNode.Pairing pairing(JoinType type, Expression condition) {
    return new KeyedNode.Pairing(
        type,
        KeyedRun.LEFT,
        KeyedRun.RIGHT,
        List.of(Row.KEY),
        List.of(Row.KEY),
        List.of(condition));
  }

  private static KeyedNode.Pairing pairing(JoinType type) {
    return pairing(
        type,
        KeyedRun.test(
            (pair, row) -> isWanted(pair.longs(Row.ID).get(row), pair.longs(RIGHT_ID).get(row))));
  }

  private static boolean match(Row left, Row right) {
    return left.key() != null && left.hasKeyOf(right) && isWanted(left.id(), right.id());
  }

  private static List<Row> from(int input, List<Row> rows) {
    return rows.stream().filter(row -> row.input() == input).toList();
  }

  /** What a left row gives, if those are its partners in order. */
  private static List<String> resultsOf(Row left, List<Row> partners, JoinType type) {
    if (partners.isEmpty()) {
      return Set.of(JoinType.LEFT, JoinType.FULL, JoinType.ANTI).contains(type)
          ? List.of(left + " " + Row.NULLS)
          : List.of();
    }
    return partners.stream()
        .limit(type == JoinType.ANTI ? 0 : type == JoinType.SEMI ? 1 : partners.size())
        .map(right -> left + " " + right)
        .toList();
  }

  private static KeyedNode.IntervalJoin anyIntervalJoin(int seed, Random dice) {
    long lower = dice.nextInt(4) == 0 ? 0 : dice.nextInt(-30, 20);
    long upper = lower + (dice.nextInt(4) == 0 ? 0 : dice.nextInt(30));
    return new KeyedNode.IntervalJoin(
        "join", pairing(List.of(JoinType.values()).get(seed % 6)), lower, upper);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anIntervalJoinPairsAllThatIsOnTime(int seed) {
    Random dice = dice(seed);
    KeyedNode.IntervalJoin join = anyIntervalJoin(seed, dice);
    JoinType type = join.pairing().type();
    List<Row> rows = Row.any(dice, 2, 250);

    KeyedRun run = KeyedRun.bothWays(join, rows, dice);

    List<Row> onTime = rows.stream().filter(row -> !row.isBehind()).toList();
    Set<Row> unmatched = new HashSet<>(from(1, onTime));
    List<String> expected = new ArrayList<>();
    for (Row left : from(0, onTime)) {
      List<Row> partners =
          from(1, onTime).stream()
              .filter(right -> match(left, right))
              .filter(right -> right.time() - left.time() >= join.lowerMillis())
              .filter(right -> right.time() - left.time() <= join.upperMillis())
              .sorted(
                  Comparator.<Row>comparingLong(right -> Math.max(left.id(), right.id()))
                      .thenComparingLong(Row::time))
              .toList();
      partners.forEach(unmatched::remove);
      expected.addAll(resultsOf(left, partners, type));
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      unmatched.forEach(right -> expected.add(Row.NULLS + " " + right));
    }
    assertThat(run.results.stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
    run.assertLate(rows.stream().filter(Row::isBehind));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void neitherSidesTimeIsLateForTheNextStage(int seed) {
    Random dice = dice(seed);
    Node join = anyIntervalJoin(seed, dice);

    KeyedRun run =
        new KeyedRun(
                join,
                new Node.Judge("own", join),
                judging("by left", join, Row.TIME),
                judging("by right", join, Row.SCHEMA.size() + Row.TIME))
            .feed(Row.any(dice, 2, 250))
            .finish();

    assertThat(run.stage("own").received()).isEqualTo(run.results.size());
    assertThat(Stream.of("own", "by left", "by right").map(name -> run.stage(name).late()))
        .containsOnly(0L);
  }

  private static Node judging(String name, Node pairs, int timeColumn) {
    Expression hasTime = KeyedRun.test((pair, row) -> !pair.vector(timeColumn).isNull(row));
    Node timed = new StatelessNode.Filter(name + " if any", pairs, List.of(hasTime));
    return new Node.Judge(
        name, new StatelessNode.Retime(name + " retimed", timed, timeColumn, 0, ClockChange.NONE));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTemporalJoinTakesTheLatestVersionThatHasCome(int seed) {
    Random dice = dice(seed);
    JoinType type = dice.nextBoolean() ? JoinType.INNER : JoinType.LEFT;
    List<Row> rows = Row.any(dice, 2, 250);

    KeyedRun run = KeyedRun.bothWays(new KeyedNode.TemporalJoin("join", pairing(type)), rows, dice);

    List<String> expected = new ArrayList<>();
    for (Row left : from(0, rows)) {
      Optional<Row> version =
          from(1, rows).stream()
              .filter(right -> right.hasKeyOf(left) && right.time() <= left.time())
              .filter(right -> right.watermark() <= left.time())
              .max(Comparator.comparingLong(Row::time).thenComparingLong(Row::id))
              .filter(right -> match(left, right));
      expected.addAll(
          left.isBehind() ? List.of() : resultsOf(left, version.stream().toList(), type));
    }
    assertThat(run.results).containsExactlyInAnyOrderElementsOf(expected);
    run.assertLate(from(0, rows).stream().filter(Row::isBehind));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void leftRowsWaitForTheTableAndKeepTheirOrder(int seed) {
    Random dice = dice(seed);
    JoinType type =
        List.of(JoinType.INNER, JoinType.LEFT, JoinType.SEMI, JoinType.ANTI).get(seed % 4);
    List<Row> all = Row.any(dice, 2, 120);
    List<Row> early =
        all.subList(0, 40).stream().map(row -> row.input() == 1 ? row.withoutTime() : row).toList();
    List<Row> later = from(0, all.subList(40, all.size()));

    KeyedRun run =
        new KeyedRun(new KeyedNode.TableJoin("join", pairing(type))).feedInBatches(early);
    assertThat(run.results).isEmpty();
    run.restore(run.save()).end(1);
    assertThat(run.stage("join").stateEntries()).isLessThanOrEqualTo(from(1, early).size());
    run.restore(run.save()).feedInBatches(later);

    List<String> expected = new ArrayList<>();
    for (Row left : from(0, all)) {
      List<Row> partners = from(1, early).stream().filter(right -> match(left, right)).toList();
      expected.addAll(resultsOf(left, partners, type));
    }
    assertThat(run.results).isEqualTo(expected);
    assertThat(run.finish().ledger().counted()).isEqualTo(early.size() + later.size());
  }

  private static Row row(int input, long id, long time, String key) {
    return new Row(input, id, time, key, null, 0);
  }

  @Test
  void aLeftRowOfATableJoinHasTheFateOfItsPairsButIsNeverFiltered() {
    Node join =
        new KeyedNode.TableJoin(
            "join", pairing(JoinType.INNER, KeyedRun.test((pair, row) -> true)));
    Expression isKept = KeyedRun.test((pair, row) -> pair.longs(RIGHT_ID).get(row) < 3);
    Node sorted =
        new Node.Reorder("sorted", new StatelessNode.Filter("kept", join, List.of(isKept)));
    List<Row> table =
        Stream.of(
                row(1, 0, 0, "all"),
                row(1, 1, 0, "all"),
                row(1, 2, 0, "some"),
                row(1, 3, 0, "some"),
                row(1, 4, 0, "none"))
            .map(Row::withoutTime)
            .toList();

    KeyedRun run =
        new KeyedRun(sorted)
            .feed(table)
            .end(1)
            .feed(
                List.of(
                    row(0, 10, 100, "none"),
                    row(0, 11, 0, "all"),
                    row(0, 12, 0, "some"),
                    row(0, 13, 0, "none"),
                    row(0, 14, 0, "unknown")))
            .finish();

    assertThat(run.setAside).containsExactly("late 11", "partial 12");
    assertThat(run.ledger().counted()).isEqualTo(9);
  }

  @Test
  void aPairOnWhichTheConditionFailsIsSetAsideAndIsNoMatch() {
    Expression failing =
        KeyedRun.test(
            (pair, row) -> {
              throw new UnreadableRowException("a division by zero");
            });
    Row left = row(0, 1, 5, "k");

    KeyedRun run =
        new KeyedRun(new KeyedNode.IntervalJoin("join", pairing(JoinType.LEFT, failing), 0, 0))
            .feed(List.of(left, row(1, 2, 5, "k")))
            .finish();

    assertThat(run.results).containsExactly(left + " " + Row.NULLS);
    assertThat(run.setAside).singleElement().asString().startsWith("malformed");
    assertThat(run.report().failedResults()).containsEntry("join", 1L);
    assertThat(run.ledger().counted()).isEqualTo(2);
  }
}
