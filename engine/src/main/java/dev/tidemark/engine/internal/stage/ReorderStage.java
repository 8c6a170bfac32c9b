package dev.tidemark.engine.internal.stage;

import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.engine.internal.state.RowStore;
import dev.tidemark.engine.internal.state.TimeQueue;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.rules.RowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Holds each row until the watermark reaches its time, so rows leave in order of time, and equal
 * times in order of arrival. A row below the watermark has missed its turn and is late.
 */
public final class ReorderStage extends Stage {
  private final TimeQueue waiting = new TimeQueue();

  /** A row is marked if this stage alone is the reason why the ledger has it as counted. */
  private final RowStore rows;

  private final Batch leaving;
  private long filteredLater;
  private long duplicatesLater;

  /** The start of its saved state. */
  public record BookedLater(long filtered, long duplicates) {
    public static BookedLater read(DataInput in) throws IOException {
      return new BookedLater(in.readLong(), in.readLong());
    }
  }

  public ReorderStage(Node.Reorder node) {
    super(node);
    RowFormat format = RowFormat.of(node.schema());
    rows = new RowStore(format, format);
    leaving = new Batch(node.schema());
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    long time = batch.time(row);
    if (isBehind(time, outcome)) {
      return late(RowLateness.deadlineOf(time), outcome);
    }
    int slot = waiting.add(time);
    rows.put(slot, batch, row);
    rows.setMarked(slot, outcome.isSole);
    advance();
    return Fate.COUNTED;
  }

  @Override
  long advance() {
    while (waiting.size() > 0 && waiting.oldestTime() <= watermark()) {
      leaving.resetToOneRow(waiting.oldestTime());
      int slot = waiting.removeOldest();
      boolean isSole = rows.isMarked(slot);
      rows.copyTo(slot, leaving, 0);

      rows.release(slot);
      Fate fate = out.emit(leaving, 0, isSole);
      filteredLater += isSole && fate == Fate.FILTERED ? 1 : 0;
      duplicatesLater += isSole && fate == Fate.DUPLICATE ? 1 : 0;
    }
    return watermark();
  }

  /** Rows that were booked as counted when they came, and that a filter removed after they left. */
  public long filteredLater() {
    return filteredLater;
  }

  /** The same for de-duplication. */
  public long duplicatesLater() {
    return duplicatesLater;
  }

  @Override
  long entries() {
    return waiting.size();
  }

  @Override
  public long estimatedBytes() {
    return waiting.estimatedBytes() + rows.estimatedBytes();
  }

  @Override
  void saveState(DataOutput target) throws IOException {
    target.writeLong(filteredLater);
    target.writeLong(duplicatesLater);
    waiting.save(target, slot -> rows.save(slot, target));
  }

  @Override
  void restoreState(DataInput in) throws IOException {
    BookedLater booked = BookedLater.read(in);
    filteredLater = booked.filtered();
    duplicatesLater = booked.duplicates();
    waiting.restore(in, slot -> rows.restore(slot, in));
  }

  @Override
  public void expect(Migration.SavedStage saved) {
    saved.schema().ifPresent(columns -> rows.expectColumns(columns, leaving.schema()));
  }
}
