package dev.tidemark.job.internal.plan;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job makes its watermark.
 *
 * @param partitions the declared partitions, by name
 */
public record WatermarkSettings(
    WatermarkStrategy strategy,
    List<String> partitions,
    @Nullable Duration idleTimeout,
    @Nullable Duration maxFuture,
    boolean advanceWhenQuiet)
    implements Serializable {

  public WatermarkSettings {
    partitions = List.copyOf(partitions);
  }

  public static WatermarkSettings of(WatermarkStrategy strategy) {
    return new WatermarkSettings(strategy, List.of(), null, null, false);
  }
}
