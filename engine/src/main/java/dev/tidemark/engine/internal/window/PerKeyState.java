package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * What {@link PerKeyWindows} keeps for each key: its slices or sessions, its own watermark, and
 * when something is next due for it. Keys are small ids. The engine keeps all keys of a stage in
 * one of these, and Flink has one for each key.
 */
public final class PerKeyState {
  private static final long NO_WATERMARK = Long.MIN_VALUE;
  private static final long NOTHING_DUE = Long.MAX_VALUE;

  final Intervals intervals;
  private final Aggregates aggregates;

  /** For each key its own watermark and then its due time, which every row needs together. */
  private long[] times = {};

  /** Takes what is read only to bring it into the cache, so that the compiler keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private long preloaded;

  public PerKeyState(Aggregates aggregates) {
    this.aggregates = aggregates;
    intervals = new Intervals(aggregates);
  }

  /** Must come before any other use of a key with a higher id than all before. */
  public void makeRoomFor(int key) {
    if (2 * key >= times.length) {
      int known = times.length / 2;
      times = Arrays.copyOf(times, 2 * (key + key / 2 + 1));
      for (int added = known; added < times.length / 2; added++) {
        forget(added);
      }
    }
  }

  /** The watermark that the key's windows go by. */
  public long watermarkOf(int key, long streamWatermark) {
    return Math.max(streamWatermark, ownWatermark(key));
  }

  long ownWatermark(int key) {
    return times[2 * key];
  }

  void setOwnWatermark(int key, long watermark) {
    times[2 * key] = watermark;
  }

  /** No window of the key fires or closes below this watermark. It may be sooner than needed. */
  public long due(int key) {
    return times[2 * key + 1];
  }

  void setDue(int key, long watermark) {
    times[2 * key + 1] = watermark;
  }

  void limitDue(int key, long watermark) {
    setDue(key, Math.min(due(key), watermark));
  }

  public boolean isDueByOwnWatermark(int key) {
    return due(key) <= ownWatermark(key);
  }

  public boolean hasWindows(int key) {
    return intervals.hasAny(key);
  }

  /** For a key whose last window has closed. */
  void forget(int key) {
    setOwnWatermark(key, NO_WATERMARK);
    setDue(key, NOTHING_DUE);
  }

  /** Brings those keys' state into the cache, so that many keys wait for memory at once. */
  void preload(int[] keys, int count) {
    long read = intervals.preload(keys, count);
    for (int i = 0; i < count; i++) {
      read += ownWatermark(keys[i]);
    }
    preloaded += read;
  }

  /** As {@link WindowOperator#forEachPart}. */
  public void forEachPart(int key, long from, long to, PartVisitor visitor) {
    intervals.forEachOverlapping(key, from, to, visitor);
  }

  /** How many slices or sessions all keys have. */
  public int cells() {
    return intervals.size();
  }

  long estimatedBytes() {
    return intervals.estimatedBytes() + (long) Long.BYTES * times.length;
  }

  public void save(int key, DataOutput out) throws IOException {
    out.writeLong(ownWatermark(key));
    out.writeLong(due(key));
    for (int interval = intervals.first(key);
        interval != Intervals.NONE;
        interval = intervals.firstEndingAfter(key, intervals.end(interval))) {
      out.writeBoolean(true);
      out.writeLong(intervals.start(interval));
      out.writeLong(intervals.end(interval));
      aggregates.save(intervals.cells, interval, out);
    }
    out.writeBoolean(false);
  }

  /** Reads what {@link #save} wrote, for a key that has no windows. */
  public void restore(int key, DataInput in) throws IOException {
    setOwnWatermark(key, in.readLong());
    setDue(key, in.readLong());
    while (in.readBoolean()) {
      aggregates.restore(intervals.cells, intervals.open(key, in.readLong(), in.readLong()), in);
    }
  }
}
