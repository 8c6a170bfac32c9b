package dev.tidemark.engine.internal.window;

import static dev.tidemark.engine.internal.window.WindowOperator.NO_WINDOW;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.WindowOperator.AddedTo;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;

/**
 * Tumbling, sliding, cumulating and calendar windows by each key's watermark. A row updates one
 * slice of its key, and a window is merged from the key's slices when it fires.
 */
final class PerKeyFixedWindows extends PerKeyWindows {
  private final WindowGrid grid;
  private final Cells merged;
  private final PartVisitor mergeSlice;
  private long lastTime;

  PerKeyFixedWindows(WindowNode node, WindowGrid grid, Aggregates aggregates, Results results) {
    super(node, aggregates, results);
    this.grid = grid;
    Cells window = aggregates.newCells(1);
    merged = window;
    mergeSlice = (start, end, cells, cell) -> aggregates.merge(window, 0, cells, cell);
  }

  @Override
  AddedTo addToWindows(
      PerKeyState state, int key, long time, Batch batch, int row, long watermark) {
    lastTime = time;
    boolean isBehind = time < watermark;
    if (isBehind && lateness.isClosed(grid.lastEndFor(time), watermark)) {
      return AddedTo.NONE;
    }
    Intervals slices = state.intervals;
    int slice = slices.lastStartingBy(key, time);
    if (slice == Intervals.NONE || time >= slices.end(slice)) {
      slice = slices.open(key, grid.sliceStart(time), grid.sliceEnd(time));
      state.limitDue(key, dueOfNewSlice(time, watermark));
    }
    aggregates.add(slices.cells, slice, batch, row);
    return isBehind ? correctFiredWindows(slices, key, time, watermark) : AddedTo.ALL;
  }

  private long dueOfNewSlice(long time, long watermark) {
    long lastEnd = grid.lastEndFor(time);
    return WindowLateness.hasFired(lastEnd, watermark)
        ? lateness.closeOf(lastEnd)
        : grid.firstEndAfter(Math.max(time, watermark));
  }

  private AddedTo correctFiredWindows(Intervals slices, int key, long time, long watermark) {
    long firstEnd = grid.firstEndAfter(time);
    long lastFired = Math.min(grid.lastEndFor(time), watermark);
    for (long end = lateness.firstOpenEnd(grid, firstEnd, watermark);
        end <= lastFired;
        end = grid.firstEndAfter(end)) {
      emit(slices, key, end, true);
    }
    return lateness.isClosed(firstEnd, watermark) ? AddedTo.SOME : AddedTo.ALL;
  }

  @Override
  void fireWindowEndingAt(long end, Intervals slices, int key) {
    if (end != NO_WINDOW && nextEnd(slices, key, end - 1) == end) {
      emit(slices, key, end, false);
    }
  }

  /** For a window that has a slice of the key. */
  private void emit(Intervals slices, int key, long end, boolean isCorrection) {
    long start = grid.startOf(end);
    Cells cells = slices.cells;
    int cell = slices.firstEndingAfter(key, start);
    if (cell != slices.lastStartingBy(key, end - 1)) {
      merged.clear(0);
      slices.forEachOverlapping(key, start, end, mergeSlice);
      cells = merged;
      cell = 0;
    }
    Change change = isCorrection ? WindowLateness.correctionAt(cells.count(cell)) : Change.INSERT;
    results.emit(start, end, key, cells, cell, change);
  }

  @Override
  long nextEnd(Intervals slices, int key, long watermark) {
    if (watermark >= lastEndOf(slices, slices.lastStartingBy(key, Long.MAX_VALUE))) {
      return NO_WINDOW;
    }
    long following = grid.firstEndAfter(Math.max(watermark, slices.start(slices.first(key))));
    int slice = slices.firstEndingAfter(key, grid.startOf(following));
    return slices.start(slice) < following ? following : grid.firstEndAfter(slices.start(slice));
  }

  @Override
  long lastEndOf(Intervals slices, int slice) {
    return grid.lastEndFor(slices.start(slice));
  }

  @Override
  public long lastRowsEnd() {
    return grid.lastEndFor(lastTime);
  }

  @Override
  long clamp(long time) {
    return grid.clamp(time);
  }

  @Override
  long firstEndFor(long time) {
    return grid.firstEndAfter(grid.clamp(time));
  }

  @Override
  long onTimeFrom(long streamWatermark) {
    return grid.sliceStart(grid.clamp(streamWatermark));
  }
}
