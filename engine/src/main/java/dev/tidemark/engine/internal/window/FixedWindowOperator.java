package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tumbling, sliding, cumulating and calendar windows. An event updates one slice of time, however
 * many windows it is in, and a window is assembled from its slices when it fires. Only slices that
 * hold events exist, so empty time costs nothing, and there is no timer for each key.
 */
final class FixedWindowOperator implements WindowOperator {
  private static final int RECENT_SLOTS = 256;
  private static final int BYTES_PER_SLICE = 320;

  private final WindowGrid grid;
  private final WindowLateness lateness;
  private final ResultEmitter results;
  private final KeyTable keys;
  private final Aggregates aggregates;
  private final TreeMap<Long, Slice> slices = new TreeMap<>();

  /** A cache of {@link #slices}, by slice number. */
  private final @Nullable Slice[] recent = new Slice[RECENT_SLOTS];

  private final DirectAssembler direct;
  private final @Nullable CachingAssembler incremental;
  private final Selection unplaced = new Selection();
  private final Selection inSlice = new Selection();

  /** For each row of a run, the id of its key, and then its cell. */
  private int[] keysThenCells = {};

  private long watermark = Long.MIN_VALUE;
  private long nextFire = NO_WINDOW;
  private long nextRelease = Long.MAX_VALUE;
  private long lastDeadline;
  private long cellCount;
  private boolean hasRoomForCaches = true;

  /** The sum of the slices' {@link Cells#objectBytes}. */
  private long objectBytes;

  FixedWindowOperator(WindowNode node, WindowGrid grid, ResultEmitter results) {
    this.grid = grid;
    this.lateness = node.lateness();
    this.results = results;
    this.keys = results.keys;
    this.aggregates = results.aggregates;

    this.direct = new DirectAssembler(grid, slices, aggregates);
    this.incremental =
        node.alignment().isCumulative()
            ? new CumulativeAssembler(grid, slices, aggregates)
            : IncrementalAssembler.of(node.windows(), lateness, slices, aggregates);
  }

  @Override
  public AddedTo add(Batch batch, int row) {
    long time = grid.clamp(batch.time(row));
    Slice slice = cachedSlice(time);
    if (slice == null) {
      lastDeadline = lateness.closeOf(grid.lastEndFor(time));
      if (lastDeadline <= watermark) {
        return AddedTo.NONE;
      }
      slice = sliceOf(time);
    }
    lastDeadline = lateness.closeOf(slice.lastEnd());
    int key = results.keyOf(batch, row);
    int cell = slice.keyed().find(key);
    if (cell == KeyedCells.ABSENT) {
      cell = newCell(slice, key);
    }
    Cells cells = slice.keyed().cells;
    objectBytes -= cells.objectBytes();
    aggregates.add(cells, cell, batch, row);
    objectBytes += cells.objectBytes();
    return WindowLateness.hasFired(slice.firstEnd(), watermark)
        ? updateFiredWindows(slice, key)
        : AddedTo.ALL;
  }

  @Override
  public long steadyBelow() {
    return Math.min(grid.firstEndAfter(grid.clamp(watermark)), nextRelease);
  }

  @Override
  public long nextDue() {
    return Math.min(nextFire, nextRelease);
  }

  @Override
  public long onTimeFrom() {
    return grid.sliceStart(grid.clamp(watermark));
  }

  /** Goes a slice at a time, and takes each step for all rows of the slice. */
  @Override
  public void addRun(Batch batch, Selection rows) {
    if (keysThenCells.length < batch.size()) {
      keysThenCells = new int[batch.capacity()];
    }
    results.keysOf(batch, rows, keysThenCells);
    aggregates.startRun(rows);
    for (unplaced.setTo(rows); !unplaced.isEmpty(); ) {
      Slice slice = sliceOf(grid.clamp(batch.time(unplaced.row(0))));
      takeRowsOf(slice.start(), slice.end(), batch);
      findCells(slice, inSlice);
      Cells cells = slice.keyed().cells;
      objectBytes -= cells.objectBytes();
      aggregates.addAll(cells, keysThenCells, batch, inSlice);
      objectBytes += cells.objectBytes();
    }
  }

  /** The last slice also takes the times that {@link WindowGrid#clamp} brings down into it. */
  private void takeRowsOf(long start, long end, Batch batch) {
    long last = end > grid.clamp(Long.MAX_VALUE) ? Long.MAX_VALUE : end - 1;
    unplaced.moveRowsBetween(batch.times(), start, last, inSlice);
  }

  private void findCells(Slice slice, Selection rows) {
    KeyedCells keyed = slice.keyed();
    int[] ids = keysThenCells;
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      int cell = keyed.find(ids[row]);
      ids[row] = cell == KeyedCells.ABSENT ? newCell(slice, ids[row]) : cell;
    }
  }

  /** For a time whose slice is not closed. */
  private Slice sliceOf(long time) {
    Slice slice = cachedSlice(time);
    if (slice == null) {
      slice = findOrOpen(time);
      recent[slotOf(time)] = slice;
    }
    return slice;
  }

  private @Nullable Slice cachedSlice(long time) {
    Slice slice = recent[slotOf(time)];
    return slice != null && time >= slice.start() && time < slice.end() ? slice : null;
  }

  @Override
  public boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    for (unplaced.setTo(rows); !unplaced.isEmpty(); ) {
      long time = grid.clamp(batch.time(unplaced.row(0)));
      takeRowsOf(grid.sliceStart(time), grid.sliceEnd(time), batch);
      long deadline = lateness.deadlineOf(grid.lastEndFor(time));
      for (int i = 0; i < inSlice.size(); i++) {
        int row = inSlice.row(i);
        deadlinesByRow[row] = Math.min(deadlinesByRow[row], deadline);
      }
    }
    return true;
  }

  private int newCell(Slice slice, int key) {
    keys.retain(key);
    cellCount++;
    return slice.keyed().create(key);
  }

  private int slotOf(long time) {
    return grid.sliceNumber(time) & (RECENT_SLOTS - 1);
  }

  private Slice findOrOpen(long time) {
    long start = grid.sliceStart(time);
    Slice slice = slices.get(start);
    if (slice == null) {
      slice =
          new Slice(
              start,
              grid.sliceEnd(time),
              grid.firstEndAfter(time),
              grid.lastEndFor(time),
              new KeyedCells(aggregates, 1));
      slices.put(start, slice);
      nextRelease = Math.min(nextRelease, lateness.closeOf(slice.lastEnd()));
      if (!WindowLateness.hasFired(slice.lastEnd(), watermark)) {
        nextFire = Math.min(nextFire, grid.firstEndAfter(Math.max(time, watermark)));
      }
    }
    return slice;
  }

  private AddedTo updateFiredWindows(Slice slice, int key) {
    boolean missedSome = lateness.isClosed(slice.firstEnd(), watermark);
    long firstOpen = lateness.firstOpenEnd(grid, slice.firstEnd(), watermark);
    long lastFired = Math.min(slice.lastEnd(), watermark);
    if (incremental != null) {
      incremental.onLateRow(slice, key);
    }
    if (firstOpen <= lastFired) {
      assembler()
          .assembleKey(
              key, firstOpen, lastFired, (window, end) -> emitCorrection(end, key, window));
    }
    return missedSome ? AddedTo.SOME : AddedTo.ALL;
  }

  private void emitCorrection(long end, int key, Cells window) {
    Change change = WindowLateness.correctionAt(window.count(0));
    results.emit(grid.startOf(end), end, key, window, 0, change);
  }

  @Override
  public long lastDeadline() {
    return lastDeadline;
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    if (newWatermark >= Math.min(nextFire, nextRelease)) {
      fireAndRelease();
    }
  }

  private void fireAndRelease() {
    while (nextFire <= watermark && nextFire != NO_WINDOW) {
      fire(nextFire);
      if (incremental != null && lateness.isClosed(nextFire, watermark)) {
        incremental.releaseThrough(nextFire);
      }
      long following = grid.firstEndAfter(nextFire);
      Map.Entry<Long, Slice> next = slices.ceilingEntry(grid.startOf(following));
      nextFire = next == null ? NO_WINDOW : Math.max(following, next.getValue().firstEnd());
    }
    nextRelease = Long.MAX_VALUE;
    for (Iterator<Slice> oldest = slices.values().iterator(); oldest.hasNext(); ) {
      Slice slice = oldest.next();
      if (!lateness.isClosed(slice.lastEnd(), watermark)) {
        nextRelease = lateness.closeOf(slice.lastEnd());
        break;
      }
      oldest.remove();
      release(slice);
    }
  }

  private void fire(long end) {
    KeyedCells window = assembler().assemble(end);
    results.emitWindow(grid.startOf(end), end, window);
  }

  /** Chooses by the state that a checkpoint holds, so that a resumed run chooses the same. */
  private WindowAssembler assembler() {
    if (incremental == null) {
      return direct;
    }
    if (hasRoomForCaches && incremental.paysOff(cellCount, keys.size())) {
      return incremental;
    }
    incremental.clear();
    return direct;
  }

  @Override
  public long reserveCaches(long spareBytes) {
    if (incremental == null) {
      return 0;
    }
    long needed = incremental.neededBytes(cellCount, keys.size(), objectBytes);
    hasRoomForCaches = needed <= spareBytes;
    if (!hasRoomForCaches) {
      incremental.clear();
    }
    return hasRoomForCaches ? needed : 0;
  }

  private void release(Slice slice) {
    recent[slotOf(slice.start())] = null;
    for (int cell = 0; cell < slice.keyed().size(); cell++) {
      keys.release(slice.keyed().key(cell));
    }
    cellCount -= slice.keyed().size();
    objectBytes -= slice.keyed().cells.objectBytes();
    if (incremental != null) {
      incremental.releaseThrough(slice.lastEnd());
    }
  }

  @Override
  public long watermarkOf(int key) {
    return watermark;
  }

  @Override
  public void forEachPart(int key, long from, long to, PartVisitor visitor) {
    Map.Entry<Long, Slice> before = slices.lowerEntry(from);
    long first = before != null && before.getValue().end() > from ? before.getKey() : from;
    for (Slice slice : slices.subMap(first, to).values()) {
      int cell = slice.keyed().find(key);
      if (cell != KeyedCells.ABSENT) {
        visitor.visit(slice.start(), slice.end(), slice.keyed().cells, cell);
      }
    }
  }

  @Override
  public long nextWindowEnd() {
    return nextFire;
  }

  @Override
  public long estimatedBytes() {
    return (long) BYTES_PER_SLICE * slices.size()
        + KeyedCells.estimatedBytes(cellCount, aggregates)
        + objectBytes;
  }

  @Override
  public long cells() {
    return cellCount;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeInt(slices.size());
    for (Slice slice : slices.values()) {
      out.writeLong(slice.start());
      out.writeInt(slice.keyed().size());
      for (int cell = 0; cell < slice.keyed().size(); cell++) {
        keys.save(slice.keyed().key(cell), out);
        aggregates.save(slice.keyed().cells, cell, out);
      }
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    for (int slicesLeft = in.readInt(); slicesLeft > 0; slicesLeft--) {
      Slice slice = findOrOpen(in.readLong());
      for (int cellsLeft = in.readInt(); cellsLeft > 0; cellsLeft--) {
        aggregates.restore(slice.keyed().cells, newCell(slice, keys.restore(in)), in);
      }
      objectBytes += slice.keyed().cells.objectBytes();
    }
  }
}
