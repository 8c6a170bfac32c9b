package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What early results need to know of one key: where it has had rows since the last tick, and which
 * of its windows have an early result that no final one has replaced. {@link EarlyRule} keeps it.
 */
public final class EarlyState {
  /** The version of what {@link #save} writes. A host stores it with the states. */
  public static final int VERSION = 1;

  private static final int BYTES_PER_KEY = 160;
  private static final int BYTES_PER_CHANGE = 64;
  private static final int BYTES_PER_SHOWN = 104;
  private static final int BYTES_PER_COPY = 96;

  /**
   * A window's latest early result.
   *
   * @param copy its aggregates in cell 0; null if it is never retracted
   */
  record Shown(long start, long end, long rowCount, @Nullable Cells copy) {
    long estimatedBytes() {
      return BYTES_PER_SHOWN + (copy == null ? 0 : BYTES_PER_COPY + copy.objectBytes());
    }
  }

  /** The starts of the slices of time that have had rows since the last tick. */
  final NavigableSet<Long> changed = new TreeSet<>();

  private final TreeMap<Long, Shown> shownByEnd = new TreeMap<>();
  private long shownBytes;

  public static void checkVersion(int version) {
    if (version != VERSION) {
      throw Stored.newerFormat("the state of early results", version, VERSION);
    }
  }

  public boolean hasChanges() {
    return !changed.isEmpty();
  }

  public boolean isEmpty() {
    return changed.isEmpty() && shownByEnd.isEmpty();
  }

  @Nullable Shown shownEndingAt(long end) {
    return shownByEnd.get(end);
  }

  /** Both ends are included. */
  Collection<Shown> shownEndingBetween(long firstEnd, long lastEnd) {
    return shownByEnd.subMap(firstEnd, true, lastEnd, true).values();
  }

  /** For an end at which nothing is shown. */
  void add(Shown shown) {
    shownByEnd.put(shown.end(), shown);
    shownBytes += shown.estimatedBytes();
  }

  void remove(Shown shown) {
    shownByEnd.remove(shown.end());
    shownBytes -= shown.estimatedBytes();
  }

  long estimatedBytes() {
    return BYTES_PER_KEY + (long) BYTES_PER_CHANGE * changed.size() + shownBytes;
  }

  public void save(Aggregates aggregates, DataOutput out) throws IOException {
    out.writeInt(changed.size());
    for (long slice : changed) {
      out.writeLong(slice);
    }
    out.writeInt(shownByEnd.size());
    for (Shown shown : shownByEnd.values()) {
      out.writeLong(shown.start());
      out.writeLong(shown.end());
      out.writeLong(shown.rowCount());
      out.writeBoolean(shown.copy() != null);
      if (shown.copy() != null) {
        aggregates.save(shown.copy(), 0, out);
      }
    }
  }

  /** Reads what {@link #save} wrote into an empty state. */
  public void restore(Aggregates aggregates, DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      changed.add(in.readLong());
    }
    for (int left = in.readInt(); left > 0; left--) {
      long start = in.readLong();
      long end = in.readLong();
      long rowCount = in.readLong();
      Cells copy = in.readBoolean() ? aggregates.newCells(1) : null;
      if (copy != null) {
        aggregates.restore(copy, 0, in);
      }
      add(new Shown(start, end, rowCount, copy));
    }
  }
}
