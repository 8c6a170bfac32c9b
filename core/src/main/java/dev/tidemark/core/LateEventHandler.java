package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Locale;

/**
 * Decides whether an event behind the watermark is still accepted, and keeps count. It is for
 * programs without windows: lateness here is {@link WatermarkGenerator#getLateness}, whereas a
 * window's counts from its end.
 *
 * <p>It logs to the {@link System.Logger} named after this class. Safe to share between threads.
 */
public final class LateEventHandler {
  private static final Logger LOG = System.getLogger(LateEventHandler.class.getName());

  private final LateEventConfig config;
  private final long allowedMillis;
  private final LateEventListener listener;
  private long accepted;
  private long dropped;
  private double acceptedLatenessSum;

  /** A handler with {@link LateEventConfig#defaults}. */
  public LateEventHandler() {
    this(LateEventConfig.defaults());
  }

  /** A handler without a listener. */
  public LateEventHandler(LateEventConfig config) {
    this(config, (latenessMs, partition, isAccepted) -> {});
  }

  /** A handler that tells {@code listener} of each decision, if the config emits metrics. */
  public LateEventHandler(LateEventConfig config, LateEventListener listener) {
    this.config = requireNonNull(config, "config");
    this.listener = requireNonNull(listener, "listener");
    this.allowedMillis = Durations.nonNegativeMillis(config.allowedLateness(), "allowedLateness");
  }

  /** Counts the event, and returns whether its lateness is at most the allowed lateness. */
  public boolean handleLateEvent(long latenessMs, int partition) {
    if (latenessMs < 0) {
      throw new IllegalArgumentException(
          "lateness is the watermark minus the event's time, so it cannot be " + latenessMs);
    }
    boolean accept = latenessMs <= allowedMillis;
    count(latenessMs, accept);
    Level level = accept ? Level.DEBUG : Level.WARNING;
    if (config.logLateEvents() && LOG.isLoggable(level)) {
      LOG.log(
          level,
          String.format(
              Locale.ROOT,
              "%s an event of partition %d that is %d ms late (%d ms are allowed)",
              accept ? "Accepted" : "Dropped",
              partition,
              latenessMs,
              allowedMillis));
    }
    if (config.emitMetrics()) {
      listener.onLateEvent(latenessMs, partition, accept);
    }
    return accept;
  }

  private synchronized void count(long latenessMs, boolean accept) {
    if (accept) {
      accepted++;
      acceptedLatenessSum += (double) latenessMs;
    } else {
      dropped++;
    }
  }

  /** The counts since construction or the last {@link #resetStats}. */
  public synchronized LateEventStats getStats() {
    return new LateEventStats(
        accepted, dropped, accepted == 0 ? 0 : acceptedLatenessSum / (double) accepted);
  }

  /** Sets the counts back to zero. */
  public synchronized void resetStats() {
    accepted = 0;
    dropped = 0;
    acceptedLatenessSum = 0;
  }
}
