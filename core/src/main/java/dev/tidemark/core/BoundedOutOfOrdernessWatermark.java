package dev.tidemark.core;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;

/** Each partition's watermark trails its highest event time by a fixed delay. */
public final class BoundedOutOfOrdernessWatermark extends WatermarkGenerator {
  /** A generator that emits on each advance and waits for every partition without limit. */
  public BoundedOutOfOrdernessWatermark(Duration delay) {
    this(builder(delay).settings());
  }

  /** A generator that stops waiting for a partition silent for more than {@code idleTimeout}. */
  public BoundedOutOfOrdernessWatermark(Duration delay, Duration idleTimeout) {
    this(builder(delay).idleTimeout(idleTimeout).settings());
  }

  private BoundedOutOfOrdernessWatermark(GeneratorSettings settings) {
    super(settings);
  }

  /** Starts a generator with further options. */
  public static GeneratorBuilder<BoundedOutOfOrdernessWatermark> builder(Duration delay) {
    return new GeneratorBuilder<>(
        WatermarkStrategy.bounded(delay), BoundedOutOfOrdernessWatermark::new);
  }
}
