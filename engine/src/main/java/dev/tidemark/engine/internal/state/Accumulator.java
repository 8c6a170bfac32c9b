package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.ResultRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The logic of one aggregate, over its own part of each cell. It holds no state itself. */
interface Accumulator {
  void add(Cells cells, int cell, EventBatch batch, int row);

  /** Leaves the cell {@code from} as it is. */
  void merge(Cells cells, int cell, Cells fromCells, int from);

  void writeResult(Cells cells, int cell, ResultRow result);

  void save(Cells cells, int cell, DataOutput out) throws IOException;

  /** Into a cell without events. */
  void restore(Cells cells, int cell, DataInput in) throws IOException;
}
