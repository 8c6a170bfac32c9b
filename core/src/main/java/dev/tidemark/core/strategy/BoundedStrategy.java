package dev.tidemark.core.strategy;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;

/** Needs no state, because the generator keeps each partition's highest proposal. */
record BoundedStrategy(long delayMillis) implements WatermarkStrategy {
  @Override
  public PolicyFactory newPolicies() {
    WatermarkPolicy policy = event -> Saturating.subtract(event.timestamp(), delayMillis);
    return partition -> policy;
  }

  @Override
  public String toString() {
    return "bounded:" + Durations.format(delayMillis);
  }
}
