package dev.tidemark.flink.runner.stage;

import dev.tidemark.engine.internal.stage.Fate;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.WindowGrid;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.EventBatch;
import java.io.IOException;
import org.apache.flink.runtime.state.internal.InternalValueState;

/**
 * Tumbling, sliding and calendar windows. A row is added to the one slice of time that it is in,
 * and a window is put together from its slices when it fires.
 */
final class SliceOperator extends WindowingOperator {
  private static final long serialVersionUID = 1;

  @Opened private transient WindowGrid grid;
  @Opened private transient InternalValueState<String, Long, Totals> slices;

  SliceOperator(Routes routes, int stream) {
    super(routes, stream);
  }

  @Override
  public void open() throws Exception {
    super.open();
    grid = WindowGrid.of(spec.windows()).orElseThrow();
    slices = stateByTime("slices", Totals.Format.class);
  }

  @Override
  void accept(Element.Row row, EventBatch batch) throws IOException {
    long time = grid.clamp(row.time());
    long firstEnd = grid.firstEndAfter(time);
    long lastEnd = grid.lastEndFor(time);
    long reached = reached();
    if (closeOf(lastEnd) <= reached) {
      missedWindow(row, Fate.LATE, lastEnd, batch);
      return;
    }
    long slice = grid.sliceStart(time);
    slices.setCurrentNamespace(slice);
    Totals totals = slices.value();
    if (totals == null) {
      totals = new Totals();
      setTimers(slice, Math.max(time, reached), lastEnd);
      countEntries(1);
    }
    aggregates.add(totals.cells(aggregates), 0, batch, 0);
    slices.update(totals);
    for (long end = firstEnd; end <= Math.min(lastEnd, reached); end = grid.firstEndAfter(end)) {
      if (closeOf(end) > reached) {
        Cells window = assemble(end);
        emitResult(
            grid.startOf(end),
            end,
            row.key(),
            window,
            window.count(0) == 1 ? Change.INSERT : Change.UPDATE);
      }
    }
    if (closeOf(firstEnd) <= reached) {
      missedWindow(row, Fate.PARTIAL, lastEnd, batch);
    } else {
      counted(row);
    }
  }

  /** Without lateness, the timer that fires a slice's last window also removes the slice. */
  private void setTimers(long slice, long after, long lastEnd) {
    for (long end = grid.firstEndAfter(after); end <= lastEnd; end = grid.firstEndAfter(end)) {
      timers.registerEventTimeTimer(FIRE, end - 1);
    }
    if (lateness > 0) {
      timers.registerEventTimeTimer(slice, closeOf(lastEnd) - 1);
    }
  }

  private Cells assemble(long end) throws IOException {
    Cells window = aggregates.newCells(1);
    for (long slice = grid.startOf(end); slice < end; slice = grid.sliceEnd(slice)) {
      slices.setCurrentNamespace(slice);
      Totals totals = slices.value();
      if (totals != null) {
        if (grid.sliceEnd(slice) == end && slice == grid.startOf(end)) {
          return totals.cells(aggregates);
        }
        aggregates.merge(window, 0, totals.cells(aggregates), 0);
      }
    }
    return window;
  }

  @Override
  void onPassed(long time, long tag, String key) throws IOException {
    if (tag != FIRE) {
      remove(tag);
      return;
    }
    long end = time + 1;
    gather(grid.startOf(end), end, key, assemble(end));
    if (lateness == 0) {
      for (long slice = grid.startOf(end);
          grid.lastEndFor(slice) == end;
          slice = grid.sliceEnd(slice)) {
        remove(slice);
      }
    }
  }

  private void remove(long slice) throws IOException {
    slices.setCurrentNamespace(slice);
    if (slices.value() != null) {
      slices.clear();
      countEntries(-1);
    }
  }
}
