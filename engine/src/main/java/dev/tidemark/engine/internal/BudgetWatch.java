package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.RowCounts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows an input that has a budget, to say which senders or which stretch of the stream made it
 * miss the budget or wait long. It has no effect on the watermark.
 */
final class BudgetWatch {
  private static final int VERSION = 1;

  private final double budget;
  private final LossProfile losses;
  private final WaitSamples waits;
  private final @Nullable SenderShares senders;

  /**
   * @param losses the caller fills and saves these
   * @param namesRows whether to tell a stretch by its rows' numbers, and not by their event times
   */
  BudgetWatch(double budget, LossProfile losses, @Nullable SenderColumn column, boolean namesRows) {
    this.budget = budget;
    this.losses = losses;
    waits = new WaitSamples(namesRows);
    senders = column == null ? null : new SenderShares(column);
  }

  /** How many rows after that one may be passed to {@link #onRun}. */
  long longestRunAfter(long row) {
    return waits.rowsBeforeSample(row);
  }

  /**
   * @param highest the highest event time before the run
   */
  void onRun(Batch batch, int from, int to, RunFinder finder, long highest) {
    if (senders != null) {
      senders.addRun(batch, from, to, finder.senderNumbers(), highest, waits.latestMillis());
    }
  }

  /**
   * @param highest the highest event time, with this row's
   */
  void onRow(Batch batch, int row, long sender, long highest, boolean isLate) {
    if (senders != null) {
      senders.add(batch, row, sender, highest, waits.latestMillis(), isLate);
    }
  }

  /** After the row with that number, from 1, has moved the watermark. */
  void afterRow(long row, long highest, long watermark) {
    waits.afterRow(row, highest, watermark);
  }

  BudgetOutcome outcome(RowCounts counts) {
    List<BudgetOutcome.Sender> late = senders == null ? List.of() : senders.late();
    Optional<String> whyMissed = losses.whyMissed(budget, counts, late, waits);
    return new BudgetOutcome(
        budget,
        whyMissed,
        whyMissed.isEmpty() ? List.of() : late,
        waits.usualMillis(),
        waits.outstandingWait(senders == null ? List.of() : senders.slow(), counts.read()));
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(VERSION);
    waits.save(out);
    Stored.writeBytes(senders == null ? new byte[0] : Stored.toBytes(senders::save), out);
  }

  /** The job may have gained or lost its sender column since. */
  void restore(DataInput in) throws IOException {
    if (in.readInt() != VERSION) {
      throw new IOException("it was written by a newer release");
    }
    waits.restore(in);
    byte[] shares = Stored.readBytes(in);
    if (senders != null && shares.length > 0) {
      Stored.fromBytes(shares, senders::restore);
    }
  }
}
