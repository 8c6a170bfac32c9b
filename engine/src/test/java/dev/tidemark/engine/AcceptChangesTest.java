package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcceptChangesTest {
  private static final Windows TENS = Windows.tumbling(Duration.ofMillis(10));

  @TempDir Path folder;
  private final List<String> results = new ArrayList<>();
  private final List<String> report = new ArrayList<>();

  private PipelineBuilder<Long> pipeline(WatermarkStrategy strategy) {
    return Pipeline.<Long>builder(time -> time)
        .watermarks(strategy)
        .window(TENS)
        .checkpoints(folder);
  }

  private <R> Pipeline<Long> start(PipelineBuilder<Long> builder, Aggregate<Long, R> aggregate) {
    return builder.aggregate(aggregate, result -> results.add(result.value().toString()));
  }

  private static WatermarkStrategy delay(long millis) {
    return WatermarkStrategy.bounded(Duration.ofMillis(millis));
  }

  private void countUpTo25() {
    try (Pipeline<Long> job = start(pipeline(delay(2)), Aggregate.count())) {
      LongStream.rangeClosed(0, 25).forEach(job::accept);
      job.checkpoint("25");
    }
    results.clear();
  }

  @Test
  void theWatermarkStaysAndANewAggregateIsEmptyThroughRestarts() {
    countUpTo25();
    Aggregate<Long, String> both =
        Aggregate.<Long>count().and(Aggregate.sum(time -> time), (count, sum) -> count + " " + sum);
    WatermarkStrategy learning = WatermarkStrategy.budget(0.01).withMinDelay(Duration.ofMillis(20));
    assertThatThrownBy(() -> start(pipeline(learning), both))
        .hasMessageContaining("accept-changes");

    try (Pipeline<Long> job = start(pipeline(learning).acceptChanges(report::add), both)) {
      job.accept(15L);
      assertThat(job.currentWatermark()).isEqualTo(Watermark.of(23));
    }
    try (Pipeline<Long> job = start(pipeline(learning), both)) {
      assertThat(job.resumedFrom()).contains("25");
      List.of(15L, 26L, 31L, 32L).forEach(job);
      assertThat(job.finish().late()).isEqualTo(1);
    }

    assertThat(results).containsExactly("7 Optional.empty", "2 Optional[63]");
    assertThat(report).contains("dropped: watermark 'bounded:2ms' for input 'input'");
  }

  @Test
  void anAggregateThatCannotBeEmptyNeedsANewStage() {
    countUpTo25();
    PipelineBuilder<Long> builder = pipeline(delay(2)).acceptChanges(report::add);
    assertThatThrownBy(() -> start(builder, Aggregate.distinct(String::valueOf)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("put that aggregate in a new stage");

    DataflowBuilder flow = Dataflow.builder().checkpoints(folder).acceptChanges(report::add);
    Input<Long> input = flow.<Long>input("input", time -> time).watermarks(delay(2)).open();
    input
        .window("different", TENS)
        .aggregate(Aggregate.distinct(String::valueOf), result -> results.add("" + result.value()));
    try (Dataflow job = flow.start()) {
      List.of(26L, 31L, 32L, 32L).forEach(input);
      job.finish();
    }
    assertThat(results).containsExactly("2");
    assertThat(report).anyMatch(line -> line.startsWith("dropped: stage 'window', with its open"));
  }

  @Test
  void twoSumsThatBecomeOneAreNotMistakenForEachOther() {
    Aggregate<Long, Optional<BigDecimal>> ones = Aggregate.sum(time -> 1);
    Aggregate<Long, String> two = Aggregate.<Long>sum(time -> time).and(ones, (a, b) -> "");
    try (Pipeline<Long> job = start(pipeline(delay(2)), two)) {
      job.accept(5L);
      job.checkpoint("");
    }
    try (Pipeline<Long> job = start(pipeline(delay(2)).acceptChanges(report::add), ones)) {
      List.of(6L, 11L).forEach(job);
      job.finish();
    }
    assertThat(results).containsExactly("Optional.empty", "Optional[1]");
  }
}
