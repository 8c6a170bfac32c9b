package dev.tidemark.core;

import dev.tidemark.core.strategy.Observation;

/** The one {@link Observation} that a generator refills for every event. */
final class ReusedObservation implements Observation {
  long timestamp;
  int partition;
  long sender;
  long arrival;
  long deadline;
  boolean lost;
  boolean marker;

  @Override
  public long timestamp() {
    return timestamp;
  }

  @Override
  public int partition() {
    return partition;
  }

  @Override
  public long sender() {
    return sender;
  }

  @Override
  public long arrival() {
    return arrival;
  }

  @Override
  public long deadline() {
    return deadline;
  }

  @Override
  public boolean isLost() {
    return lost;
  }

  @Override
  public boolean isMarker() {
    return marker;
  }
}
