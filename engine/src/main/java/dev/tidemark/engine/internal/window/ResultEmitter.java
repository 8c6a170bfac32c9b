package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.ResultRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Consumer;

/** Turns a cell into a result. It also carries what both operators work with. */
public final class ResultEmitter {
  final KeyTable keys;
  final Aggregates aggregates;
  private final FieldSelector keyFields;
  private final Consumer<ResultRow> consumer;
  private final ResultRow row;
  private long emitted;

  public ResultEmitter(
      KeyTable keys,
      FieldSelector keyFields,
      Aggregates aggregates,
      int output,
      Consumer<ResultRow> consumer) {
    this.keys = keys;
    this.keyFields = keyFields;
    this.aggregates = aggregates;
    this.consumer = consumer;
    this.row = aggregates.newResultRow(output);
  }

  /** As {@link KeyTable#intern}. */
  int keyOf(EventBatch batch, int row) {
    return keys.intern(keyFields, batch, row);
  }

  /** As {@link KeyTable#preload(FieldSelector, EventBatch, int, int, int[])}. */
  void preloadKeys(EventBatch batch, int from, int to, int[] ids) {
    keys.preload(keyFields, batch, from, to, ids);
  }

  void emit(long start, long end, int key, Cells cells, int cell, Change change) {
    row.set(start, end, cells.count(cell), change);
    keys.copyTo(key, row.key());
    aggregates.writeResults(cells, cell, row);
    emitted++;
    consumer.accept(row);
  }

  public long emitted() {
    return emitted;
  }

  public void save(DataOutput out) throws IOException {
    out.writeLong(emitted);
  }

  public void restore(DataInput in) throws IOException {
    emitted = in.readLong();
  }
}
