package dev.tidemark.runtime.internal.config;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long to wait for events. */
public final class WatermarkConfig {
  public @Nullable Duration delay;
  public @Nullable Budget budget;
  public @Nullable WatermarkStrategy watermark;
  public @Nullable Duration minDelay;
  public @Nullable Duration maxDelay;
  public List<String> partitions = new ArrayList<>();
  public @Nullable Duration idle;
  public @Nullable Duration maxFuture;
  public boolean advanceWhenQuiet;
  public @Nullable Duration maxDrift;
  public @Nullable String sender;

  /** If the job is limited to a range, only the future guard applies of all the above. */
  public @Nullable WindowRange between;

  /** Whether the delay may be left out, because it is what the user wants to learn. */
  public boolean isOptional;

  /** These settings with a fixed delay, and nothing else that changes the delay. */
  public WatermarkConfig withDelay(Duration fixed) {
    WatermarkConfig other = withoutStrategy();
    other.delay = fixed;
    return other;
  }

  /** The same with that budget and that sender column in place of its own strategy. */
  public WatermarkConfig withBudget(Budget share, @Nullable String senderColumn) {
    WatermarkConfig other = withoutStrategy();
    other.budget = share;
    other.sender = senderColumn;
    other.minDelay = minDelay;
    other.maxDelay = maxDelay;
    return other;
  }

  private WatermarkConfig withoutStrategy() {
    WatermarkConfig other = new WatermarkConfig();
    other.partitions = partitions;
    other.idle = idle;
    other.maxFuture = maxFuture;
    other.advanceWhenQuiet = advanceWhenQuiet;
    other.maxDrift = maxDrift;
    return other;
  }

  public boolean hasStrategy() {
    return delay != null || budget != null || watermark != null || between != null;
  }

  /** Replaces the delay, the budget and the strategy. */
  public void useOnly(@Nullable WatermarkStrategy strategy) {
    delay = null;
    budget = null;
    watermark = strategy;
  }

  /** Refuses settings that give those windows no strategy, or more than one. */
  public void requireStrategy(WindowConfig windows) {
    if (windows.perKey != null && !isOptional && !hasStrategy()) {
      throw new UsageException(
          "%s also needs a delay for the whole stream, which closes the windows of a key that falls silent; say how far one key may be behind the others, as in %s 6h"
              .formatted(Setting.PER_KEY, Setting.DELAY));
    }
    strategy();
  }

  public WatermarkStrategy strategy() {
    if (between != null) {
      return WatermarkSettings.forRange(between, maxFuture).strategy();
    }
    if (isOptional && !hasStrategy()) {
      return WatermarkStrategy.bounded(Duration.ZERO);
    }
    List<WatermarkStrategy> given = new ArrayList<>();
    if (delay != null) {
      given.add(WatermarkStrategy.bounded(delay));
    }
    if (budget != null) {
      given.add(budget.strategy());
    }
    if (watermark != null) {
      if (watermark.markerColumn().filter(String::isEmpty).isPresent()) {
        throw new UsageException(
            Setting.WATERMARK + ": say which column tells the markers, as in marker:COLUMN");
      }
      given.add(watermark);
    }
    if (given.size() != 1) {
      throw new UsageException(
          (given.isEmpty() ? "say how long to wait for out-of-order rows: give" : "give only")
              + " one of "
              + Setting.BUDGET
              + " 1%, "
              + Setting.DELAY
              + " 5s and "
              + Setting.WATERMARK
              + " STRATEGY");
    }
    try {
      WatermarkStrategy atLeast =
          minDelay == null ? given.get(0) : given.get(0).withMinDelay(minDelay);
      return maxDelay == null ? atLeast : atLeast.withMaxDelay(maxDelay);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "%s and %s: ".formatted(Setting.MIN_DELAY, Setting.MAX_DELAY) + e.getMessage(), e);
    }
  }

  public WatermarkSettings settings(List<String> declared) {
    if (between != null) {
      return WatermarkSettings.forRange(between, maxFuture);
    }
    if (idle != null && idle.isZero()) {
      throw new UsageException(
          Setting.IDLE + " 0 would make every partition idle at once; give at least 1ms");
    }
    return new WatermarkSettings(
        strategy(), declared, idle, maxFuture, advanceWhenQuiet, sender, null);
  }
}
