package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link PerKeyWindows} in the engine. A row touches only its own key, and a rise of the
 * stream's watermark only the keys at the top of a heap. A key that fires its own windows does not
 * move in the heap until the stream's watermark reaches it there, so a busy key costs no heap work.
 *
 * <p>What a row makes due for its key waits for {@link #endStep}. The same row may raise the
 * stream's watermark, and all these results leave together, in order of end and then key.
 */
public final class PerKeyWindowOperator implements WindowOperator {
  private static final int NO_KEY = -1;

  /** The state of fewer keys stays in the cache by itself. */
  private static final int LEAST_KEYS_TO_PRELOAD = 20_000;

  private final ResultEmitter results;
  private final KeyTable keys;
  private final PerKeyWindows windows;
  private final PerKeyState state;
  private final @Nullable WindowGrid grid;

  /** Each key that has windows, at or before its due time. */
  private final DeadlineHeap timers = new DeadlineHeap();

  private final IntArrayList dueKeys = new IntArrayList();
  private final int[] nextKeys = new int[64];
  private int[] keysByRow = {};
  private long[] watermarksByRow = {};
  private long watermark = Long.MIN_VALUE;
  private long highestOwnWatermark = Long.MIN_VALUE;
  private long lastWatermark;

  /** Takes what is read only to bring it into the cache, so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long preloaded;

  /** The last row's key, if its own watermark has made something due. */
  private int waitingKey = NO_KEY;

  PerKeyWindowOperator(WindowNode node, ResultEmitter results) {
    this.results = results;
    keys = results.keys;
    windows = PerKeyWindows.of(node, results.aggregates, results::emit);
    state = new PerKeyState(results.aggregates);
    grid = node.newGrid().orElse(null);
  }

  @Override
  public AddedTo add(Batch batch, int row) {
    return add(results.keyOf(batch, row), batch, row);
  }

  private AddedTo add(int key, Batch batch, int row) {
    endStep();
    lastWatermark = watermarkOf(key);
    boolean isNew = !state.hasWindows(key);
    if (isNew) {
      keys.retain(key);
    }
    long dueBefore = state.due(key);
    AddedTo addedTo = windows.add(state, key, batch, row, lastWatermark);
    if (isNew || state.due(key) != dueBefore) {
      setTimerOrRelease(key);
    }
    highestOwnWatermark = Math.max(highestOwnWatermark, state.ownWatermark(key));
    waitingKey = state.isDueByOwnWatermark(key) ? key : NO_KEY;
    return addedTo;
  }

  private void setTimerOrRelease(int key) {
    if (state.hasWindows(key)) {
      timers.set(key, state.due(key));
    } else {
      keys.release(key);
    }
  }

  @Override
  public void endStep() {
    if (waitingKey != NO_KEY) {
      windows.fireByOwnWatermark(state, waitingKey);
      waitingKey = NO_KEY;
    }
  }

  @Override
  public long lastDeadline() {
    return windows.lateness.closeOf(windows.lastRowsEnd());
  }

  @Override
  public long lastKeyWatermark() {
    return lastWatermark;
  }

  @Override
  public long steadyBelow() {
    return Math.min(timers.lowest(), windows.firstEndFor(onTimeFrom()));
  }

  @Override
  public long nextDue() {
    return timers.lowest();
  }

  @Override
  public long onTimeFrom() {
    return windows.onTimeFrom(watermark);
  }

  /**
   * Finds the rows that their keys' own watermarks may turn down, by raising those as the rows
   * would, and then putting them back.
   */
  @Override
  public void prepareRuns(Batch batch, Selection rows, BitSet alone) {
    long highest = Math.max(highestOwnWatermark, proposedBy(batch.highestTime(rows)));
    if (!mayMissWindow(batch.lowestTime(rows), highest)) {
      return;
    }
    findKeys(batch, rows);
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      int key = keysByRow[row];
      long own = state.ownWatermark(key);
      watermarksByRow[row] = own;
      keys.retain(key);
      if (mayMissWindow(batch.time(row), own)) {
        alone.set(row);
      }
      state.setOwnWatermark(key, Math.max(own, proposedBy(batch.time(row))));
    }
    for (int i = rows.size() - 1; i >= 0; i--) {
      int row = rows.row(i);
      state.setOwnWatermark(keysByRow[row], watermarksByRow[row]);
      keys.release(keysByRow[row]);
    }
  }

  private long proposedBy(long time) {
    return windows.keyWatermark.after(windows.clamp(time));
  }

  private boolean mayMissWindow(long time, long ownWatermark) {
    return time < ownWatermark
        && windows.lateness.isClosed(windows.firstEndFor(time), ownWatermark);
  }

  private void findKeys(Batch batch, Selection rows) {
    if (keysByRow.length < batch.size()) {
      keysByRow = new int[batch.capacity()];
      watermarksByRow = new long[batch.capacity()];
    }
    results.keysOf(batch, rows, keysByRow);
    for (int i = 0; i < rows.size(); i++) {
      state.makeRoomFor(keysByRow[rows.row(i)]);
    }
  }

  /** Unlike the stream's watermark, the keys' own fire windows between the rows of a run. */
  @Override
  public void addRun(Batch batch, Selection rows) {
    findKeys(batch, rows);
    for (int from = 0; from < rows.size(); from += nextKeys.length) {
      int count = Math.min(nextKeys.length, rows.size() - from);
      for (int i = 0; i < count; i++) {
        nextKeys[i] = keysByRow[rows.row(from + i)];
      }
      preloadNextKeys(count);
      for (int i = 0; i < count; i++) {
        add(nextKeys[i], batch, rows.row(from + i));
      }
    }
  }

  private void preloadNextKeys(int count) {
    if (keys.size() >= LEAST_KEYS_TO_PRELOAD) {
      state.preload(nextKeys, count);
      preloaded += timers.preload(nextKeys, count);
      keys.preload(nextKeys, count);
      keys.preloadReferences(nextKeys, count);
    }
  }

  @Override
  public boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    for (int i = 0; grid != null && i < rows.size(); i++) {
      int row = rows.row(i);
      long deadline = windows.lateness.deadlineOf(grid.lastEndFor(grid.clamp(batch.time(row))));
      deadlinesByRow[row] = Math.min(deadlinesByRow[row], deadline);
    }
    return grid != null;
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    while (timers.hasDue(watermark)) {
      takeKeysDueAt(timers.lowest());
      fireDueKeys();
    }
  }

  private void fireDueKeys() {
    int[] order = KeyOrder.of(dueKeys.elements(), dueKeys.size(), keys);
    for (int from = 0; from < order.length; from += nextKeys.length) {
      int count = Math.min(nextKeys.length, order.length - from);
      for (int i = 0; i < count; i++) {
        nextKeys[i] = dueKeys.getInt(order[from + i]);
      }
      preloadNextKeys(count);
      if (keys.size() >= LEAST_KEYS_TO_PRELOAD) {
        keys.preloadForRemoval(nextKeys, count);
      }
      for (int i = 0; i < count; i++) {
        windows.fireNext(state, nextKeys[i]);
        setTimerOrRelease(nextKeys[i]);
      }
    }
  }

  private void takeKeysDueAt(long time) {
    dueKeys.clear();
    timers.takeDue(time, dueKeys);
    int kept = 0;
    for (int i = 0; i < dueKeys.size(); i++) {
      int key = dueKeys.getInt(i);
      if (state.due(key) > time) {
        timers.set(key, state.due(key));
      } else {
        dueKeys.set(kept++, key);
      }
    }
    dueKeys.size(kept);
  }

  @Override
  public long watermarkOf(int key) {
    state.makeRoomFor(key);
    return state.watermarkOf(key, watermark);
  }

  @Override
  public void forEachPart(int key, long from, long to, PartVisitor visitor) {
    state.forEachPart(key, from, to, visitor);
  }

  @Override
  public long nextWindowEnd() {
    long next = NO_WINDOW;
    for (int position = 1; position <= timers.size(); position++) {
      int key = timers.idAt(position);
      next = Math.min(next, windows.nextEnd(state.intervals, key, watermarkOf(key)));
    }
    return next;
  }

  @Override
  public long estimatedBytes() {
    return state.estimatedBytes() + timers.estimatedBytes();
  }

  @Override
  public long cells() {
    return state.cells();
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeInt(timers.size());
    for (int position = 1; position <= timers.size(); position++) {
      keys.save(timers.idAt(position), out);
      state.save(timers.idAt(position), out);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      int key = keys.restore(in);
      keys.retain(key);
      state.makeRoomFor(key);
      state.restore(key, in);
      timers.set(key, state.due(key));
      highestOwnWatermark = Math.max(highestOwnWatermark, state.ownWatermark(key));
    }
  }

  /**
   * In place of {@link #restore}, reads what {@link FixedWindowOperator#save} or {@link
   * SessionWindowOperator#save} wrote for the same windows.
   */
  public void takeOver(DataInput in) throws IOException {
    watermark = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      if (grid != null) {
        takeOverSlice(grid, in);
      } else {
        takeOverSession(in);
      }
    }
  }

  private void takeOverSlice(WindowGrid slices, DataInput in) throws IOException {
    long start = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      takeOverPart(keys.restore(in), start, slices.sliceEnd(start), in);
    }
  }

  private void takeOverSession(DataInput in) throws IOException {
    int key = keys.restore(in);
    long start = in.readLong();
    long end = in.readLong();
    // Whether it has fired follows from the watermark.
    in.readBoolean();
    takeOverPart(key, start, end, in);
  }

  private void takeOverPart(int key, long start, long end, DataInput in) throws IOException {
    state.makeRoomFor(key);
    if (!state.hasWindows(key)) {
      keys.retain(key);
    }
    windows.takeOver(state, key, start, end, in, watermark);
    timers.set(key, state.due(key));
  }
}
