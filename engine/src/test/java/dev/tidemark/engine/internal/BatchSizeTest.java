package dev.tidemark.engine.internal;

import static dev.tidemark.engine.internal.Jobs.filter;
import static dev.tidemark.engine.internal.Jobs.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.plan.WindowNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A job that is given one row at a time takes no runs, so it shows what the code for single rows
 * defines. Batches of any size must give the same in every output, report and checkpoint.
 */
class BatchSizeTest {
  private static final String AGGREGATES = "count,sum:v,min:v,max:v,avg:v,distinct:p,p90:v";
  private static final List<String> WINDOWS =
      List.of(
          "tumbling:100ms",
          "tumbling:5s",
          "sliding:90ms/20ms",
          "sliding:1s/25ms",
          "session:4ms",
          "session:40ms");
  private static final List<String> STRATEGIES =
      List.of("bounded:0s", "bounded:25ms", "budget:2%", "percentile:95");

  private record Row(
      EventBatch.Kind kind, long time, long arrival, int partition, String key, BigDecimal value) {}

  static IntStream seeds() {
    return IntStream.range(0, 120);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void resultsDoNotDependOnWhereBatchesEnd(int seed) {
    Random dice = new Random(seed);
    Plan plan = Plan.of(anyJob(dice));
    List<Row> rows = anyRows(dice, seed % 20 == 0 ? 12_000 : 1_500);
    int largest = 4 + dice.nextInt(600);

    Map<String, List<String>> inBatches = run(plan, rows, () -> 1 + dice.nextInt(largest));

    assertThat(inBatches).isEqualTo(run(plan, rows, () -> 1));
    assertThat(inBatches.get("output 0")).isNotEmpty();
  }

  private static Job anyJob(Random dice) {
    TimeBase timeBase = dice.nextBoolean() ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
    WatermarkSettings settings =
        new WatermarkSettings(
            WatermarkStrategy.parse(any(STRATEGIES, dice)),
            dice.nextBoolean() ? List.of("p0", "p1", "p2") : List.of(),
            dice.nextInt(3) == 0 ? Duration.ofMillis(30) : null,
            dice.nextBoolean() ? Duration.ofSeconds(60) : null,
            dice.nextInt(4) == 0);
    List<StageSpec> stages = anyStages(dice);
    List<OutputSpec> outputs = new ArrayList<>();
    for (StageSpec stage : stages) {
      if (stage instanceof StageSpec.Window) {
        outputs.add(new OutputSpec(stage.name(), List.of()));
      } else if (dice.nextInt(3) == 0) {
        outputs.add(new OutputSpec(stage.name(), List.of("k")));
      }
    }
    return new Job(List.of(new InputSpec("in", settings, timeBase)), stages, outputs, false);
  }

  private static List<StageSpec> anyStages(Random dice) {
    return switch (dice.nextInt(5)) {
      case 0 -> List.of(anyWindow("w", "in", dice));
      case 1 -> List.of(filter("f", "in", "v > 2"), anyWindow("w", "f", dice));
      case 2 ->
          List.of(
              filter("f", "in", "v > 5"),
              filter("g", "in", "k not in k0, k3"),
              anyWindow("w", "f", dice),
              anyWindow("x", "g", dice));
      case 3 ->
          List.of(
              anyWindow("w", "in", dice),
              filter("f", "w", "count >= 1"),
              window("x", "f", "tumbling:330ms", 0, "sum:count,distinct:window_end", "k"));
      default ->
          List.of(
              filter("f", "in", "v > 5"),
              filter("g", "in", "v < 50"),
              new StageSpec.Union("u", List.of("f", "g")),
              anyWindow("w", "u", dice));
    };
  }

  private static StageSpec anyWindow(String name, String from, Random dice) {
    String[] key = dice.nextBoolean() ? new String[] {"k"} : new String[] {"k", "p"};
    return window(name, from, any(WINDOWS, dice), dice.nextInt(2) * 40L, AGGREGATES, key);
  }

  private static <T> T any(List<T> choices, Random dice) {
    return choices.get(dice.nextInt(choices.size()));
  }

  /** Has stragglers, lulls, a partition that falls silent, and rows that are no events. */
  private static List<Row> anyRows(Random dice, int count) {
    List<Row> rows = new ArrayList<>();
    long now = -500;
    for (int i = 0; i < count; i++) {
      now += dice.nextInt(300) == 0 ? 12_000 : dice.nextInt(2);
      long time =
          dice.nextInt(400) == 0 ? now + 100_000 : now - (long) (dice.nextExponential() * 8);
      BigDecimal value =
          switch (dice.nextInt(30)) {
            case 0 -> null;
            case 1 -> BigDecimal.valueOf(dice.nextLong(), dice.nextInt(2) * -3);
            default -> BigDecimal.valueOf(dice.nextInt(100), dice.nextInt(8) / 7);
          };
      rows.add(
          new Row(
              dice.nextInt(200) == 0 ? EventBatch.Kind.MALFORMED : EventBatch.Kind.EVENT,
              time,
              now,
              dice.nextInt(i > count / 3 && i < 2 * count / 3 ? 2 : 3),
              dice.nextInt(500) == 0
                  ? "a\0b"
                  : any(List.of("k0", "k1", "", "7", "7.0", "a-longer-key"), dice),
              value));
    }
    return rows;
  }

  /** All that can be seen of a run, by where it is seen. */
  private static Map<String, List<String>> run(Plan plan, List<Row> rows, IntSupplier batchSizes) {
    Recorder seen = new Recorder(plan);
    PartitionTable partitions = new PartitionTable();
    List.of("p0", "p1", "p2").forEach(partitions::slotOf);
    Engine engine = new Engine(Wiring.of(plan, List.of(partitions), seen), seen, false);
    EventBatch batch = new EventBatch(plan.inputs().get(0).schema());
    for (int next = 0; next < rows.size(); ) {
      int end = Math.min(rows.size(), next + batchSizes.getAsInt());
      batch.clear();
      rows.subList(next, end).forEach(row -> append(row, batch));
      engine.process(0, batch, 0, batch.size());
      next = end;
    }
    engine
        .parts()
        .forEach(
            (id, part) ->
                seen.add(
                    "state of " + id, HexFormat.of().formatHex(Stored.toBytes(part.writer()))));
    seen.add("report", engine.report().toString());
    seen.add("report", engine.finish().toString());
    return seen.lines;
  }

  private static void append(Row given, EventBatch batch) {
    int row = batch.startRow();
    batch.setTime(row, given.time());
    batch.setArrival(row, given.arrival());
    batch.setPartition(row, given.partition());
    batch.records().set(row, 0, 0, 0);
    for (int column = 0; column < batch.schema().size(); column++) {
      switch (batch.schema().column(column).name()) {
        case "k" -> batch.texts(column).set(row, given.key());
        case "p" -> batch.texts(column).set(row, "p" + given.partition());
        default -> {
          batch.vector(column).setNull(row);
          if (given.value() != null) {
            batch.decimals(column).set(row, given.value());
          }
        }
      }
    }
    if (given.kind() == EventBatch.Kind.MALFORMED) {
      batch.endMalformedRow("it is unreadable");
    } else {
      batch.endRow(given.kind());
    }
  }

  private static final class Recorder implements Sink {
    final Map<String, List<String>> lines = new TreeMap<>();
    private final Plan plan;

    Recorder(Plan plan) {
      this.plan = plan;
    }

    void add(String place, String line) {
      lines.computeIfAbsent(place, none -> new ArrayList<>()).add(line);
    }

    @Override
    public void write(int output, Batch batch, Selection rows) {
      boolean isWindow = plan.outputs().get(output).input() instanceof WindowNode;
      for (int i = 0; i < rows.size(); i++) {
        int row = rows.row(i);
        add(
            "output " + output,
            isWindow ? RowLines.ofResult(batch, row) : RowLines.ofRow(batch, row));
      }
    }

    @Override
    public void setAside(SetAsideRow row) {
      add(
          "side output",
          row.number() + " " + row.stage() + " " + row.watermark() + " " + row.detail());
    }

    @Override
    public void warning(String message) {
      // Two branches take a run one after the other, so only each one's warnings keep their order.
      add("warnings " + message.split(":", 2)[0], message);
    }
  }
}
