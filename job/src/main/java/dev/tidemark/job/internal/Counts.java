package dev.tidemark.job.internal;

import dev.tidemark.job.Ledger;

/** A {@link Ledger} as of one moment. */
public record Counts(
    long read,
    long counted,
    long late,
    long future,
    long malformed,
    long duplicate,
    long filtered,
    long partial,
    long behind)
    implements Ledger {
  @Override
  public String toString() {
    return "read "
        + read
        + " = counted "
        + counted
        + " + late "
        + late
        + " + future "
        + future
        + " + malformed "
        + malformed
        + (duplicate > 0 ? " + duplicate " + duplicate : "")
        + (filtered > 0 ? " + filtered " + filtered : "");
  }
}
