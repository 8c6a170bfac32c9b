package dev.tidemark.core.internal;

import org.jspecify.annotations.Nullable;

/**
 * Consecutive events by column, for a generator to observe in one loop. The caller sets the fields,
 * and the generator moves {@link #next}, {@link #watermark}, {@link #behind} and {@link #clock} on.
 */
public final class EventRun {
  public long[] timestamps = {};
  public int[] partitions = {};

  /** Null if each event is lost as soon as it is behind the watermark. */
  public long @Nullable [] deadlines;

  /** The number of each event's sender. Null if senders are not known. */
  public long @Nullable [] senders;

  /** The time that each event moves the generator's clock to. Null if they do not move it. */
  public long @Nullable [] clockTimes;

  /** The index of the first event that has not been observed. */
  public int next;

  public int end;

  /** No further event is observed once {@link #watermark} has reached this. */
  public long watermarkLimit;

  /**
   * What the events are judged against. It rises with the generator's, and may start above that.
   */
  public long watermark;

  /** How many events were below the watermark that they met. */
  public int behind;

  /** The time that the caller must then move the generator's clock to. */
  public long clock;
}
