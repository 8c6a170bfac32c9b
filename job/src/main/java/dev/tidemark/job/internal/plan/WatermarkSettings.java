package dev.tidemark.job.internal.plan;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.rules.WindowRange;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job makes its watermark.
 *
 * @param partitions the declared partitions, by name
 * @param sender the column of the input's schema that names the device or host of each row
 * @param between the range of windows to which the job is limited; see {@link #forRange}
 */
public record WatermarkSettings(
    WatermarkStrategy strategy,
    List<String> partitions,
    @Nullable Duration idleTimeout,
    @Nullable Duration maxFuture,
    boolean advanceWhenQuiet,
    @Nullable String sender,
    @Nullable WindowRange between)
    implements Serializable {

  public WatermarkSettings {
    partitions = List.copyOf(partitions);
  }

  /** Without senders, and for all windows. */
  public WatermarkSettings(
      WatermarkStrategy strategy,
      List<String> partitions,
      @Nullable Duration idleTimeout,
      @Nullable Duration maxFuture,
      boolean advanceWhenQuiet) {
    this(strategy, partitions, idleTimeout, maxFuture, advanceWhenQuiet, null, null);
  }

  /** There is no watermark until the input ends, so no row is late. */
  public static WatermarkSettings forRange(WindowRange range, @Nullable Duration maxFuture) {
    WatermarkStrategy never = WatermarkStrategy.everyNEvents(Long.MAX_VALUE);
    return new WatermarkSettings(never, List.of(), null, maxFuture, false, null, range);
  }

  public static WatermarkSettings of(WatermarkStrategy strategy) {
    return new WatermarkSettings(strategy, List.of(), null, null, false);
  }
}
