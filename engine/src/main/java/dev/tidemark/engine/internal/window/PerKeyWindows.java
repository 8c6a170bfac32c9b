package dev.tidemark.engine.internal.window;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.WindowOperator.AddedTo;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.KeyWatermark;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.DataInput;
import java.io.IOException;

/**
 * The rules of windows whose keys each have a {@link KeyWatermark}, for both runners. A runner
 * keeps the {@link PerKeyState}, and for each key one timer on the stream's watermark, at or before
 * {@link PerKeyState#due}. One thread owns it.
 *
 * <p>A window has fired if and only if its key's watermark has reached its end. For that to hold,
 * {@link #fireByOwnWatermark} must follow each row before the next is added.
 */
public abstract sealed class PerKeyWindows permits PerKeyFixedWindows, PerKeySessions {
  /** Takes a result. The cell is valid only during the call. */
  public interface Results {
    void emit(long start, long end, int key, Cells cells, int cell, Change change);
  }

  final KeyWatermark keyWatermark;
  final WindowLateness lateness;
  final Aggregates aggregates;
  final Results results;

  PerKeyWindows(WindowNode node, Aggregates aggregates, Results results) {
    this.aggregates = aggregates;
    this.results = results;
    lateness = node.lateness();
    long delayMillis = requireNonNull(node.firing().perKey()).toMillis();
    keyWatermark = new KeyWatermark(delayMillis, lateness, node.clock());
  }

  public static PerKeyWindows of(WindowNode node, Aggregates aggregates, Results results) {
    WindowGrid grid = node.newGrid().orElse(null);
    return grid != null
        ? new PerKeyFixedWindows(node, grid, aggregates, results)
        : new PerKeySessions(node, aggregates, results);
  }

  /**
   * Adds the row to each of its windows that is open, emits any correction that this causes, and
   * then raises the key's own watermark.
   *
   * @param watermark the key's, from {@link PerKeyState#watermarkOf}
   */
  public final AddedTo add(PerKeyState state, int key, Batch batch, int row, long watermark) {
    long time = clamp(batch.time(row));
    AddedTo addedTo = addToWindows(state, key, time, batch, row, watermark);
    if (addedTo != AddedTo.NONE) {
      state.setOwnWatermark(key, Math.max(state.ownWatermark(key), keyWatermark.after(time)));
    }
    return addedTo;
  }

  /**
   * Takes over a slice or session that was kept under the stream's watermark alone. The key's own
   * watermark begins with its next row.
   *
   * @param aggregated what {@link Aggregates#save} wrote of it
   */
  public final void takeOver(
      PerKeyState state, int key, long start, long end, DataInput aggregated, long streamWatermark)
      throws IOException {
    Intervals intervals = state.intervals;
    int interval = intervals.open(key, start, end);
    aggregates.restore(intervals.cells, interval, aggregated);
    state.limitDue(key, lateness.closeOf(lastEndOf(intervals, interval)));
    state.limitDue(key, nextEnd(intervals, key, streamWatermark));
  }

  /** Fires and closes what the key's own watermark has reached. */
  public final void fireByOwnWatermark(PerKeyState state, int key) {
    while (state.isDueByOwnWatermark(key)) {
      fireNext(state, key);
    }
  }

  /** Fires and closes what is due at {@link PerKeyState#due}, and moves that on. */
  public final void fireNext(PerKeyState state, int key) {
    Intervals intervals = state.intervals;
    long now = state.due(key);
    fireWindowEndingAt(now, intervals, key);
    for (int first = intervals.first(key); first != Intervals.NONE; first = intervals.first(key)) {
      long closes = lateness.closeOf(lastEndOf(intervals, first));
      if (closes > now) {
        state.setDue(key, Math.min(closes, nextEnd(intervals, key, now)));
        return;
      }
      intervals.close(first);
    }
    state.forget(key);
  }

  /** The end of the last window of the row that was last given to {@link #add}. */
  public abstract long lastRowsEnd();

  /** The time by which a row is placed. */
  abstract long clamp(long time);

  /** Also brings {@link PerKeyState#due} forward for a slice or a session that is new. */
  abstract AddedTo addToWindows(
      PerKeyState state, int key, long time, Batch batch, int row, long watermark);

  /** Does nothing if the key has no such window. */
  abstract void fireWindowEndingAt(long end, Intervals intervals, int key);

  /** The end of the last window that needs the slice or session. */
  abstract long lastEndOf(Intervals intervals, int interval);

  /** The key's first window end above that watermark, or {@link WindowOperator#NO_WINDOW}. */
  abstract long nextEnd(Intervals intervals, int key, long watermark);

  /** The lowest end that a window can have which takes a row with that time. */
  abstract long firstEndFor(long time);

  /** As {@link WindowOperator#onTimeFrom}, as far as the stream's watermark decides it. */
  abstract long onTimeFrom(long streamWatermark);
}
