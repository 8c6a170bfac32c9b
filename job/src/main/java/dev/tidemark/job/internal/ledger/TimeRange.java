package dev.tidemark.job.internal.ledger;

import dev.tidemark.job.internal.plan.TimeBase;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The lowest and the highest event time of the rows seen so far. */
public final class TimeRange {
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;

  public void include(long time) {
    earliest = Math.min(earliest, time);
    latest = Math.max(latest, time);
  }

  /** Includes a range of those times, and returns the highest of them. */
  public long include(long[] times, int from, int to) {
    long lowest = earliest;
    long highest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      lowest = Math.min(lowest, times[i]);
      highest = Math.max(highest, times[i]);
    }
    earliest = lowest;
    latest = Math.max(latest, highest);
    return highest;
  }

  public void include(TimeRange other) {
    earliest = Math.min(earliest, other.earliest);
    latest = Math.max(latest, other.latest);
  }

  public TimeRange copy() {
    TimeRange copy = new TimeRange();
    copy.include(this);
    return copy;
  }

  private boolean isKnown() {
    return earliest <= latest && latest != TimeBase.NO_EVENT_TIME;
  }

  public OptionalLong earliest() {
    return isKnown() ? OptionalLong.of(earliest) : OptionalLong.empty();
  }

  public OptionalLong latest() {
    return isKnown() ? OptionalLong.of(latest) : OptionalLong.empty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeRange range && earliest == range.earliest && latest == range.latest;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(earliest) + Long.hashCode(latest);
  }

  @Override
  public String toString() {
    return isKnown() ? earliest + " to " + latest : "no times";
  }

  public void save(DataOutput out) throws IOException {
    out.writeLong(earliest);
    out.writeLong(latest);
  }

  public void restore(DataInput in) throws IOException {
    earliest = in.readLong();
    latest = in.readLong();
  }
}
