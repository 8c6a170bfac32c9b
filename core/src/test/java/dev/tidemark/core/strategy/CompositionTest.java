package dev.tidemark.core.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.ManualClock;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkGenerator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompositionTest {
  private static List<Long> watermarks(WatermarkStrategy strategy, long... times) {
    WatermarkGenerator generator = WatermarkGenerator.of(strategy);
    List<Long> after = new ArrayList<>();
    for (long time : times) {
      generator.onEvent(time, 0);
      after.add(
          generator.currentWatermark().isMin() ? null : generator.currentWatermark().timestamp());
    }
    return after;
  }

  @Test
  void minWaitsForBothAndRemembersWhatEachProposed() {
    assertThat(
            watermarks(WatermarkStrategy.parse("min(every:2,bounded:15ms)"), 10, 20, 30, 90, 100))
        .containsExactly(null, 5L, 15L, 75L, 85L);
  }

  @Test
  void maxTakesWhicheverIsAhead() {
    assertThat(
            watermarks(WatermarkStrategy.parse("max(every:2,bounded:15ms)"), 10, 20, 30, 31, 100))
        .containsExactly(-5L, 20L, 20L, 31L, 85L);
  }

  @Test
  void boundsHoldFromTheFirstEvent() {
    WatermarkStrategy strategy =
        WatermarkStrategy.everyNEvents(2)
            .withMaxDelay(Duration.ofMillis(50))
            .withMinDelay(Duration.ofMillis(5));

    assertThat(watermarks(strategy, 100, 110, 200)).containsExactly(50L, 105L, 150L);
    assertThat(strategy.maxDelay()).contains(Duration.ofMillis(50));
  }

  @Test
  void partitionsCanHaveTheirOwnStrategies() {
    WatermarkGenerator generator =
        WatermarkGenerator.of(WatermarkStrategy.parse("per-partition(1=bounded:1s,*=bounded:5s)"));

    generator.onEvent(10_000, 1);
    generator.onEvent(10_000, 2);

    assertThat(generator.partitionWatermark(1)).isEqualTo(Watermark.of(9000));
    assertThat(generator.partitionWatermark(2)).isEqualTo(Watermark.of(5000));
  }

  /** Trails the clock by a second, once it has seen two events. */
  private static final class TrailsTheClock implements WatermarkPolicy {
    private int events;

    @Override
    public long onEvent(Observation event) {
      events++;
      return NO_PROPOSAL;
    }

    @Override
    public long onTick(long now) {
      return events < 2 ? NO_PROPOSAL : now - 1000;
    }

    @Override
    public void save(DataOutput out) throws IOException {
      out.writeInt(events);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      events = in.readInt();
    }
  }

  @Test
  void aUsersPolicyComposesTicksAndSurvivesASnapshot() {
    WatermarkStrategy strategy =
        WatermarkStrategy.custom("clock", TrailsTheClock::new).withMaxDelay(Duration.ofSeconds(5));
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(strategy).clock(new ManualClock(10_000));
    WatermarkGenerator before = builder.build();
    assertThat(before.onEvent(10_000, 0)).contains(Watermark.of(5000));
    WatermarkGenerator after = builder.build();

    after.restore(before.snapshot());
    after.onEvent(10_000, 0);

    assertThat(after.onPeriodicCheck()).contains(Watermark.of(9000));
  }
}
