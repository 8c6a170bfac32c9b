package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.data.Batch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * Whose rows were late, and whose made a budget wait. Its memory does not grow with the senders.
 */
final class SenderShares {
  /** A row has needed the wait if it was behind by more than one such part of it. */
  private static final int PARTS_OF_WAIT = 4;

  private final FrequentSenders ofAllRows;
  private final FrequentSenders ofLateRows;

  /**
   * Each row weighs as much of the wait as it needed, so one from a wrong clock decides nothing.
   */
  private final FrequentSenders ofWait;

  SenderShares(SenderColumn column) {
    ofAllRows = new FrequentSenders(column);
    ofLateRows = new FrequentSenders(column);
    ofWait = new FrequentSenders(column);
  }

  /**
   * For rows of which none was late.
   *
   * @param highest the highest event time before them
   */
  void addRun(Batch batch, int from, int to, long[] senders, long highest, long waitMillis) {
    long highestSoFar = highest;
    for (int row = from; row < to; row++) {
      highestSoFar = Math.max(highestSoFar, batch.time(row));
      add(batch, row, senders[row], highestSoFar, waitMillis, false);
    }
  }

  /**
   * @param highest the highest event time, with this row's
   */
  void add(Batch batch, int row, long sender, long highest, long waitMillis, boolean isLate) {
    ofAllRows.add(sender, 1, batch, row);
    if (isLate) {
      ofLateRows.add(sender, 1, batch, row);
    }
    long neededMillis = Math.min(waitMillis, Saturating.subtract(highest, batch.time(row)));
    if (neededMillis > waitMillis / PARTS_OF_WAIT) {
      ofWait.add(sender, (double) neededMillis, batch, row);
    }
  }

  List<BudgetOutcome.Sender> late() {
    return ofLateRows.standingOutFrom(ofAllRows);
  }

  List<BudgetOutcome.Sender> slow() {
    return ofWait.standingOutFrom(ofAllRows);
  }

  void save(DataOutput out) throws IOException {
    ofAllRows.save(out);
    ofLateRows.save(out);
    ofWait.save(out);
  }

  void restore(DataInput in) throws IOException {
    ofAllRows.restore(in);
    ofLateRows.restore(in);
    ofWait.restore(in);
  }
}
