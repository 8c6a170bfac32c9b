package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.AggregateSpec;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.ResultRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A job's aggregates, and how they share a cell: the count first, then each one's words. */
public final class Aggregates {
  private final int size;
  private final Accumulator[] accumulators;
  private final int[] countPositions;
  private final int wordsPerCell;

  public Aggregates(Job job) {
    size = job.aggregates().size();
    List<Accumulator> made = new ArrayList<>();
    int[] counts = new int[size];
    int countCount = 0;
    int words = 1;
    for (int index = 0; index < size; index++) {
      AggregateSpec spec = job.aggregates().get(index);
      if (spec instanceof AggregateSpec.OfColumn ofColumn) {
        int column = job.valueColumns().indexOf(ofColumn.column());
        made.add(new DecimalAccumulator(ofColumn.operation(), column, index, words));
        words += DecimalAccumulator.WORDS;
      } else if (spec instanceof AggregateSpec.Custom custom) {
        made.add(new CustomAccumulator<>(custom.aggregator(), index));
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

  public ResultRow newResultRow() {
    return new ResultRow(size);
  }

  /** Without what custom aggregates and very large numbers refer to. */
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
}
