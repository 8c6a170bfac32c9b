package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Feeds a generator with events of your own type. It belongs to the generator's thread.
 *
 * <pre>{@code
 * EventWatermarks<Reading> watermarks =
 *     EventWatermarks.of(generator, Reading::millis).withPartitions(Reading::sensor);
 * watermarks.onEvent(reading).ifPresent(System.out::println);
 * }</pre>
 *
 * @param <E> the event's type
 */
public final class EventWatermarks<E> {
  private final WatermarkGenerator generator;
  private final TimestampExtractor<? super E> timestamps;
  private final ToIntFunction<? super E> partitions;
  private final Predicate<? super E> markers;
  private final ToLongFunction<? super E> senders;

  private EventWatermarks(
      WatermarkGenerator generator,
      TimestampExtractor<? super E> timestamps,
      ToIntFunction<? super E> partitions,
      Predicate<? super E> markers,
      ToLongFunction<? super E> senders) {
    this.generator = requireNonNull(generator, "generator");
    this.timestamps = requireNonNull(timestamps, "timestamps");
    this.partitions = requireNonNull(partitions, "partitions");
    this.markers = requireNonNull(markers, "markers");
    this.senders = requireNonNull(senders, "senders");
  }

  /** Every event is in partition 0, has no known sender and is no marker, until said otherwise. */
  public static <E> EventWatermarks<E> of(
      WatermarkGenerator generator, TimestampExtractor<? super E> timestamps) {
    return new EventWatermarks<>(
        generator, timestamps, event -> 0, event -> false, event -> Observation.NO_SENDER);
  }

  /** A copy, on the same generator, that takes each event's partition from that function. */
  public EventWatermarks<E> withPartitions(ToIntFunction<? super E> partition) {
    return new EventWatermarks<>(generator, timestamps, partition, markers, senders);
  }

  /** A copy, on the same generator, that treats the events which pass that test as markers. */
  public EventWatermarks<E> withMarkers(Predicate<? super E> isMarker) {
    return new EventWatermarks<>(generator, timestamps, partitions, isMarker, senders);
  }

  /**
   * A copy, on the same generator, that tells a budget which device or host stamped each event. The
   * function gives any number that stands for the sender and is the same after a restart, such as
   * the {@code hashCode} of its name.
   */
  public EventWatermarks<E> withSenders(ToLongFunction<? super E> sender) {
    return new EventWatermarks<>(generator, timestamps, partitions, markers, sender);
  }

  /** See {@link WatermarkGenerator#onEvent}. */
  public Optional<Watermark> onEvent(E event) {
    long timestamp = timestamps.extractTimestamp(event);
    return WatermarkGenerator.optional(
        generator.observe(
            timestamp,
            partitions.applyAsInt(event),
            Saturating.add(timestamp, 1),
            markers.test(event),
            senders.applyAsLong(event)));
  }

  /** See {@link WatermarkGenerator#isLateEvent}. */
  public boolean isLateEvent(E event) {
    return generator.isLateEvent(timestamps.extractTimestamp(event));
  }

  /** The generator that it feeds. */
  public WatermarkGenerator generator() {
    return generator;
  }
}
