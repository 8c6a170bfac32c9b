package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;

/**
 * Counts different texts with a HyperLogLog sketch: all but exact up to a few hundred, and beyond
 * that with a standard error of 1.6%, in at most 4 KiB. The estimate that it uses depends only on
 * the set of texts, not on their order or on how the sketches were merged.
 */
final class DistinctAccumulator implements Accumulator {
  private static final int LOG_BUCKETS = 12;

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
      sketch(cells, cell).update(ByteBuffer.wrap(text.array(), text.start(), text.length()));
    }
  }

  private Union sketch(Cells cells, int cell) {
    if (cells.object(cell, index) instanceof Union held) {
      return held;
    }
    Union made = new Union(LOG_BUCKETS);
    cells.setObject(cell, index, made);
    return made;
  }

  @Override
  public void merge(Cells cells, int cell, Cells fromCells, int from) {
    if (fromCells.object(from, index) instanceof Union other) {
      sketch(cells, cell).update(other.getResult(TgtHllType.HLL_8));
    }
  }

  @Override
  public void writeResult(Cells cells, int cell, ResultRow result) {
    long estimate =
        cells.object(cell, index) instanceof Union held
            ? Math.round(held.getCompositeEstimate())
            : 0;
    result.number(index).set(Math.min(estimate, cells.count(cell)), 0);
  }

  @Override
  public void save(Cells cells, int cell, DataOutput out) throws IOException {
    Stored.writeBytes(
        cells.object(cell, index) instanceof Union held
            ? held.getResult(TgtHllType.HLL_8).toCompactByteArray()
            : new byte[0],
        out);
  }

  @Override
  public void restore(Cells cells, int cell, DataInput in) throws IOException {
    byte[] stored = Stored.readBytes(in);
    if (stored.length > 0) {
      sketch(cells, cell).update(HllSketch.heapify(stored));
    }
  }
}
