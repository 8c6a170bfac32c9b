package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Counts different texts with a {@link HyperLogLog} sketch. */
final class DistinctAccumulator implements Accumulator {
  private final FieldSelector text;
  private final int index;

  DistinctAccumulator(FieldSelector text, int index) {
    this.text = text;
    this.index = index;
  }

  @Override
  public void add(Cells cells, int cell, EventBatch batch, int row) {
    text.select(batch, row);
    if (!Texts.isMissing(text.array(), text.start(), text.length())) {
      HyperLogLog sketch = sketch(cells, cell);
      long before = sketch.estimatedBytes();
      sketch.add(text.array(), text.start(), text.length());
      cells.countGrowth(sketch.estimatedBytes() - before);
    }
  }

  private HyperLogLog sketch(Cells cells, int cell) {
    if (cells.object(cell, index) instanceof HyperLogLog held) {
      return held;
    }
    HyperLogLog made = new HyperLogLog();
    cells.setObject(cell, index, made);
    return made;
  }

  @Override
  public void merge(Cells cells, int cell, Cells fromCells, int from) {
    if (fromCells.object(from, index) instanceof HyperLogLog other) {
      HyperLogLog sketch = sketch(cells, cell);
      long before = sketch.estimatedBytes();
      sketch.addAll(other);
      cells.countGrowth(sketch.estimatedBytes() - before);
    }
  }

  @Override
  public void writeResult(Cells cells, int cell, ResultRow result) {
    long estimate = cells.object(cell, index) instanceof HyperLogLog held ? held.estimate() : 0;
    result.number(index).set(Math.min(estimate, cells.count(cell)), 0);
  }

  @Override
  public void save(Cells cells, int cell, DataOutput out) throws IOException {
    Stored.writeBytes(
        cells.object(cell, index) instanceof HyperLogLog held ? held.toBytes() : new byte[0], out);
  }

  @Override
  public void restore(Cells cells, int cell, DataInput in) throws IOException {
    byte[] stored = Stored.readBytes(in);
    if (stored.length > 0) {
      cells.setObject(cell, index, HyperLogLog.of(stored));
    }
  }
}
