package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Change;
import dev.tidemark.job.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineTest {
  private record Reading(long millis, String sensor, Double celsius) {}

  private final List<String> seen = new ArrayList<>();
  private final PipelineBuilder<Reading> builder =
      Pipeline.builder(Reading::millis)
          .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
          .window(Windows.tumbling(Duration.ofMillis(10)))
          .onSetAside(aside -> seen.add(aside.reason() + " " + aside.event()));

  private void record(WindowResult<?> result) {
    seen.add(result.start().toEpochMilli() + " " + result.key() + " " + result.value());
  }

  @Test
  void numbersAreExactAndBadOnesAreSetAside() {
    Aggregate<Reading, String> range =
        Aggregate.min(Reading::celsius)
            .and(Aggregate.max(Reading::celsius), (low, high) -> low + ".." + high);
    Pipeline<Reading> pipeline =
        builder
            .keyBy(Reading::sensor)
            .aggregate(
                Aggregate.sum(Reading::celsius).and(range, (sum, ends) -> sum + " " + ends),
                this::record);

    pipeline.accept(new Reading(1, "a", 0.1));
    pipeline.accept(new Reading(2, "a", 0.2));
    pipeline.accept(new Reading(3, "a", Double.NaN));
    pipeline.accept(new Reading(4, null, null));

    assertThat(pipeline.finish().malformed()).isEqualTo(1);
    assertThat(seen)
        .containsExactly(
            "MALFORMED Reading[millis=3, sensor=a, celsius=NaN]",
            "0  Optional.empty Optional.empty..Optional.empty",
            "0 a Optional[0.3] Optional[0.1]..Optional[0.2]");
  }

  @ParameterizedTest
  @CsvSource({"sliding:20ms/10ms, '-10  [a]|0  [a, b]|10  [b]'", "session:20ms, '1  [a, b]'"})
  void aMutableAccumulatorServesSeveralWindows(String windows, String results) {
    Aggregate<Reading, String> sensors =
        Aggregate.of(
            TreeSet<String>::new,
            (set, reading) -> set.add(reading.sensor()),
            Set::addAll,
            Set::toString);
    Pipeline<Reading> pipeline =
        builder.window(Windows.parse(windows)).aggregate(sensors, this::record);

    pipeline.accept(new Reading(1, "a", 0.0));
    pipeline.accept(new Reading(11, "b", 0.0));
    pipeline.finish();

    assertThat(String.join("|", seen)).isEqualTo(results);
  }

  @Test
  void resultsComeBeforeTheWatermarkThatFiredThem() {
    Pipeline<Reading> pipeline =
        builder
            .onWatermark(watermark -> seen.add("W" + watermark.timestamp()))
            .aggregate(Aggregate.count(), this::record);

    pipeline.accept(new Reading(1, "a", 0.0));
    pipeline.accept(new Reading(10, "a", 0.0));

    assertThat(seen).containsExactly("W1", "0  1", "W10");
  }

  @Test
  void timeInASlowCallbackIsNotSilenceButTimeBetweenCallsIs() {
    ManualClock clock = new ManualClock();
    Pipeline<Reading> pipeline =
        builder
            .live(clock)
            .partitionBy(Reading::sensor, "a", "b")
            .idleTimeout(Duration.ofSeconds(30))
            .aggregate(Aggregate.count(), result -> clock.advance(Duration.ofMinutes(1)));
    pipeline.accept(new Reading(1, "a", 0.0));
    pipeline.accept(new Reading(15, "b", 0.0));
    pipeline.accept(new Reading(99, "a", 0.0));

    pipeline.tick();
    assertThat(pipeline.status().toString()).contains("partition b");

    clock.advance(Duration.ofSeconds(31));
    pipeline.tick();
    assertThat(pipeline.currentWatermark()).isEqualTo(Watermark.of(99));
  }

  @Test
  void refusesCallsAfterACallbackThrewOrTheEnd() {
    Pipeline<Reading> broken =
        builder.aggregate(
            Aggregate.count(),
            result -> {
              throw new UncheckedIOException(new IOException("sink is down"));
            });
    broken.accept(new Reading(1, "a", 0.0));
    assertThatThrownBy(() -> broken.accept(new Reading(10, "a", 0.0)))
        .hasMessageContaining("sink is down");
    assertThatIllegalStateException().isThrownBy(broken::finish);

    Pipeline<Reading> finished = builder.aggregate(Aggregate.count(), this::record);
    finished.finish();
    assertThatIllegalStateException().isThrownBy(finished::tick).withMessageContaining("finished");
  }

  @Test
  void theBuilderSaysWhatIsMissing() {
    assertThatIllegalStateException()
        .isThrownBy(
            () -> Pipeline.builder(Reading::millis).aggregate(Aggregate.count(), this::record))
        .withMessageContaining("watermarks(");
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.advanceWhenQuiet().aggregate(Aggregate.count(), this::record))
        .withMessageContaining("needs a clock");
  }

  private static Pipeline<Long> counts(List<Object> heard) {
    return Pipeline.builder((Long time) -> time)
        .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
        .window(Windows.parse("tumbling:10ms"))
        .onSetAside(heard::add)
        .aggregate(Aggregate.count(), heard::add);
  }

  @Test
  void aPartitionThatWasRemovedOrFinishedCanBeAddedAgain() {
    Pipeline<Long> pipeline = counts(new ArrayList<>());
    List.of("a", "b").forEach(pipeline::addPartition);
    pipeline.accept(20L, "a");
    pipeline.removePartition("b");
    pipeline.removePartition("a");
    assertThat(pipeline.currentWatermark().timestamp()).isEqualTo(20);

    List.of("a", "b").forEach(pipeline::addPartition);
    pipeline.finishPartition("b");
    pipeline.addPartition("b");
    pipeline.accept(90L, "a");
    pipeline.accept(30L, "b");
    assertThat(pipeline.currentWatermark().timestamp()).isEqualTo(30);
    assertThat(pipeline.finish().counted()).isEqualTo(3);
  }

  @Test
  void whatAPipelineReportsIsComparedByValue() {
    List<List<Object>> runs = List.of(new ArrayList<>(), new ArrayList<>());
    for (List<Object> heard : runs) {
      Pipeline<Long> pipeline = counts(heard);
      List.of(1L, 12L, 2L, 3L).forEach(pipeline);
      heard.addAll(List.of(pipeline.status(), pipeline.stages(), pipeline.finish()));
    }

    assertThat(runs.get(0))
        .isEqualTo(runs.get(1))
        .hasSameHashCodeAs(runs.get(1))
        .doesNotHaveDuplicates()
        .startsWith(
            WindowResult.of(Instant.EPOCH, Instant.ofEpochMilli(10), "", 1L, Change.INSERT));
  }
}
