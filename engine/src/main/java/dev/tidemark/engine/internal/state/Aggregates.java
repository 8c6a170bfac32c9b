package dev.tidemark.engine.internal.state;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.WindowNode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's aggregates, and how they share a cell: the count first, then each one's words. */
public final class Aggregates {
  private final int size;
  private final Accumulator[] accumulators;

  /** For each accumulator, its column in the results. */
  private final int[] resultColumns;

  private final int[] countColumns;
  private final int wordsPerCell;
  private final ArrivalOrder arrivals = new ArrivalOrder();
  private final int firstResultColumn;
  private boolean hasSessions;

  /** Null unless the job has changed since its first row in a way that concerns these. */
  private @Nullable ChangedAggregates changed;

  private int layoutsInUse;

  public Aggregates(WindowNode window) {
    this(window.aggregates(), window.input().schema(), window.firstAggregateColumn());
    hasSessions = window.windows() instanceof Windows.Session;
  }

  /**
   * @param input the schema of the rows that are added
   * @param firstResultColumn where the batches of results have the first aggregate
   */
  public Aggregates(List<AggregateCall> calls, Schema input, int firstResultColumn) {
    size = calls.size();
    this.firstResultColumn = firstResultColumn;
    List<Accumulator> made = new ArrayList<>();
    IntArrayList accumulated = new IntArrayList();
    IntArrayList counts = new IntArrayList();
    int words = 1;
    for (int index = 0; index < size; index++) {
      AggregateSpec spec = calls.get(index).spec();
      int column = calls.get(index).column();
      if (spec instanceof AggregateSpec.Typed typed) {
        made.add(new TypedAccumulators(typed, input, column, index, words, arrivals).make());
      } else if (spec instanceof AggregateSpec.Exact exact) {
        made.add(new DecimalAccumulator(exact.operation(), column, index, words));
      } else if (spec instanceof AggregateSpec.Distinct) {
        made.add(new DistinctAccumulator(input, column, index));
      } else if (spec instanceof AggregateSpec.Percentile of) {
        made.add(new PercentileAccumulator(of.percent(), column, index));
      } else if (spec instanceof AggregateSpec.Custom<?> custom) {
        made.add(CustomAccumulator.of(custom, column, index));
      }
      if (spec instanceof AggregateSpec.Count) {
        counts.add(firstResultColumn + index);
      } else {
        accumulated.add(firstResultColumn + index);
        words += made.get(made.size() - 1).words();
      }
    }
    accumulators = made.toArray(new Accumulator[0]);
    resultColumns = accumulated.toIntArray();
    countColumns = counts.toIntArray();
    wordsPerCell = words;
  }

  /** Takes up the history of a window stage. Call it before any cell is restored or added to. */
  public void continueFrom(AggregateHistory history) {
    changed = new ChangedAggregates(this, history, hasSessions, firstResultColumn);
    layoutsInUse = changed.layouts();
  }

  /**
   * Until the next {@link #continueFrom}, {@link #goesByArrival} answers for a checkpoint that was
   * taken when the history had only that many layouts.
   */
  public void expectLayouts(int count) {
    layoutsInUse = count;
  }

  /** The number that the next row gets, for the aggregates that go by order of arrival. */
  public long nextArrival() {
    return arrivals.next();
  }

  /** The number must be above those of all rows in the cells that the next rows will meet. */
  public void setNextArrival(long arrival) {
    arrivals.setNext(arrival);
  }

  /** Whether {@link #nextArrival} must be saved with the cells. */
  public boolean goesByArrival() {
    return changed != null
        ? changed.goesByArrival(layoutsInUse)
        : Arrays.stream(accumulators).anyMatch(Accumulator::goesByArrival);
  }

  public Cells newCells(int capacity) {
    return new Cells(wordsPerCell, size, capacity);
  }

  /** The size of a cell's words, without {@link Cells#objectBytes}. */
  public int bytesPerCell() {
    return wordsPerCell * Long.BYTES;
  }

  public void add(Cells cells, int cell, Batch batch, int row) {
    arrivals.number(row, row);
    cells.words[cells.firstWord(cell)]++;
    for (Accumulator accumulator : accumulators) {
      accumulator.add(cells, cell, batch, row);
    }
    if (changed != null) {
      changed.onRow(cells, cell, batch.time(row));
    }
  }

  /** Says that those rows have arrived. {@link #addAll} may then take them in any order. */
  public void startRun(Selection rows) {
    arrivals.number(rows.row(0), rows.row(rows.size() - 1));
  }

  /** Adds each selected row to its cell. They are rows of the last {@link #startRun}. */
  public void addAll(Cells cells, int[] cellsByRow, Batch batch, Selection rows) {
    long[] words = cells.words;
    for (int i = 0; i < rows.size(); i++) {
      words[cellsByRow[rows.row(i)] * wordsPerCell]++;
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.addAll(cells, cellsByRow, batch, rows);
    }
    for (int i = 0; changed != null && i < rows.size(); i++) {
      changed.onRow(cells, cellsByRow[rows.row(i)], batch.time(rows.row(i)));
    }
  }

  /** Merges the cell {@code from}, which stays as it is, into {@code cell}. */
  public void merge(Cells cells, int cell, Cells fromCells, int from) {
    cells.words[cells.firstWord(cell)] += fromCells.count(from);
    for (Accumulator accumulator : accumulators) {
      accumulator.merge(cells, cell, fromCells, from);
    }
    if (changed != null) {
      cells.mergeMarks(cell, fromCells, from);
    }
  }

  /** Whether all results stay the same however the merges that lead to them are grouped. */
  public boolean isAssociative() {
    return Arrays.stream(accumulators).allMatch(Accumulator::isAssociative);
  }

  /** Sets the aggregates of that row of the window's results. */
  public void writeResults(Cells cells, int cell, Batch results, int row) {
    for (int column : countColumns) {
      results.decimals(column).set(row, cells.count(cell), 0);
    }
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i].writeResult(cells, cell, results.vector(resultColumns[i]), row);
    }
    if (changed != null) {
      changed.emptyIncomplete(cells, cell, results, row);
    }
  }

  /** The same for a range of the listed cells, and the rows from {@code firstRow} on. */
  public void writeAllResults(
      Cells cells, int[] listed, int from, int to, Batch results, int firstRow) {
    for (int column : countColumns) {
      DecimalVector counts = results.decimals(column);
      for (int at = from; at < to; at++) {
        counts.set(firstRow + at - from, cells.count(listed[at]), 0);
      }
    }
    for (int i = 0; i < accumulators.length; i++) {
      Vector column = results.vector(resultColumns[i]);
      for (int at = from; at < to; at++) {
        accumulators[i].writeResult(cells, listed[at], column, firstRow + at - from);
      }
    }
    for (int at = from; changed != null && at < to; at++) {
      changed.emptyIncomplete(cells, listed[at], results, firstRow + at - from);
    }
  }

  public void save(Cells cells, int cell, DataOutput out) throws IOException {
    if (changed == null) {
      out.writeLong(cells.count(cell));
    } else {
      changed.saveHeader(cells, cell, out);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.save(cells, cell, out);
    }
  }

  /** Reads what {@link #save} wrote into an empty cell. */
  public void restore(Cells cells, int cell, DataInput in) throws IOException {
    if (changed != null) {
      changed.restore(cells, cell, in);
      return;
    }
    cells.words[cells.firstWord(cell)] = in.readLong();
    for (Accumulator accumulator : accumulators) {
      accumulator.restore(cells, cell, in);
    }
  }

  /** Reads the state of the aggregate at that index, which a count does not have. */
  void restoreOne(int index, Cells cells, int cell, DataInput in) throws IOException {
    int accumulator = Arrays.binarySearch(resultColumns, firstResultColumn + index);
    if (accumulator >= 0) {
      accumulators[accumulator].restore(cells, cell, in);
    }
  }
}
