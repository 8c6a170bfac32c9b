package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.function.Function;

/**
 * Finds the event time in an event.
 *
 * @param <E> the event's type
 */
@FunctionalInterface
public interface TimestampExtractor<E> {
  /** The event's time in milliseconds since the epoch. */
  long extractTimestamp(E event);

  /** An extractor for events that carry an {@link Instant}, which it floors to a millisecond. */
  static <E> TimestampExtractor<E> fromInstant(Function<? super E, Instant> instant) {
    requireNonNull(instant, "instant");
    return event -> Watermark.fromInstant(instant.apply(event)).timestamp();
  }
}
