package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Learns from the gaps between one sender's event times when its next event can be stamped. */
final class SenderRhythm {
  private static final int MEMORY_EVENTS = 10;

  private long latest;
  private int gapsSeen;
  private double meanGap;

  /** Falls at once and rises slowly. It is negative after an event out of order. */
  private double leastGap;

  /** Forgets the earlier sender, and starts with the first event of another. */
  void startAt(long time) {
    latest = time;
    gapsSeen = 0;
    meanGap = 0;
    leastGap = 0;
  }

  void add(long time) {
    double gap = (double) Saturating.subtract(time, latest);
    latest = Math.max(latest, time);
    gapsSeen = Math.min(gapsSeen + 1, MEMORY_EVENTS);
    // The addend keeps many events of one time from making the mean denormal, and so slow.
    meanGap += (Math.max(gap, 0) - meanGap) / gapsSeen + 1e-30;
    leastGap = Math.min(gap, leastGap + (gap - leastGap) / Math.max(gapsSeen, 2));
  }

  /** Whether its recent events were in order. If not, its latest time says little of the next. */
  boolean isInOrder() {
    return leastGap >= 0;
  }

  long latest() {
    return latest;
  }

  /** The earliest time that its next event is expected to have. */
  long nextDue() {
    return Saturating.add(latest, (long) leastGap);
  }

  double meanGap() {
    return meanGap;
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(latest);
    out.writeByte(gapsSeen);
    out.writeDouble(meanGap);
    out.writeDouble(leastGap);
  }

  void restore(DataInput in) throws IOException {
    latest = in.readLong();
    gapsSeen = in.readByte();
    meanGap = in.readDouble();
    leastGap = in.readDouble();
  }
}
