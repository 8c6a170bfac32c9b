package dev.tidemark.engine.internal;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.Node;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A {@link BudgetWatch} for rows whose watermark is made and applied somewhere else. It takes a row
 * for late if the watermark has reached the row's deadline. It may see only a part of its input, so
 * it tells stretches by event time.
 */
public final class StandaloneBudgetWatch {
  private final RowCounts counts = new RowCounts();
  private final LossProfile losses;
  private final BudgetWatch watch;
  private long highest = Long.MIN_VALUE;

  /** The input must have a budget. */
  public StandaloneBudgetWatch(Node.Input input) {
    WatermarkStrategy strategy = input.spec().watermarks().strategy();
    losses = new LossProfile(strategy, new PartitionTable());
    watch =
        new BudgetWatch(strategy.lossBudget().orElseThrow(), losses, SenderColumn.of(input), false);
  }

  /**
   * Takes the input's next row.
   *
   * @param watermark the one that the row meets
   */
  public void onRow(Batch batch, int row, long sender, long deadline, long watermark) {
    watch.afterRow(counts.read(), highest, watermark);
    counts.addRead(1);
    highest = Math.max(highest, batch.time(row));
    boolean isLate = deadline <= watermark;
    if (isLate) {
      counts.book(Fate.LATE, 1);
      losses.onLate(counts.read(), 0, batch.time(row), deadline, highest, watermark);
    }
    watch.onRow(batch, row, sender, highest, isLate);
  }

  public long lateRows() {
    return counts.late();
  }

  public BudgetOutcome outcome() {
    return watch.outcome(counts);
  }

  public void save(DataOutput out) throws IOException {
    watch.save(out);
    losses.save(out);
    counts.save(out);
    out.writeLong(highest);
  }

  public void restore(DataInput in) throws IOException {
    watch.restore(in);
    losses.restore(in);
    counts.restore(in);
    highest = in.readLong();
  }
}
