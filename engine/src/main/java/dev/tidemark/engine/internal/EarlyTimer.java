package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Saturating;
import java.util.HashMap;
import java.util.Map;

/**
 * Ticks for one window's early results, whenever the clock of one of its inputs enters another
 * period. Periods are aligned to the epoch, so all that the timer knows follows from the clocks,
 * and a checkpoint needs nothing of it.
 */
final class EarlyTimer {
  private final long periodMillis;
  private final Runnable onTick;
  private final Map<String, Long> periodsByInput = new HashMap<>();

  EarlyTimer(long periodMillis, Runnable onTick) {
    this.periodMillis = periodMillis;
    this.onTick = onTick;
  }

  /** Inputs that go in step share one tick: the first to enter a period gives it. */
  void tickIfDue(long now) {
    if (!periodsByInput.containsValue(Math.floorDiv(now, periodMillis))) {
      onTick.run();
    }
  }

  /** Notes where that input's clock is, and returns when it enters its next period. */
  long moveTo(String input, long now) {
    periodsByInput.put(input, Math.floorDiv(now, periodMillis));
    return Saturating.add(now, periodMillis - Math.floorMod(now, periodMillis));
  }
}
