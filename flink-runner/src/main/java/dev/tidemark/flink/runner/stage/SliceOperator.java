package dev.tidemark.flink.runner.stage;

import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.PartVisitor;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.RowValues;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.runtime.state.internal.InternalValueState;

/**
 * Tumbling, sliding, cumulating and calendar windows. A row is added to the one slice of time that
 * it is in, and a window is put together from its slices when it fires.
 */
final class SliceOperator extends WindowingOperator {
  private static final long serialVersionUID = 1;

  static final String SLICES = "slices";
  static final String OCCUPIED = "occupied";

  @Opened private transient WindowGrid grid;
  @Opened private transient InternalValueState<String, Long, Totals> slices;

  /** Where windows overlap, the starts of a key's slices, so that empty time costs nothing. */
  @Opened private transient ValueState<Timeline> occupied;

  private final boolean overlaps;

  SliceOperator(Routes routes, int stream, WindowNode window) {
    super(routes, stream, window);
    overlaps = WindowGrid.overlaps(window.windows());
  }

  @Override
  public void open() throws Exception {
    super.open();
    grid = window().newGrid().orElseThrow();
    slices = stateByTime(SLICES, Totals.Format.class);
    occupied = valueState(OCCUPIED, Timeline.Format.class);
  }

  @Override
  void accept(Element.Row row, Batch batch) throws IOException {
    long time = grid.clamp(row.time());
    long firstEnd = grid.firstEndAfter(time);
    long lastEnd = grid.lastEndFor(time);
    long reached = reached();
    if (lateness.isClosed(lastEnd, reached)) {
      missedWindow(row, Fate.LATE, lastEnd);
      return;
    }
    long slice = grid.sliceStart(time);
    slices.setCurrentNamespace(slice);
    Totals totals = slices.value();
    if (totals == null) {
      totals = new Totals();
      openSlice(slice, grid.firstEndAfter(Math.max(time, Math.min(reached, lastEnd))), lastEnd);
    }
    add(totals.cells(aggregates), batch);
    slices.update(totals);
    for (long end = lateness.firstOpenEnd(grid, firstEnd, reached);
        end <= Math.min(lastEnd, reached);
        end = grid.firstEndAfter(end)) {

      Cells window = assemble(slicesOf(end));
      emitResult(
          grid.startOf(end), end, row.key(), window, WindowLateness.correctionAt(window.count(0)));
    }
    if (lateness.isClosed(firstEnd, reached)) {
      missedWindow(row, Fate.PARTIAL, lastEnd);
    } else {
      counted(row);
    }
  }

  /** Without lateness, the timer that fires a slice's last window also removes the slice. */
  private void openSlice(long slice, long nextEnd, long lastEnd) throws IOException {
    countEntries(1);
    if (nextEnd <= lastEnd) {
      timers.registerEventTimeTimer(FIRE, nextEnd - 1);
    }
    if (lateness.allowedMillis() > 0) {
      timers.registerEventTimeTimer(slice, lateness.closeOf(lastEnd) - 1);
    }
    if (overlaps) {
      Timeline starts = Timeline.in(occupied);
      starts.add(new Timeline.Kept(slice, 0, RowValues.EMPTY, null));
      starts.putInto(occupied);
    }
  }

  private List<Long> slicesOf(long end) throws IOException {
    return overlaps
        ? Timeline.in(occupied).between(grid.startOf(end), end - 1).stream()
            .map(slice -> slice.get(0).time)
            .toList()
        : List.of(grid.startOf(end));
  }

  private Cells assemble(List<Long> parts) throws IOException {
    if (parts.size() == 1) {
      return cellsOf(parts.get(0));
    }
    Cells window = aggregates.newCells(1);
    for (long slice : parts) {
      aggregates.merge(window, 0, cellsOf(slice), 0);
    }
    return window;
  }

  private Cells cellsOf(long slice) throws IOException {
    slices.setCurrentNamespace(slice);
    return slices.value().cells(aggregates);
  }

  /** A window that fires sets the timer of the next, if that has a slice. */
  @Override
  void onPassed(long time, long tag, String key) throws IOException {
    if (tag != FIRE) {
      remove(tag);
      return;
    }
    long end = time + 1;
    List<Long> parts = slicesOf(end);
    gather(grid.startOf(end), end, key, assemble(parts));
    for (long slice : parts) {
      if (grid.lastEndFor(slice) > end) {
        timers.registerEventTimeTimer(FIRE, grid.firstEndAfter(end) - 1);
        return;
      }
      if (lateness.allowedMillis() == 0) {
        remove(slice);
      }
    }
  }

  @Override
  void forEachPart(long from, long to, PartVisitor visitor) throws IOException {
    if (overlaps) {
      for (List<Timeline.Kept> slice :
          Timeline.in(occupied).between(grid.sliceStart(from), to - 1)) {
        visitSlice(slice.get(0).time, visitor);
      }
    } else {
      for (long slice = grid.sliceStart(from); slice < to; slice = grid.sliceEnd(slice)) {
        visitSlice(slice, visitor);
      }
    }
  }

  private void visitSlice(long slice, PartVisitor visitor) throws IOException {
    slices.setCurrentNamespace(slice);
    Totals totals = slices.value();
    if (totals != null) {
      visitor.visit(slice, grid.sliceEnd(slice), totals.cells(aggregates), 0);
    }
  }

  private void remove(long slice) throws IOException {
    slices.setCurrentNamespace(slice);
    slices.clear();
    countEntries(-1);
    if (overlaps) {
      Timeline.removeAt(slice, occupied);
    }
  }
}
