package dev.tidemark.core;

import dev.tidemark.core.internal.Durations;
import java.time.Duration;

/**
 * The settings of a {@link LateEventHandler}.
 *
 * @param allowedLateness the greatest lateness that is still accepted
 * @param logLateEvents whether to log each late event: at WARNING if dropped, at DEBUG if accepted
 * @param emitMetrics whether to tell the handler's listener
 */
public record LateEventConfig(
    Duration allowedLateness, boolean logLateEvents, boolean emitMetrics) {
  /** Refuses a negative allowed lateness. */
  public LateEventConfig {
    Durations.nonNegativeMillis(allowedLateness, "the allowed lateness");
  }

  /** Sixty seconds, with logging and metrics on. */
  public static LateEventConfig defaults() {
    return new LateEventConfig(Duration.ofSeconds(60), true, true);
  }

  /** A copy with that allowed lateness. */
  public LateEventConfig withAllowedLateness(Duration lateness) {
    return new LateEventConfig(lateness, logLateEvents, emitMetrics);
  }

  /** A copy with logging on or off. */
  public LateEventConfig withLogLateEvents(boolean log) {
    return new LateEventConfig(allowedLateness, log, emitMetrics);
  }

  /** A copy with metrics on or off. */
  public LateEventConfig withEmitMetrics(boolean emit) {
    return new LateEventConfig(allowedLateness, logLateEvents, emit);
  }
}
