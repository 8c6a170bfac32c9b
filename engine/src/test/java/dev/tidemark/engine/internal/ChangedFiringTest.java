package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.engine.PipelineBuilder;
import dev.tidemark.engine.WindowResult;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Delays;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Row;
import dev.tidemark.engine.internal.NaivePerKeyWindows.Shape;
import dev.tidemark.job.Change;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A pipeline loses its work since the last checkpoint again and again, and each time resumes with
 * other delays. On the way it gains early results and watermarks for its keys.
 */
class ChangedFiringTest {
  private static final int RUNS = 6;
  private static final int ROWS_IN_RUN = 60;

  /** As a delay for each key, this is the same as none. */
  private static final long OFF = 1_000_000;

  @TempDir Path folder;
  private final List<WindowResult<String>> results = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void finalResultsAreTheModelsAndEveryChangeFits(int seed) {
    Random dice = new Random(seed * 7919L);
    String windows = List.of("tumbling:20ms", "sliding:25ms/10ms", "session:8ms").get(seed % 3);
    Shape shape =
        List.of(
                PerKeyModelTest.fixed(20, 20),
                PerKeyModelTest.fixed(25, 10),
                PerKeyModelTest.sessions(8))
            .get(seed % 3);
    long lateness = seed % 2 * 30L;
    int firstWithPerKey = 1 + dice.nextInt(RUNS - 2);
    int firstWithEarly = dice.nextInt(RUNS - 1);
    List<Row> rows = PerKeyModelTest.rows(dice, 1, RUNS * ROWS_IN_RUN);
    NaivePerKeyWindows model = new NaivePerKeyWindows(shape, new Delays(0, OFF, lateness));

    Ledger ledger = null;
    for (int run = 0; run < RUNS; run++) {
      Delays delays =
          new Delays(dice.nextInt(150), run < firstWithPerKey ? OFF : dice.nextInt(15), lateness);
      PipelineBuilder<Row> builder = pipeline(windows, delays);
      if (run >= firstWithEarly) {
        builder.earlyResults(Duration.ofMillis(1 + dice.nextInt(10)));
      }
      List<Row> own = rows.subList(run * ROWS_IN_RUN, (run + 1) * ROWS_IN_RUN);
      model.setDelays(delays);
      own.forEach(model::add);
      try (Pipeline<Row> job = start(builder)) {
        own.forEach(job);
        job.checkpoint("");
        if (run == RUNS - 1) {
          ledger = job.finish();
        } else {
          int committed = results.size();
          rows.subList((run + 1) * ROWS_IN_RUN, rows.size()).forEach(job);
          results.subList(committed, results.size()).clear();
        }
      }
    }

    List<String> expected = model.finish();
    assertThat(results.stream().filter(WindowResult::isFinal).map(ChangedFiringTest::lineOf))
        .containsExactlyInAnyOrderElementsOf(
            expected.stream()
                .filter(line -> line.contains("["))
                .map(line -> line.replaceFirst("^(insert|update) ", ""))
                .toList());
    assertThat(results).anyMatch(result -> !result.isFinal());
    assertThat(applied()).allSatisfy((window, last) -> assertThat(last.isFinal()).isTrue());
    long late = expected.stream().filter(line -> line.startsWith("late")).count();
    assertThat(List.of(ledger.counted(), ledger.late())).containsExactly(rows.size() - late, late);
  }

  @Test
  void keysCannotGiveUpTheirWatermarks() {
    try (Pipeline<Row> job = start(pipeline("tumbling:20ms", new Delays(100, 0, 0)))) {
      job.checkpoint("");
    }

    assertThatThrownBy(() -> start(pipeline("tumbling:20ms", new Delays(100, OFF, 0))))
        .hasMessageContainingAll("per-key", "cannot be accepted");
  }

  private PipelineBuilder<Row> pipeline(String windows, Delays delays) {
    PipelineBuilder<Row> builder =
        Pipeline.builder(Row::time)
            .watermarks(WatermarkStrategy.bounded(Duration.ofMillis(delays.stream())))
            .window(Windows.parse(windows))
            .allowedLateness(Duration.ofMillis(delays.lateness()))
            .keyBy(Row::key)
            .checkpoints(folder)
            .acceptChanges(line -> {});
    return delays.perKey() == OFF
        ? builder
        : builder.perKeyDelay(Duration.ofMillis(delays.perKey()));
  }

  private Pipeline<Row> start(PipelineBuilder<Row> builder) {
    return builder.aggregate(
        Aggregate.<Row>count()
            .and(Aggregate.sum(Row::value), (count, sum) -> count + " " + sum.orElseThrow()),
        results::add);
  }

  /** As the model has it, but with no word for an insert or an update. */
  private static String lineOf(WindowResult<String> result) {
    return (result.change() == Change.RETRACT ? "retract " : "")
        + windowOf(result)
        + " "
        + result.value();
  }

  private static String windowOf(WindowResult<String> result) {
    return "[%d,%d)%s"
        .formatted(result.start().toEpochMilli(), result.end().toEpochMilli(), result.key());
  }

  /** What a reader holds after all the results, each of which must fit what it holds by then. */
  private Map<String, WindowResult<String>> applied() {
    Map<String, WindowResult<String>> table = new HashMap<>();
    for (WindowResult<String> result : results) {
      String window = windowOf(result);
      switch (result.change()) {
        case INSERT -> assertThat(table.put(window, result)).as(window).isNull();
        case UPDATE -> assertThat(table.put(window, result)).as(window).isNotNull();
        case RETRACT -> assertThat(table.remove(window).value()).isEqualTo(result.value());
      }
    }
    return table;
  }
}
