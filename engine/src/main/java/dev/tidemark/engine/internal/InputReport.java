package dev.tidemark.engine.internal;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.ledger.TimeRange;
import dev.tidemark.job.internal.plan.InputSpec;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How one input stood just before it ended.
 *
 * @param earliest the lowest event time of a readable row
 * @param latest the highest
 * @param lostTimes those of the late and the partial rows
 * @param status empty if the watermark was made on a cluster
 * @param heldBy the name of the partition that held the watermark, if the stream names partitions
 * @param windowSpanMillis the longest window that the input feeds, or 0
 */
public record InputReport(
    InputSpec spec,
    RowCounts ledger,
    OptionalLong earliest,
    OptionalLong latest,
    TimeRange lostTimes,
    Watermark watermark,
    Optional<WatermarkStatus> status,
    Optional<String> heldBy,
    int partitions,
    long windowSpanMillis,
    Optional<BudgetOutcome> budget) {

  public boolean hasEventTime() {
    return spec.hasEventTime();
  }

  /** Empty unless a budget waited long, and a stretch of the stream or a few senders stand out. */
  public Optional<BudgetOutcome.Wait> longWait() {
    return budget.flatMap(outcome -> outcome.longWait(windowSpanMillis));
  }
}
