package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Aggregator;
import dev.tidemark.job.Change;
import dev.tidemark.job.Windows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlyResultsTest {
  private final List<WindowResult<?>> seen = new ArrayList<>();
  private final PipelineBuilder<Long> builder =
      Pipeline.<Long>builder(time -> time)
          .watermarks(WatermarkStrategy.bounded(Duration.ofMillis(50)))
          .window(Windows.tumbling(Duration.ofMillis(100)))
          .earlyResults(Duration.ofMillis(10));

  private static WindowResult<Long> result(long start, long end, long count, Change change) {
    return WindowResult.of(
        Instant.ofEpochMilli(start), Instant.ofEpochMilli(end), "", count, change);
  }

  @Test
  void aLiveInputThatFallsSilentStillGivesItsEarlyResultOnce() {
    ManualClock clock = new ManualClock(1000);
    Pipeline<Long> pipeline = builder.live(clock).aggregate(Aggregate.count(), seen::add);
    pipeline.accept(1L);
    pipeline.accept(70L);
    clock.advanceTo(1009);
    pipeline.tick();
    assertThat(seen).isEmpty();

    for (long now = 1010; now < 1100; now += 10) {
      clock.advanceTo(now);
      pipeline.tick();
    }
    pipeline.finish();

    assertThat(seen)
        .containsExactly(
            result(0, 100, 2, Change.INSERT).asEarly(), result(0, 100, 2, Change.UPDATE));
    assertThat(seen).extracting(WindowResult::isFinal).containsExactly(false, true);
  }

  /** The sample was taken after the events 1, 8 and 12, of which the last caused a tick. */
  @Test
  void theStoredSampleRetractsTheSessionThatItShowed(@TempDir Path folder) throws IOException {
    try (InputStream sample = getClass().getResourceAsStream("/early-state-1")) {
      Files.copy(sample, folder.resolve("checkpoint-0000000001"));
    }
    try (Pipeline<Long> pipeline =
        builder
            .window(Windows.session(Duration.ofMillis(20)))
            .checkpoints(folder)
            .aggregate(Aggregate.count(), seen::add)) {
      pipeline.accept(25L);
    }

    assertThat(seen)
        .containsExactly(
            result(1, 28, 2, Change.RETRACT).asEarly(), result(1, 32, 3, Change.INSERT).asEarly());
  }

  @Test
  void aTickCostsByWhatHasChanged() {
    Counting counting = new Counting();
    Pipeline<Long> pipeline =
        builder
            .watermarks(WatermarkStrategy.bounded(Duration.ofDays(1)))
            .window(Windows.sliding(Duration.ofMillis(1000), Duration.ofMillis(10)))
            .keyBy(time -> "k" + time % 10)
            .aggregate(Aggregate.of(counting), seen::add);
    for (long time = 0; time < 1000; time++) {
      pipeline.accept(time);
    }
    pipeline.accept(1000L);
    seen.clear();
    counting.merges = 0;

    pipeline.accept(1010L);

    assertThat(seen).hasSize(100).allMatch(result -> result.key().equals("k0"));
    assertThat(counting.merges).isLessThanOrEqualTo(4 * seen.size());
  }

  private static final class Counting implements Aggregator<Long, Long, Long> {
    int merges;

    @Override
    public Long create() {
      return 0L;
    }

    @Override
    public Long add(Long count, Long event) {
      return count + 1;
    }

    @Override
    public Long merge(Long into, Long from) {
      merges++;
      return into + from;
    }

    @Override
    public Long result(Long count) {
      return count;
    }
  }

  @Test
  void earlyResultsThatNothingWouldTakeAreRefused() {
    WindowBuilder<Long> window =
        Dataflow.builder()
            .<Long>input("times", time -> time)
            .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
            .open()
            .window("tens", Windows.tumbling(Duration.ofMillis(10)))
            .earlyResults(Duration.ofMillis(1));

    assertThatThrownBy(() -> window.aggregate(Aggregate.count()))
        .hasMessageContaining("later stages see only final results");
  }
}
