package dev.tidemark.core;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;

/**
 * A fixed delay, emitted only from {@link #onPeriodicCheck} and at most once per interval. It
 * starts no timer of its own.
 */
public final class PeriodicWatermark extends WatermarkGenerator {
  /** A generator with {@link PeriodicWatermarkConfig#defaults}. */
  public PeriodicWatermark() {
    this(PeriodicWatermarkConfig.defaults());
  }

  /** A generator with that interval and delay. */
  public PeriodicWatermark(PeriodicWatermarkConfig config) {
    this(builder(config).settings());
  }

  private PeriodicWatermark(GeneratorSettings settings) {
    super(settings);
  }

  /** Starts a generator with further options. */
  public static GeneratorBuilder<PeriodicWatermark> builder(PeriodicWatermarkConfig config) {
    return new GeneratorBuilder<>(
        WatermarkStrategy.bounded(config.maxOutOfOrderness()),
        Durations.positiveMillis(config.interval(), "the interval"),
        PeriodicWatermark::new);
  }
}
