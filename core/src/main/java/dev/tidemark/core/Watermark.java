package dev.tidemark.core;

import java.io.Serializable;
import java.time.Instant;

/**
 * A claim that no event with a time below {@code timestamp} is expected. An event exactly at the
 * watermark is on time.
 *
 * @param timestamp milliseconds since the epoch
 */
public record Watermark(long timestamp) implements Comparable<Watermark>, Serializable {
  /** Nothing is known yet: every event is on time. */
  public static final Watermark MIN = new Watermark(Long.MIN_VALUE);

  /** The input has ended: no event is expected. */
  public static final Watermark MAX = new Watermark(Long.MAX_VALUE);

  /** The watermark at that many milliseconds since the epoch. */
  public static Watermark of(long timestamp) {
    return new Watermark(timestamp);
  }

  /** The instant floored to a millisecond; {@link #MIN} or {@link #MAX} if it is out of range. */
  public static Watermark fromInstant(Instant instant) {
    try {
      return new Watermark(instant.toEpochMilli());
    } catch (ArithmeticException outOfRange) {
      return instant.isBefore(Instant.EPOCH) ? MIN : MAX;
    }
  }

  /** This watermark as an instant, which {@link #fromInstant} turns back without loss. */
  public Instant toInstant() {
    return Instant.ofEpochMilli(timestamp);
  }

  /** Whether this is {@link #MIN}. */
  public boolean isMin() {
    return timestamp == Long.MIN_VALUE;
  }

  /** Whether this is {@link #MAX}. */
  public boolean isMax() {
    return timestamp == Long.MAX_VALUE;
  }

  /** Whether this watermark is below {@code time}. */
  public boolean isBefore(long time) {
    return timestamp < time;
  }

  /** Whether this watermark is above {@code time}, which puts an event at that time behind it. */
  public boolean isAfter(long time) {
    return timestamp > time;
  }

  @Override
  public int compareTo(Watermark other) {
    return Long.compare(timestamp, other.timestamp);
  }

  @Override
  public String toString() {
    return "Watermark(" + (isMin() ? "MIN" : isMax() ? "MAX" : toInstant()) + ")";
  }
}
