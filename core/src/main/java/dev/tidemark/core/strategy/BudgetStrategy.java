package dev.tidemark.core.strategy;

import dev.tidemark.core.internal.Shares;
import java.util.OptionalDouble;

/** Learns the watermark that loses about the given share of all partitions' events. */
record BudgetStrategy(double share) implements WatermarkStrategy {
  private static final double LEAST = 1e-6;
  private static final double MOST = 0.5;

  BudgetStrategy {
    if (!(share >= LEAST && share <= MOST)) {
      throw new IllegalArgumentException(
          "a budget must be from 0.0001% to 50% (as a share, 0.01 is 1%), but is "
              + (Double.isFinite(share) ? Shares.formatPercent(share) : share));
    }
  }

  @Override
  public PolicyFactory newPolicies() {
    return new BudgetPolicies(share);
  }

  @Override
  public OptionalDouble lossBudget() {
    return OptionalDouble.of(share);
  }

  @Override
  public String toString() {
    return "budget:" + Shares.formatPercent(share);
  }
}
