package dev.tidemark.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NamedGeneratorsTest {
  private static final Duration FIVE_SECONDS = Duration.ofSeconds(5);

  private final ManualClock clock = new ManualClock();

  private static List<Long> emissions(WatermarkGenerator generator, long... times) {
    List<Long> emitted = new ArrayList<>();
    for (long time : times) {
      emitted.add(generator.onEvent(time, 0).map(Watermark::timestamp).orElse(null));
    }
    return emitted;
  }

  @Test
  void boundedEmitsEachAdvanceAndJudgesAgainstIt() {
    WatermarkGenerator generator = new BoundedOutOfOrdernessWatermark(FIVE_SECONDS);

    assertThat(emissions(generator, 10_000, 15_000, 20_000))
        .containsExactly(5_000L, 10_000L, 15_000L);
    assertThat(generator.isLateEvent(10_000)).isTrue();
    assertThat(generator.getLateness(10_000)).isEqualTo(5_000);
    assertThat(generator.isLateEvent(15_000)).isFalse();
    assertThat(generator.getLateness(16_000)).isZero();

    generator.reset();
    assertThat(generator.currentWatermark()).isEqualTo(Watermark.MIN);
    assertThat(emissions(generator, 10_000)).containsExactly(5_000L);
  }

  @Test
  void boundedNeverFallsOrRepeats() {
    WatermarkGenerator generator = new BoundedOutOfOrdernessWatermark(Duration.ofSeconds(10));

    assertThat(emissions(generator, 30_000, 20_000, 25_000, 30_000))
        .containsExactly(20_000L, null, null, null);
    assertThat(generator.onPeriodicCheck()).isEmpty();
  }

  @Test
  void boundedSaturatesAtTheEndsOfTime() {
    WatermarkGenerator generator = new BoundedOutOfOrdernessWatermark(FIVE_SECONDS);

    assertThat(emissions(generator, Long.MIN_VALUE + 1, Long.MAX_VALUE))
        .containsExactly(null, Long.MAX_VALUE - 5_000);
    assertThat(generator.getLateness(Long.MIN_VALUE)).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void withoutEmitPerEventOnlyThePeriodicCheckEmits() {
    WatermarkGenerator generator =
        BoundedOutOfOrdernessWatermark.builder(FIVE_SECONDS).emitPerEvent(false).build();

    assertThat(emissions(generator, 10_000, 20_000)).containsOnlyNulls();
    assertThat(generator.currentWatermark()).isEqualTo(Watermark.of(15_000));
    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(15_000));
    assertThat(generator.onPeriodicCheck()).isEmpty();
  }

  @Test
  void periodicEmitsAtMostOnceAnInterval() {
    PeriodicWatermarkConfig config =
        PeriodicWatermarkConfig.defaults().withInterval(Duration.ofMillis(100));
    WatermarkGenerator generator = PeriodicWatermark.builder(config).clock(clock).build();

    assertThat(emissions(generator, 10_000, 20_000, 30_000)).containsOnlyNulls();
    clock.advanceTo(150);
    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(25_000));
    assertThat(generator.onPeriodicCheck()).isEmpty();

    generator.onEvent(40_000, 0);
    clock.advanceTo(249);
    assertThat(generator.onPeriodicCheck()).isEmpty();
    clock.advanceTo(250);
    assertThat(generator.onPeriodicCheck()).contains(Watermark.of(35_000));
  }

  @Test
  void periodicDefaults() {
    assertThat(PeriodicWatermarkConfig.defaults())
        .isEqualTo(new PeriodicWatermarkConfig(Duration.ofSeconds(1), FIVE_SECONDS));
  }

  @Test
  void everyThirdEventProposesAndResetRestartsTheCount() {
    WatermarkGenerator generator = PunctuatedWatermark.everyNEvents(3);

    assertThat(emissions(generator, 1000, 2000, 3000, 4000))
        .containsExactly(null, null, 3000L, null);
    generator.reset();
    assertThat(emissions(generator, 1000, 2000, 3000)).containsExactly(null, null, 3000L);
  }

  @Test
  void punctuationIsCountedForEachPartition() {
    WatermarkGenerator generator = PunctuatedWatermark.everyNEvents(2);

    generator.onEvent(1000, 0);
    assertThat(generator.onEvent(2000, 1)).isEmpty();
    assertThat(generator.onEvent(3000, 0)).isEmpty();
    assertThat(generator.status().reason()).isEqualTo(WatermarkStatus.Reason.NO_PROPOSAL);
    assertThat(generator.onEvent(4000, 1)).contains(Watermark.of(3000));
  }

  @Test
  void aBoundaryIsProposedWhenCrossedAlsoBefore1970() {
    assertThat(
            emissions(PunctuatedWatermark.onTimestampBoundary(10_000), 5000, 8000, 15_000, 25_000))
        .containsExactly(null, null, 10_000L, 20_000L);
    assertThat(
            emissions(
                PunctuatedWatermark.onTimestampBoundary(10_000), -15_000, -25_000, -12_000, -1))
        .containsExactly(null, null, null, -10_000L);
  }

  @Test
  void aFunctionSeesThePartitionAndCannotPassTheHighestEventTime() {
    WatermarkGenerator generator =
        new PunctuatedWatermark(
            (time, partition) -> partition == 7 ? Optional.of(Watermark.MAX) : Optional.empty());

    assertThat(generator.onEvent(1000, 7)).contains(Watermark.of(1000));
  }

  @Test
  void markersAreFoundInThePayload() {
    EventWatermarks<String> watermarks =
        PunctuatedWatermark.<String>onMarkers(
            event -> Long.parseLong(event.substring(1)), event -> event.startsWith("M"));

    assertThat(watermarks.onEvent("e100")).isEmpty();
    assertThat(watermarks.onEvent("M200")).contains(Watermark.of(200));
    assertThat(watermarks.isLateEvent("e199")).isTrue();
  }

  @Test
  void extractorsGiveTimeAndPartition() {
    WatermarkGenerator generator = new BoundedOutOfOrdernessWatermark(Duration.ZERO);
    EventWatermarks<Instant> watermarks =
        EventWatermarks.of(generator, TimestampExtractor.<Instant>fromInstant(at -> at))
            .withPartitions(at -> 4);

    watermarks.onEvent(Instant.ofEpochSecond(1, 999_999));

    assertThat(generator.partitionWatermark(4)).isEqualTo(Watermark.of(1000));
  }

  @Test
  void badArgumentsFailAtConstruction() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new BoundedOutOfOrdernessWatermark(Duration.ofSeconds(-1)))
        .withMessageContaining("the delay must not be negative");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new BoundedOutOfOrdernessWatermark(FIVE_SECONDS, Duration.ZERO))
        .withMessageContaining("idle timeout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PeriodicWatermarkConfig(Duration.ofNanos(5), FIVE_SECONDS))
        .withMessageContaining("whole number of milliseconds");
    assertThatIllegalArgumentException().isThrownBy(() -> PunctuatedWatermark.everyNEvents(0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PunctuatedWatermark.onTimestampBoundary(0));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> PeriodicWatermark.builder(PeriodicWatermarkConfig.defaults()).emitPerEvent(true));
  }
}
