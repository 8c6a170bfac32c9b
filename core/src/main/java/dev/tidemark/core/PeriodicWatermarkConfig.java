package dev.tidemark.core;

import dev.tidemark.core.internal.Durations;
import java.time.Duration;

/**
 * The settings of a {@link PeriodicWatermark}.
 *
 * @param interval the least time between two emissions, and before the first
 * @param maxOutOfOrderness how far the watermark trails the highest event time
 */
public record PeriodicWatermarkConfig(Duration interval, Duration maxOutOfOrderness) {
  /** Refuses an interval below a millisecond and a negative delay. */
  public PeriodicWatermarkConfig {
    Durations.positiveMillis(interval, "the interval");
    Durations.nonNegativeMillis(maxOutOfOrderness, "maxOutOfOrderness");
  }

  /** An interval of one second and a delay of five. */
  public static PeriodicWatermarkConfig defaults() {
    return new PeriodicWatermarkConfig(Duration.ofSeconds(1), Duration.ofSeconds(5));
  }

  /** A copy with that interval. */
  public PeriodicWatermarkConfig withInterval(Duration newInterval) {
    return new PeriodicWatermarkConfig(newInterval, maxOutOfOrderness);
  }

  /** A copy with that delay. */
  public PeriodicWatermarkConfig withMaxOutOfOrderness(Duration delay) {
    return new PeriodicWatermarkConfig(interval, delay);
  }
}
