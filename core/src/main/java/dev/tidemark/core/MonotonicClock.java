package dev.tidemark.core;

import java.time.Instant;
import java.time.InstantSource;

/**
 * Wall-clock time that never steps: the system time when this class was loaded, plus the time that
 * has passed since. This is the only class in Tidemark that reads the system's clocks.
 */
public final class MonotonicClock implements InstantSource {
  /** The one instance; safe to share between threads. */
  public static final MonotonicClock INSTANCE = new MonotonicClock();

  private final long startMillis = System.currentTimeMillis();
  private final long startNanos = System.nanoTime();

  private MonotonicClock() {}

  @Override
  public long millis() {
    return startMillis + (System.nanoTime() - startNanos) / 1_000_000;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }
}
