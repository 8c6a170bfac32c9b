package dev.tidemark.job.internal.range;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.Instant;

/**
 * The rows of a stream that a range of windows depends on: those with an event time from {@code
 * first} to {@code last}, both included. {@link Long#MIN_VALUE} and {@link Long#MAX_VALUE} stand
 * for no limit.
 *
 * @param firstStart a window's result is needed only if the window starts at or after this
 */
public record NeededRows(long first, long last, long firstStart) {
  public static final NeededRows ALL = between(Long.MIN_VALUE, Long.MAX_VALUE);
  static final NeededRows NONE = new NeededRows(Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE);

  static NeededRows between(long first, long last) {
    return new NeededRows(first, last, Long.MIN_VALUE);
  }

  public boolean isAll() {
    return first == Long.MIN_VALUE && last == Long.MAX_VALUE && !limitsStart();
  }

  boolean isNone() {
    return first > last;
  }

  public boolean limitsStart() {
    return firstStart != Long.MIN_VALUE;
  }

  public boolean hasTime(long time) {
    return first <= time && time <= last;
  }

  public boolean hasWindow(long start, long end) {
    return start >= firstStart && hasTime(WindowLateness.resultTime(end));
  }

  /** If it {@link #limitsStart}, the batch must hold the results of a {@link WindowNode}. */
  public boolean hasRow(Batch batch, int row) {
    return hasTime(batch.time(row)) && (!limitsStart() || startOf(batch, row) >= firstStart);
  }

  private static long startOf(Batch results, int row) {
    return results.vector(WindowNode.START_COLUMN) instanceof LongVector starts
        ? starts.get(row)
        : Instant.parse(results.texts(WindowNode.START_COLUMN).get(row)).toEpochMilli();
  }

  /** The least that covers both. */
  NeededRows and(NeededRows other) {
    return new NeededRows(
        Math.min(first, other.first),
        Math.max(last, other.last),
        Math.min(firstStart, other.firstStart));
  }

  /** With each limit that it has moved later by that much. */
  NeededRows moved(long firstByMillis, long lastByMillis) {
    return isNone()
        ? this
        : new NeededRows(
            first == Long.MIN_VALUE ? first : Saturating.add(first, firstByMillis),
            last == Long.MAX_VALUE ? last : Saturating.add(last, lastByMillis),
            firstStart);
  }

  NeededRows widened(long millis) {
    return moved(-millis, millis);
  }

  NeededRows withAnyStart() {
    return between(first, last);
  }

  NeededRows withAllEarlier() {
    return between(Long.MIN_VALUE, last);
  }
}
