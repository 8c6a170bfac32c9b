package dev.tidemark.advisor.findings;

import dev.tidemark.core.internal.Saturating;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToLongFunction;

/**
 * Finds rows that leap far ahead while the rows after them stay behind, and keeps a highest event
 * time that such rows do not disturb.
 */
final class SpikeDetector {
  static final long LEAST_LEAP_MILLIS = 60_000;

  /** How many of the rows after a leap say whether the stream went along. */
  static final int VOTERS = 20;

  private static final int LEAST_VOTERS = 3;
  private static final int MOST_KEPT = 16;

  record Spike(long row, long time, int partition, long aheadMillis) {}

  private final PriorityQueue<Spike> largest =
      new PriorityQueue<>(Comparator.comparingLong(Spike::aheadMillis));
  private long highest = Long.MIN_VALUE;

  /**
   * Takes the next row, and returns the highest plausible time, which may be the row's own.
   *
   * @param arrival when the row came, or {@link Long#MIN_VALUE} if that is unknown. A row from
   *     before its own arrival is not from the future, however far it leaps.
   * @param laterTimes the times of the rows after it, from 0
   */
  long add(
      long row, long time, long arrival, int partition, int later, IntToLongFunction laterTimes) {
    long leap = Saturating.subtract(time, highest);
    if (leap > LEAST_LEAP_MILLIS && time > arrival) {
      // A row confirms a leap by being nearer to where it led than to where it came from.
      long bar =
          highest == Long.MIN_VALUE
              ? Saturating.subtract(time, LEAST_LEAP_MILLIS)
              : time / 2 + highest / 2;
      // Rows from long before the leap, as in a device's backlog, say nothing about it.
      long oldestVoter = Saturating.subtract(highest, leap);
      int voters = 0;
      int confirming = 0;
      long around = highest;
      for (int next = 0; next < later; next++) {
        long laterTime = laterTimes.applyAsLong(next);
        voters += laterTime >= oldestVoter ? 1 : 0;
        confirming += laterTime >= bar ? 1 : 0;
        around = laterTime >= bar ? around : Math.max(around, laterTime);
      }
      if (voters >= LEAST_VOTERS && 2 * confirming < voters) {
        keep(new Spike(row, time, partition, Saturating.subtract(time, around)));
        return highest == Long.MIN_VALUE ? around : highest;
      }
    }
    highest = Math.max(highest, time);
    return highest;
  }

  private void keep(Spike spike) {
    largest.add(spike);
    if (largest.size() > MOST_KEPT) {
      largest.remove();
    }
  }

  /** The furthest ahead first. */
  List<Spike> largest() {
    return largest.stream()
        .sorted(
            Comparator.comparingLong(Spike::aheadMillis).reversed().thenComparingLong(Spike::row))
        .toList();
  }
}
