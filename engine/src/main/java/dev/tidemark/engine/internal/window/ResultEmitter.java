package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.Sink;

/** Turns a cell into a result for the sink. It also carries what both operators work with. */
public final class ResultEmitter {
  final KeyTable keys;
  final Aggregates aggregates;
  private final Sink sink;
  private final ResultRow row;
  private long emitted;

  public ResultEmitter(KeyTable keys, Aggregates aggregates, Sink sink) {
    this.keys = keys;
    this.aggregates = aggregates;
    this.sink = sink;
    this.row = aggregates.newResultRow();
  }

  void emit(long start, long end, int key, Cells cells, int cell, Change change) {
    row.set(start, end, cells.count(cell), change);
    keys.copyTo(key, row.key());
    aggregates.writeResults(cells, cell, row);
    emitted++;
    sink.result(row);
  }

  public long emitted() {
    return emitted;
  }
}
