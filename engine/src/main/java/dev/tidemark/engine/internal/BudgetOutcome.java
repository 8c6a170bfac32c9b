package dev.tidemark.engine.internal;

import java.util.Optional;

/**
 * Whether a run kept to its loss budget.
 *
 * @param whyMissed empty if it did
 */
public record BudgetOutcome(double budget, Optional<String> whyMissed) {
  public boolean held() {
    return whyMissed.isEmpty();
  }
}
