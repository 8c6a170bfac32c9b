package dev.tidemark.engine.internal.change;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowGrid;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Works out from which event time on a stream is whole for a reader that begins at the change: no
 * row from then on has already gone by, or has a value that the change left empty.
 */
final class Coverage {
  /** No zone's clock is put back twice within this time. */
  private static final long CLOCK_CHANGE_MILLIS = Duration.ofDays(1).toMillis();

  private final SavedJob saved;
  private final Map<String, AggregateHistory> histories;
  private final Map<String, Long> known = new HashMap<>();

  /**
   * @param histories those of all window stages before the one that is asked about
   */
  Coverage(SavedJob saved, Map<String, AggregateHistory> histories) {
    this.saved = saved;
    this.histories = histories;
  }

  /** The bound, as {@link AggregateHistory} has it, for a window that has missed earlier rows. */
  long boundFor(WindowNode window) {
    long lastMissed = lastMissedIn(window.input());
    if (lastMissed == Long.MIN_VALUE) {
      return AggregateHistory.NO_BOUND;
    }
    WindowGrid grid = window.newGrid().orElse(null);
    return grid != null
        ? grid.lastEndFor(grid.clamp(lastMissed))
        : Saturating.add(lastMissed, window.windows().span().toMillis() + 1);
  }

  /** Whether some results of that stage have empty aggregates. */
  boolean hasEmptyResults(Node stage) {
    AggregateHistory history = histories.get(stage.id());
    return history != null && (history.hasMissedRows() || !history.added().isEmpty());
  }

  private long lastMissedIn(Node stream) {
    Long time = known.get(stream.id());
    if (time == null) {
      time =
          stream instanceof Node.Input ? saved.highestTime(stream.id()) : lastMissedAfter(stream);
      known.put(stream.id(), time);
    }
    return time;
  }

  private long lastMissedAfter(Node step) {
    long before = step.inputs().stream().mapToLong(this::lastMissedIn).max().orElseThrow();
    if (before == Long.MIN_VALUE) {
      return before;
    }
    if (step instanceof WindowNode window && hasEmptyResults(window)) {
      if (window.windows() instanceof Windows.Session) {
        throw new Refusal(
            "the sessions of stage %s that were open at a change have empty aggregates and may last any time, so a later window could not tell when it is whole"
                .formatted(Texts.quote(window.id())),
            "leave out the later window's new aggregates");
      }
      return boundFor(window) - 1;
    }
    if (step instanceof Node.Join join) {
      return withPartners(before, join.rule().lowerMillis(), join.rule().upperMillis());
    }
    if (step instanceof KeyedNode.IntervalJoin join) {
      return withPartners(before, join.lowerMillis(), join.upperMillis());
    }
    return step instanceof StatelessNode stateless
        ? onClockAfter(stateless.clockChange(), before)
        : before;
  }

  private static long withPartners(long time, long lowerMillis, long upperMillis) {
    return Saturating.add(time, Math.max(Math.abs(lowerMillis), Math.abs(upperMillis)));
  }

  /** A clock that has just been put back has already shown later times. */
  private static long onClockAfter(ClockChange change, long time) {
    if (change instanceof ClockChange.ToLocal) {
      long earlier = change.timeOf(Saturating.subtract(time, CLOCK_CHANGE_MILLIS));
      return Math.max(change.timeOf(time), Saturating.add(earlier, CLOCK_CHANGE_MILLIS));
    }
    return change.watermarkFor(time);
  }
}
