package dev.tidemark.engine.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows one input's clock to the {@link EarlyTimer}s of the windows that the input feeds. */
final class EarlyTicks {
  private final String input;
  private final List<EarlyTimer> timers;

  /** Below this time no timer is due. */
  private long nextDue;

  EarlyTicks(String input, List<EarlyTimer> timers) {
    this.input = input;
    this.timers = List.copyOf(timers);
    resumeAt(Long.MIN_VALUE);
  }

  /** Call it when the clock has moved, before the row that moved it is judged. */
  void onClock(long now) {
    if (now >= nextDue) {
      timers.forEach(timer -> timer.tickIfDue(now));
      resumeAt(now);
    }
  }

  /** Puts the clock at that time without a tick. */
  void resumeAt(long now) {
    nextDue = Long.MAX_VALUE;
    for (EarlyTimer timer : timers) {
      nextDue = Math.min(nextDue, timer.moveTo(input, now));
    }
  }

  /**
   * The first of those rows that would make a timer due, or {@code to}.
   *
   * @param clockTimes as {@link InputClock#timesOf} gives them
   */
  int firstDueRow(long @Nullable [] clockTimes, int from, int to) {
    if (timers.isEmpty() || clockTimes == null) {
      return to;
    }
    int row = from;
    while (row < to && clockTimes[row] < nextDue) {
      row++;
    }
    return row;
  }
}
