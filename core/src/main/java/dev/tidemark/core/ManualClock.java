package dev.tidemark.core;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * A clock that moves only when told to: for tests, and for replays that set it to each event's
 * recorded arrival time. It belongs to the thread that owns the generator reading it.
 */
public final class ManualClock implements InstantSource {
  private long millis;

  /** A clock at the epoch. */
  public ManualClock() {}

  /** A clock at that many milliseconds since the epoch; {@code Long.MIN_VALUE} for "not known". */
  public ManualClock(long millis) {
    this.millis = millis;
  }

  /** Moves to that time, unless the clock is already past it. */
  public void advanceTo(long newMillis) {
    millis = Math.max(millis, newMillis);
  }

  /** Moves forward by that much. */
  public void advance(Duration duration) {
    millis = Saturating.add(millis, Durations.nonNegativeMillis(duration, "the duration"));
  }

  @Override
  public long millis() {
    return millis;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis);
  }
}
