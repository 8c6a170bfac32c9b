package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.strategy.WatermarkPolicy;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Watermarks that particular events propose. Each partition is counted on its own, and they are
 * merged by minimum. For further options, pass the matching {@link WatermarkStrategy} to {@link
 * WatermarkGenerator#builder}.
 */
public final class PunctuatedWatermark extends WatermarkGenerator {
  /** Decides which events propose a watermark. Any state it keeps is not part of a snapshot. */
  @FunctionalInterface
  public interface Punctuator {
    /** The partition's new watermark, if this event gives one; capped at the highest event time. */
    Optional<Watermark> propose(long timestamp, int partition);
  }

  /** A generator whose watermarks come from that function. */
  public PunctuatedWatermark(Punctuator punctuator) {
    this(builder(punctuator).settings());
  }

  private PunctuatedWatermark(GeneratorSettings settings) {
    super(settings);
  }

  /** Starts a generator whose watermarks come from that function. */
  public static GeneratorBuilder<PunctuatedWatermark> builder(Punctuator punctuator) {
    requireNonNull(punctuator, "punctuator");
    WatermarkPolicy stateless =
        event ->
            punctuator
                .propose(event.timestamp(), event.partition())
                .map(Watermark::timestamp)
                .orElse(WatermarkPolicy.NO_PROPOSAL);
    return from(WatermarkStrategy.custom("punctuator", () -> stateless));
  }

  /** Every nth event of a partition proposes its own time. */
  public static PunctuatedWatermark everyNEvents(long n) {
    return from(WatermarkStrategy.everyNEvents(n)).build();
  }

  /** An event that crosses a multiple of {@code boundary} proposes that multiple. */
  public static PunctuatedWatermark onTimestampBoundary(Duration boundary) {
    return from(WatermarkStrategy.onTimestampBoundary(boundary)).build();
  }

  /** Like {@link #onTimestampBoundary(Duration)}, in milliseconds. */
  public static PunctuatedWatermark onTimestampBoundary(long boundaryMillis) {
    return onTimestampBoundary(Duration.ofMillis(boundaryMillis));
  }

  /** An event whose payload passes {@code isMarker} proposes its own time. */
  public static <E> EventWatermarks<E> onMarkers(
      TimestampExtractor<? super E> timestamps, Predicate<? super E> isMarker) {
    return EventWatermarks.<E>of(from(WatermarkStrategy.onMarkers()).build(), timestamps)
        .withMarkers(isMarker);
  }

  private static GeneratorBuilder<PunctuatedWatermark> from(WatermarkStrategy strategy) {
    return new GeneratorBuilder<>(strategy, PunctuatedWatermark::new);
  }
}
