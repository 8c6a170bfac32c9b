package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.NeededRows;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns cells into result rows, and hands them on a batch at a time. It also holds the key table
 * and the aggregates that the window operators use.
 */
public final class ResultEmitter {
  private static final int MOST_ROWS_HELD = 256;
  private static final int MOST_KEY_BYTES_HELD = 1 << 16;

  final KeyTable keys;
  final Aggregates aggregates;
  private final KeyEncoder keyColumns;
  private final WindowResults results;
  private final Consumer<Batch> consumer;
  private final Bytes key = new Bytes();
  private final int[] keyIds = new int[MOST_ROWS_HELD];

  /** A user's aggregator may return its accumulator, which the next merge would change. */
  private final int mostRowsHeld;

  /** Null if the window gives no early results. */
  @Nullable EarlyResults early;

  private int keyBytesHeld;
  private long emitted;
  private NeededRows needed = NeededRows.ALL;
  private boolean countsFilteredRows;
  private long filteredRows;

  public ResultEmitter(WindowNode window, KeyTable keys, Consumer<Batch> consumer) {
    this.keys = keys;
    this.consumer = consumer;
    keyColumns = new KeyEncoder(window.input().schema(), window.key());
    aggregates = new Aggregates(window);
    results = new WindowResults(window);
    mostRowsHeld = window.schema().indexesOf(Type.OBJECT).isEmpty() ? MOST_ROWS_HELD : 1;
  }

  /** From now on it skips other windows, and if asked counts the rows of skipped sessions. */
  public void limitTo(NeededRows windows, boolean countsRows) {
    needed = windows;
    countsFilteredRows = countsRows;
  }

  boolean isInRange(long start, long end) {
    return needed.hasWindow(start, end);
  }

  public long filteredRows() {
    return filteredRows;
  }

  /** As {@link KeyTable#intern}. */
  int keyOf(Batch batch, int row) {
    return keys.intern(keyColumns, batch, row);
  }

  /** As {@link KeyTable#internAll}. */
  void keysOf(Batch batch, Selection rows, int[] idsByRow) {
    keys.internAll(keyColumns, batch, rows, idsByRow);
  }

  void emit(long start, long end, int keyId, Cells cells, int cell, Change change) {
    if (!isInRange(start, end)) {
      filteredRows += countsFilteredRows ? cells.count(cell) : 0;
      return;
    }
    if (early == null) {
      write(start, end, keyId, cells, cell, change);
    } else {
      Change afterEarly = early.beforeFinal(keyId, start, end, change);
      switchTo(false);
      write(start, end, keyId, cells, cell, afterEarly);
    }
  }

  void emitEarly(int keyId, EarlyRule.Row row) {
    switchTo(true);
    write(row.start(), row.end(), keyId, row.cells(), row.cell(), row.change());
  }

  private void switchTo(boolean isEarly) {
    if (results.batch().isEarly() != isEarly) {
      flush();
      results.batch().setEarly(isEarly);
    }
  }

  private void write(long start, long end, int keyId, Cells cells, int cell, Change change) {
    int row = addRow(start, end, keyId, change);
    aggregates.writeResults(cells, cell, results.batch(), row);
    emitted++;
    flushIfFull();
  }

  /** Emits all keys of a window that fires, in their order, and a column at a time. */
  void emitWindow(long start, long end, KeyedCells window) {
    if (!isInRange(start, end)) {
      return;
    }
    int[] order = window.inOrderOfKeys(keys);
    if (early != null) {
      for (int cell : order) {
        emit(start, end, window.key(cell), window.cells, cell, Change.INSERT);
      }
      return;
    }
    for (int from = 0; from < order.length; ) {
      int firstRow = results.batch().size();
      int most = Math.min(order.length - from, mostRowsHeld - firstRow);
      int to = from + addKeys(start, end, window, order, from, most);
      aggregates.writeAllResults(window.cells, order, from, to, results.batch(), firstRow);
      emitted += to - from;
      from = to;
      flushIfFull();
    }
  }

  /** Adds rows with their bounds and keys, and returns how many there was room for. */
  private int addKeys(long start, long end, KeyedCells window, int[] order, int from, int most) {
    for (int i = 0; i < most; i++) {
      keyIds[i] = window.key(order[from + i]);
    }
    keys.preload(keyIds, most);
    int added = 0;
    while (added < most && keyBytesHeld < MOST_KEY_BYTES_HELD) {
      addRow(start, end, keyIds[added++], Change.INSERT);
    }
    return added;
  }

  private int addRow(long start, long end, int keyId, Change change) {
    keys.copyTo(keyId, key);
    keyBytesHeld += key.length();
    return results.add(start, end, key.array(), key.length(), change);
  }

  private void flushIfFull() {
    if (results.batch().size() >= mostRowsHeld || keyBytesHeld >= MOST_KEY_BYTES_HELD) {
      flush();
    }
  }

  /** Hands on the results that are held. */
  public void flush() {
    if (results.batch().size() > 0) {
      consumer.accept(results.batch());
      results.batch().clear();
      keyBytesHeld = 0;
    }
  }

  public long emitted() {
    return emitted;
  }

  public Aggregates aggregates() {
    return aggregates;
  }

  public void save(DataOutput out) throws IOException {
    out.writeLong(emitted);
    if (countsFilteredRows) {
      out.writeLong(filteredRows);
    }
    if (aggregates.goesByArrival()) {
      out.writeLong(aggregates.nextArrival());
    }
  }

  public void restore(DataInput in) throws IOException {
    emitted = in.readLong();
    if (countsFilteredRows) {
      filteredRows = in.readLong();
    }
    if (aggregates.goesByArrival()) {
      aggregates.setNextArrival(in.readLong());
    }
  }
}
