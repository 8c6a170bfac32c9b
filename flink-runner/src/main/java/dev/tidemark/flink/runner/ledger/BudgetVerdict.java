package dev.tidemark.flink.runner.ledger;

import dev.tidemark.core.internal.Shares;
import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.flink.runner.wire.BudgetReport;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.ledger.RowCounts;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Judges an input's budget by its ledger, with the causes that its readers have reported. */
final class BudgetVerdict {
  private BudgetVerdict() {}

  /** The reader that lost the most explains a miss, and the slowest reader explains the wait. */
  static BudgetOutcome of(double budget, RowCounts ledger, Collection<BudgetReport> readers) {
    long allowed = Shares.of(budget, ledger.accepted());
    boolean isMissed = ledger.late() > allowed;
    Optional<BudgetOutcome> worst =
        readers.stream()
            .filter(reader -> isMissed && !reader.outcome().held())
            .max(Comparator.comparingLong(BudgetReport::lateRows))
            .map(BudgetReport::outcome);
    String withoutCause =
        "it came to "
            + Texts.count(allowed, "row")
            + "; tidemark tune on a sample of the stream shows why more were late";
    return new BudgetOutcome(
        budget,
        isMissed
            ? Optional.of(worst.flatMap(BudgetOutcome::whyMissed).orElse(withoutCause))
            : Optional.empty(),
        worst.map(BudgetOutcome::lateSenders).orElse(List.of()),
        readers.stream().mapToLong(reader -> reader.outcome().usualWaitMillis()).max().orElse(0),
        readers.stream()
            .flatMap(reader -> reader.outcome().outstandingWait().stream())
            .max(Comparator.comparingLong(BudgetOutcome.Wait::millis)));
  }
}
