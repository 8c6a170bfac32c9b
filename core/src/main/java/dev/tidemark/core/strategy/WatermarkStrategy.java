package dev.tidemark.core.strategy;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;

/**
 * An immutable, serializable recipe for estimating watermarks. {@code toString} gives its text
 * form, which {@link #parse} reads back for all but {@link #custom} strategies.
 */
public sealed interface WatermarkStrategy extends Serializable
    permits BoundedStrategy, EveryNStrategy, BoundaryStrategy, MarkerStrategy, CustomStrategy {

  /** {@code bounded:5s}: the partition's highest event time minus a fixed delay. */
  static WatermarkStrategy bounded(Duration delay) {
    return new BoundedStrategy(Durations.nonNegativeMillis(delay, "the delay"));
  }

  /** {@code every:100}: every nth event of a partition proposes its own time. */
  static WatermarkStrategy everyNEvents(long n) {
    return new EveryNStrategy(n);
  }

  /**
   * {@code boundary:10s}: an event proposes its time floored to the boundary, when that is above
   * the floors of all earlier events of its partition. So the first event never does.
   */
  static WatermarkStrategy onTimestampBoundary(Duration boundary) {
    return new BoundaryStrategy(Durations.positiveMillis(boundary, "the boundary"));
  }

  /** {@code marker}: a marker event proposes its own time. */
  static WatermarkStrategy onMarkers() {
    return new MarkerStrategy("");
  }

  /** {@code marker:COLUMN}: the same, for input in which that column tells the markers. */
  static WatermarkStrategy onMarkers(String column) {
    if (column.isBlank()) {
      throw new IllegalArgumentException("the marker column needs a name, as in marker:is_last");
    }
    return new MarkerStrategy(column.strip());
  }

  /**
   * A policy of your own, one for each partition.
   *
   * @param name identifies the strategy in snapshots; change it when the saved state changes
   */
  static WatermarkStrategy custom(String name, PolicySupplier policies) {
    return new CustomStrategy(requireNonNull(name, "name"), requireNonNull(policies, "policies"));
  }

  /** Reads a strategy's text form, such as {@code bounded:5s}. */
  static WatermarkStrategy parse(String text) {
    return StrategyText.parse(text);
  }

  /** Fresh policies for one stream. A generator calls this; so does an adapter for an engine. */
  PolicyFactory newPolicies();

  /** If this strategy uses markers, the column that tells them, which is "" if it names none. */
  default Optional<String> markerColumn() {
    return Optional.empty();
  }

  /** Makes a new policy for each partition. */
  @FunctionalInterface
  interface PolicySupplier extends Serializable {
    /** A policy that has seen no event. */
    WatermarkPolicy get();
  }
}
