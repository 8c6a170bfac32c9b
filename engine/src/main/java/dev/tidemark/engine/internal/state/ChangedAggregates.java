package dev.tidemark.engine.internal.state;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Aggregates} does beyond the usual for a stage with an {@link AggregateHistory}. It
 * reads cells of earlier layouts, and empties each aggregate that lacks some of its window's rows.
 *
 * <p>A cell has a mark for each aggregate that is incomplete, and a last one for all of them. It is
 * stored as the complement of its layout's number, its count, its marks and its aggregates. A cell
 * from before the first change starts with its count, which is never negative.
 */
final class ChangedAggregates {
  private final Aggregates aggregates;
  private final AggregateHistory history;
  private final boolean hasSessions;
  private final int firstResultColumn;

  /** The number of aggregates, which is also the index of the mark for all of them. */
  private final int all;

  /** By mark, as {@link AggregateHistory} describes them. */
  private final long[] bounds;

  private final long highestBound;
  private final @Nullable LayoutReader[] readers;

  ChangedAggregates(
      Aggregates aggregates, AggregateHistory history, boolean hasSessions, int firstResultColumn) {
    this.aggregates = aggregates;
    this.history = history;
    this.hasSessions = hasSessions;
    this.firstResultColumn = firstResultColumn;
    all = history.current().size();
    bounds = new long[all + 1];
    for (int index = 0; index < all; index++) {
      String name = history.current().get(index).name();
      bounds[index] = history.added().getOrDefault(name, AggregateHistory.NO_BOUND);
    }
    bounds[all] = history.wholeFrom();
    highestBound = Arrays.stream(bounds).max().orElseThrow();
    readers = new LayoutReader[history.layouts().size()];
  }

  /** Whether any aggregate in that many of the oldest layouts does. */
  boolean goesByArrival(int layouts) {
    return history.layouts().subList(0, layouts).stream()
        .flatMap(List::stream)
        .anyMatch(SavedAggregate::goesByArrival);
  }

  int layouts() {
    return readers.length;
  }

  void onRow(Cells cells, int cell, long time) {
    for (int mark = 0; hasSessions && time < highestBound && mark <= all; mark++) {
      if (time < bounds[mark]) {
        cells.markIncomplete(cell, mark);
      }
    }
  }

  void emptyIncomplete(Cells cells, int cell, Batch results, int row) {
    long time = hasSessions ? Long.MAX_VALUE : results.time(row);
    boolean lacksRows = time < bounds[all] || cells.isIncomplete(cell, all);
    for (int index = 0; index < all; index++) {
      if (lacksRows || time < bounds[index] || cells.isIncomplete(cell, index)) {
        results.vector(firstResultColumn + index).setNull(row);
      }
    }
  }

  /** Writes what comes before a cell's aggregates. */
  void saveHeader(Cells cells, int cell, DataOutput out) throws IOException {
    out.writeLong(~(layouts() - 1L));
    out.writeLong(cells.count(cell));
    for (int mark = 0; mark <= all; mark++) {
      out.writeBoolean(cells.isIncomplete(cell, mark));
    }
  }

  void restore(Cells cells, int cell, DataInput in) throws IOException {
    long first = in.readLong();
    boolean hasMarks = first < 0;
    int layout = hasMarks ? Math.toIntExact(~first) : 0;
    cells.words[cells.firstWord(cell)] = hasMarks ? in.readLong() : first;
    LayoutReader reader = readers[layout];
    if (reader == null) {
      reader = new LayoutReader(history.layouts().get(layout));
      readers[layout] = reader;
    }
    if (hasMarks) {
      reader.readMarks(cells, cell, in);
    }
    reader.readAggregates(cells, cell, in);
    if (layout < history.firstWholeLayout()) {
      cells.markIncomplete(cell, all);
    }
  }

  /** Reads the cells of one layout into those of the current one. */
  private final class LayoutReader {
    private static final int DROPPED = -1;

    /** For each saved aggregate, its index now. */
    private final int[] targets;

    private final Map<Integer, Stored.StateReader> skippers = new HashMap<>();
    private final IntArrayList missing = new IntArrayList();

    LayoutReader(List<SavedAggregate> saved) {
      List<@Nullable SavedAggregate> unmatched = new ArrayList<>(history.current());
      targets = new int[saved.size()];
      for (int i = 0; i < targets.length; i++) {
        targets[i] = unmatched.indexOf(saved.get(i));
        if (targets[i] == DROPPED) {
          skippers.put(i, saved.get(i).newSkipper());
        } else {
          unmatched.set(targets[i], null);
        }
      }
      for (int index = 0; index < all; index++) {
        SavedAggregate aggregate = unmatched.get(index);
        if (aggregate != null && !aggregate.countsRows()) {
          missing.add(index);
        }
      }
    }

    void readMarks(Cells cells, int cell, DataInput in) throws IOException {
      for (int target : targets) {
        if (in.readBoolean() && target != DROPPED) {
          cells.markIncomplete(cell, target);
        }
      }
      if (in.readBoolean()) {
        cells.markIncomplete(cell, all);
      }
    }

    void readAggregates(Cells cells, int cell, DataInput in) throws IOException {
      for (int i = 0; i < targets.length; i++) {
        if (targets[i] == DROPPED) {
          requireNonNull(skippers.get(i)).readFrom(in);
        } else {
          aggregates.restoreOne(targets[i], cells, cell, in);
        }
      }
      for (int i = 0; i < missing.size(); i++) {
        cells.markIncomplete(cell, missing.getInt(i));
      }
    }
  }
}
