package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.checkpoint.CheckpointStore;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.MemoryStore;
import dev.tidemark.engine.internal.checkpoint.PlanDescriber;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.TypedFunction;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a plan of typed rows that is built by hand, as SQL's are, and writes down what it gives. */
final class TypedRun implements Sink {
  /** The values are as {@link Values} has them. Its record is its place in the list, from 1. */
  record Row(long time, List<@Nullable Object> values) {
    static Row of(long time, @Nullable Object... values) {
      return new Row(time, Arrays.asList(values));
    }

    long longAt(int column) {
      return (Long) values.get(column);
    }
  }

  /** A row of the side output. */
  record Aside(
      SetAsideReason reason,
      long number,
      String stage,
      long watermark,
      String detail,
      String text) {}

  /** For each output, the values of its rows. */
  final List<List<List<@Nullable Object>>> results = new ArrayList<>();

  final List<Aside> setAside = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final Plan plan;
  Engine engine;

  /** Each of the nodes is read by an output. They all come from one input. */
  TypedRun(boolean isStrict, Node... ends) {
    Set<Node> nodes = new LinkedHashSet<>();
    Stream.of(ends).forEach(end -> collect(end, nodes));
    for (Node end : ends) {
      nodes.add(
          new Node.Output(
              "out " + results.size(), end, results.size(), end.schema(), columnsOf(end)));
      results.add(new ArrayList<>());
    }
    List<Node> all = List.copyOf(nodes);
    plan =
        new Plan(
            List.of((Node.Input) all.get(0)),
            all.subList(1, all.size()),
            isStrict,
            Optional.of(this::plan),
            Map.of());
    engine = newEngine();
  }

  private Plan plan() {
    return plan;
  }

  private static void collect(Node node, Set<Node> nodes) {
    node.inputs().forEach(input -> collect(input, nodes));
    nodes.add(node);
  }

  static Node.Input input(WatermarkStrategy strategy, Column... columns) {
    return new Node.Input(
        new InputSpec("in", WatermarkSettings.of(strategy), TimeBase.EVENT_TIME),
        Schema.of(columns));
  }

  static List<Expression> columnsOf(Node node) {
    return IntStream.range(0, node.schema().size())
        .mapToObj(column -> Expression.column(node.schema(), column))
        .toList();
  }

  /** A window by the first column. */
  static WindowNode window(
      String id,
      Node input,
      Windows windows,
      WindowAlignment alignment,
      List<AggregateCall> calls) {
    return new WindowNode(
        id,
        input,
        List.of(0),
        List.of("key"),
        windows,
        alignment,
        WindowLateness.of(0, true),
        calls,
        Type.TIMESTAMP);
  }

  /** Counts the rows of each key in tumbling windows. */
  static WindowNode counts(String id, Node input, long sizeMillis) {
    AggregateSpec count = new AggregateSpec.Typed(TypedFunction.COUNT_ROWS, DataType.BOOLEAN);
    return window(
        id,
        input,
        Windows.tumbling(Duration.ofMillis(sizeMillis)),
        WindowAlignment.EPOCH,
        List.of(new AggregateCall(count, Schema.ABSENT)));
  }

  /** Runs the rows one at a time, and again in batches with restores. Both must give the same. */
  static TypedRun bothWays(List<Row> rows, Random dice, Node... ends) {
    TypedRun plain = new TypedRun(false, ends).feed(rows, () -> 1, () -> false);
    int largest = dice.nextBoolean() ? 20 : 700;
    TypedRun broken =
        new TypedRun(false, ends)
            .feed(rows, () -> 1 + dice.nextInt(largest), () -> dice.nextInt(3) == 0);
    RunReport expected = plain.engine.finish();
    RunReport report = broken.engine.finish();
    assertThat(broken.results).isEqualTo(plain.results);
    assertThat(broken.setAside).isEqualTo(plain.setAside);
    assertThat(report.ledger()).isEqualTo(expected.ledger());
    assertThat(report.failedResults()).isEqualTo(expected.failedResults());
    assertThat(report.stages().toString()).isEqualTo(expected.stages().toString());
    return plain;
  }

  TypedRun feed(List<Row> rows, IntSupplier batchSizes, BooleanSupplier restores) {
    EventBatch batch = new EventBatch(plan.inputs().get(0).schema());
    for (int next = 0; next < rows.size(); ) {
      batch.clear();
      for (int to = Math.min(rows.size(), next + batchSizes.getAsInt()); next < to; next++) {
        append(rows.get(next), next + 1, batch);
      }
      engine.process(0, batch, 0, batch.size());
      if (restores.getAsBoolean()) {
        MemoryStore store = new MemoryStore(new byte[0], plan, List.of(), true);
        checkpointer(store).save(List.of());
        engine = newEngine();
        checkpointer(store).start(List.of());
      }
    }
    return this;
  }

  static void append(Row row, int number, EventBatch batch) {
    int at = batch.startRow();
    batch.setTime(at, row.time());
    for (int column = 0; column < row.values().size(); column++) {
      Values.set(batch.vector(column), at, row.values().get(column));
    }
    int start = batch.records().text().length();
    batch.records().text().append(Integer.toString(number));
    batch.records().set(at, number, start, batch.records().text().length());
    batch.endRow(EventBatch.Kind.EVENT);
  }

  private Engine newEngine() {
    return new Engine(Wiring.of(plan, List.of(new PartitionTable()), this), this, plan.isStrict());
  }

  private Checkpointer checkpointer(CheckpointStore store) {
    return new Checkpointer(store, PlanDescriber.describe(plan), engine, List.of(), this);
  }

  @Override
  public void write(int output, Batch batch, Selection rows) {
    for (int i = 0; i < rows.size(); i++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int column = 0; column < batch.schema().size(); column++) {
        values.add(
            Values.get(batch.schema().column(column).type(), batch.vector(column), rows.row(i)));
      }
      results.get(output).add(values);
    }
  }

  @Override
  public void setAside(SetAsideRow row) {
    setAside.add(
        new Aside(
            row.reason(), row.number(), row.stage(), row.watermark(), row.detail(), row.record()));
  }

  @Override
  public void warning(String message) {
    warnings.add(message);
  }
}
