package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Vector;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * Counts different texts, or values of a declared type, with a {@link HyperLogLog} sketch. Only an
 * empty text is missing, since {@code NA} may be Namibia.
 */
final class DistinctAccumulator implements Accumulator {
  /** Stored sketches have hashed each text as the bytes of a key. */
  private final KeyEncoder text;

  private final int column;
  private final int index;

  DistinctAccumulator(Schema input, int column, int index) {
    this.text = new KeyEncoder(input, List.of(column));
    this.column = column;
    this.index = index;
  }

  @Override
  public void add(Cells cells, int cell, Batch batch, int row) {
    text.encode(batch, row);
    boolean isMissing = text.isTyped() ? batch.vector(column).isNull(row) : text.length() == 0;
    if (!isMissing) {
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
  public void writeResult(Cells cells, int cell, Vector result, int row) {
    long estimate = cells.object(cell, index) instanceof HyperLogLog held ? held.estimate() : 0;
    long bounded = Math.min(estimate, cells.count(cell));
    if (result instanceof LongVector counts) {
      counts.set(row, bounded);
    } else {
      ((DecimalVector) result).set(row, bounded, 0);
    }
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
