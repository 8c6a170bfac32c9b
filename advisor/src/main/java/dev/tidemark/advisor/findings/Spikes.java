package dev.tidemark.advisor.findings;

import dev.tidemark.core.internal.Saturating;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows that leap far ahead while the rows after them stay behind, and keeps a highest event
 * time that such rows do not disturb.
 */
final class Spikes {
  static final long LEAST_LEAP_MILLIS = 60_000;

  private static final int VOTERS = 20;
  private static final int LEAST_VOTERS = 3;
  private static final int MOST_KEPT = 16;

  record Spike(long row, long time, int partition, long aheadMillis) {}

  private final PriorityQueue<Spike> largest =
      new PriorityQueue<>(Comparator.comparingLong(Spike::aheadMillis));
  private long highest = Long.MIN_VALUE;
  private @Nullable Spike suspect;
  private long bar;
  private int votes;
  private int confirming;

  void add(long row, long time, int partition) {
    if (suspect != null) {
      vote(suspect, time);
    } else if (Saturating.subtract(time, highest) > LEAST_LEAP_MILLIS) {
      suspect = new Spike(row, time, partition, 0);
      bar =
          highest == Long.MIN_VALUE
              ? Saturating.subtract(time, LEAST_LEAP_MILLIS)
              : time / 2 + highest / 2;
      votes = 0;
      confirming = 0;
    } else {
      highest = Math.max(highest, time);
    }
  }

  private void vote(Spike on, long time) {
    if (time >= bar) {
      confirming++;
    } else {
      highest = Math.max(highest, time);
    }
    // Two in a row settle it early, so that a sparse stream, which leaps all the time, is kept up
    // with.
    if ((++votes == 2 && confirming == 2) || votes == VOTERS) {
      decide(on);
    }
  }

  private void decide(Spike on) {
    suspect = null;
    if (2 * confirming >= votes || votes < LEAST_VOTERS) {
      highest = Math.max(highest, on.time());
    } else {
      largest.add(
          new Spike(on.row(), on.time(), on.partition(), Saturating.subtract(on.time(), highest)));
      if (largest.size() > MOST_KEPT) {
        largest.remove();
      }
    }
  }

  /** The highest time that an event at {@code time} should be measured against. */
  long reference(long time) {
    boolean joinsTheLeap = suspect != null && time >= bar && 2 * confirming >= votes;
    return joinsTheLeap || highest == Long.MIN_VALUE ? time : highest;
  }

  /** The furthest ahead first. */
  List<Spike> finish() {
    if (suspect != null) {
      decide(suspect);
    }
    return largest.stream()
        .sorted(Comparator.comparingLong(Spike::aheadMillis).reversed())
        .toList();
  }
}
