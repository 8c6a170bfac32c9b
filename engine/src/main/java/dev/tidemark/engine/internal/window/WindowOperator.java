package dev.tidemark.engine.internal.window;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;

/** Keeps the open windows of all keys, and fires and closes them as {@link WindowLateness} says. */
public sealed interface WindowOperator
    permits FixedWindowOperator, PerKeyWindowOperator, SessionWindowOperator {
  /** What {@link #nextWindowEnd} returns when no window is waiting to fire. */
  long NO_WINDOW = Long.MAX_VALUE;

  /** Which of its windows a row was added to. The others were closed. */
  enum AddedTo {
    ALL,
    SOME,
    NONE
  }

  static WindowOperator of(WindowNode node, ResultEmitter results) {
    if (node.hasKeyWatermarks()) {
      return new PerKeyWindowOperator(node, results);
    }
    Windows windows = node.windows();
    WindowLateness lateness = node.lateness();
    WindowGrid grid = node.newGrid().orElse(null);
    return grid != null
        ? new FixedWindowOperator(node, grid, results)
        : new SessionWindowOperator(new SessionRule(windows.span().toMillis()), lateness, results);
  }

  /** Adds the row to each of its windows that is open, and emits any update that this causes. */
  AddedTo add(Batch batch, int row);

  /** The lowest watermark at which all windows of the row last given to {@link #add} are closed. */
  long lastDeadline();

  /** The watermark that this row met, if its key has one of its own. */
  default long lastKeyWatermark() {
    return Long.MIN_VALUE;
  }

  /** Follows each row and the watermark that it caused. Emits what the row's key has made due. */
  default void endStep() {}

  /** Below this watermark no window fires or closes, whatever rows are added on time. */
  long steadyBelow();

  /** The same while no row is added. */
  long nextDue();

  /** Rows from this time on are only in windows that end at or after {@link #steadyBelow}. */
  long onTimeFrom();

  /** Marks the rows that may miss a window although they are at or after {@link #onTimeFrom}. */
  default void prepareRuns(Batch batch, Selection rows, BitSet alone) {}

  /** Adds rows that are all at or after {@link #onTimeFrom}. */
  void addRun(Batch batch, Selection rows);

  /**
   * Lowers each row's deadline to the input watermark at which its last window closes.
   *
   * @return false if that cannot be told before the rows are added
   */
  boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow);

  /** Fires and closes windows. Results leave in order of end, then start, then key. */
  void advance(long watermark);

  /** The watermark by which the windows of that key fire. */
  long watermarkOf(int key);

  /** Shows each of the key's slices or sessions that overlaps {@code [from, to)}, in order. */
  void forEachPart(int key, long from, long to, PartVisitor visitor);

  /** The end of the next window to fire. It may cost a scan, so it is for messages only. */
  long nextWindowEnd();

  /** The memory that open windows take, without their keys. */
  long estimatedBytes();

  /**
   * Lets caches, which serve only speed and are not part of {@link #estimatedBytes}, take up to
   * that much memory. Returns how much of it they may need.
   */
  default long reserveCaches(long spareBytes) {
    return 0;
  }

  /** How many cells are stored: one for each key of each slice, or for each session. */
  long cells();

  void save(DataOutput out) throws IOException;

  /** Reads what {@link #save} wrote into a new operator. It emits nothing. */
  void restore(DataInput in) throws IOException;
}
