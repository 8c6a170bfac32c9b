package dev.tidemark.core.strategy;

/**
 * One event as a policy sees it. The object is reused: read it during the call, do not keep it.
 *
 * <p>Only Tidemark implements this, and later releases may add methods.
 */
public interface Observation {
  /** What {@link #arrival} returns when the stream has no arrival times. */
  long NO_ARRIVAL = Long.MIN_VALUE;

  /** What {@link #sender} returns when the event's sender is not known. */
  long NO_SENDER = Long.MIN_VALUE;

  /** The event's time in milliseconds since the epoch. */
  long timestamp();

  /** The event's partition. */
  int partition();

  /** The number of the device or host that stamped the event, or {@link #NO_SENDER}. */
  default long sender() {
    return NO_SENDER;
  }

  /** The clock's time when the event came, which never falls, or {@link #NO_ARRIVAL}. */
  long arrival();

  /**
   * The watermark at which this event is lost: its last window's end plus the allowed lateness, or
   * without windows, one millisecond after its time.
   */
  long deadline();

  /** Whether the stream's watermark had reached the deadline when the event came. */
  boolean isLost();

  /** Whether the event is a marker. */
  boolean isMarker();
}
