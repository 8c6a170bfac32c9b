package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.ColumnIndex;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A job's aggregates, and how they share a cell: the count first, then each one's words. */
public final class Aggregates {
  private final int size;
  private final Accumulator[] accumulators;
  private final int[] countPositions;
  private final int wordsPerCell;

  public Aggregates(List<AggregateSpec> specs, ColumnIndex columns) {
    size = specs.size();
    List<Accumulator> made = new ArrayList<>();
    int[] counts = new int[size];
    int countCount = 0;
    int words = 1;
    for (int index = 0; index < size; index++) {
      AggregateSpec spec = specs.get(index);
      if (spec instanceof AggregateSpec.Exact exact) {
        made.add(
            new DecimalAccumulator(
                exact.operation(), columns.valueIndex(exact.column()), index, words));
        words += DecimalAccumulator.WORDS;
      } else if (spec instanceof AggregateSpec.Distinct distinct) {
        made.add(new DistinctAccumulator(columns.select(List.of(distinct.column())), index));
      } else if (spec instanceof AggregateSpec.Percentile of) {
        made.add(new PercentileAccumulator(of.percent(), columns.valueIndex(of.column()), index));
      } else if (spec instanceof AggregateSpec.Custom<?> custom) {
        made.add(CustomAccumulator.of(custom, index));
      } else {
        counts[countCount++] = index;
      }
    }
    accumulators = made.toArray(new Accumulator[0]);
    countPositions = Arrays.copyOf(counts, countCount);
    wordsPerCell = words;
  }

  public Cells newCells(int capacity) {
    return new Cells(wordsPerCell, size, capacity);
  }

  public ResultRow newResultRow(int output) {
    return new ResultRow(output, size);
  }

  /** Without {@link Cells#objectBytes}. */
  public int bytesPerCell() {
    return wordsPerCell * Long.BYTES;
  }

  public void add(Cells cells, int cell, EventBatch batch, int row) {
    cells.words[cells.firstWord(cell)]++;
    for (Accumulator accumulator : accumulators) {
      accumulator.add(cells, cell, batch, row);
    }
  }

  /** Leaves the cell {@code from} as it is. */
  public void merge(Cells cells, int cell, Cells fromCells, int from) {
    cells.words[cells.firstWord(cell)] += fromCells.count(from);
    for (Accumulator accumulator : accumulators) {
      accumulator.merge(cells, cell, fromCells, from);
    }
  }

  public void writeResults(Cells cells, int cell, ResultRow result) {
    for (int position : countPositions) {
      result.number(position).set(cells.count(cell), 0);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.writeResult(cells, cell, result);
    }
  }

  public void save(Cells cells, int cell, DataOutput out) throws IOException {
    out.writeLong(cells.count(cell));
    for (Accumulator accumulator : accumulators) {
      accumulator.save(cells, cell, out);
    }
  }

  /** Into a cell without events. */
  public void restore(Cells cells, int cell, DataInput in) throws IOException {
    cells.words[cells.firstWord(cell)] = in.readLong();
    for (Accumulator accumulator : accumulators) {
      accumulator.restore(cells, cell, in);
    }
  }
}
