package dev.tidemark.engine.internal;

import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.job.Ledger;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a run stood just before its input ended.
 *
 * @param earliest the lowest event time of a readable row
 * @param latest the highest
 * @param heldBy the name of the partition that held the watermark, if the stream names partitions
 * @param results how many results were emitted, those at the end of the input included
 */
public record RunReport(
    Ledger ledger,
    OptionalLong earliest,
    OptionalLong latest,
    WatermarkStatus status,
    Optional<String> heldBy,
    int partitions,
    long results,
    Optional<BudgetOutcome> budget) {}
