package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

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

  private EventWatermarks(
      WatermarkGenerator generator,
      TimestampExtractor<? super E> timestamps,
      ToIntFunction<? super E> partitions,
      Predicate<? super E> markers) {
    this.generator = requireNonNull(generator, "generator");
    this.timestamps = requireNonNull(timestamps, "timestamps");
    this.partitions = requireNonNull(partitions, "partitions");
    this.markers = requireNonNull(markers, "markers");
  }

  /** Every event is in partition 0, and none is a marker, until said otherwise. */
  public static <E> EventWatermarks<E> of(
      WatermarkGenerator generator, TimestampExtractor<? super E> timestamps) {
    return new EventWatermarks<>(generator, timestamps, event -> 0, event -> false);
  }

  /** A copy, on the same generator, that takes each event's partition from that function. */
  public EventWatermarks<E> withPartitions(ToIntFunction<? super E> partition) {
    return new EventWatermarks<>(generator, timestamps, partition, markers);
  }

  /** A copy, on the same generator, that treats the events which pass that test as markers. */
  public EventWatermarks<E> withMarkers(Predicate<? super E> isMarker) {
    return new EventWatermarks<>(generator, timestamps, partitions, isMarker);
  }

  /** See {@link WatermarkGenerator#onEvent}. */
  public Optional<Watermark> onEvent(E event) {
    long timestamp = timestamps.extractTimestamp(event);
    int partition = partitions.applyAsInt(event);
    return markers.test(event)
        ? generator.onMarker(timestamp, partition)
        : generator.onEvent(timestamp, partition);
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
