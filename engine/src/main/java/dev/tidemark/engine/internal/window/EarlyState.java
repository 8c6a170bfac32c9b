package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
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

  /** No slice starts here. */
  static final long NO_SLICE = Long.MAX_VALUE;

  // Of very many keys, most have one changed slice and one early result. A tree for each would
  // cost several times the memory and the time, so a tree is made only for a second entry.
  private long onlyChanged = NO_SLICE;
  private @Nullable NavigableSet<Long> changed;
  private @Nullable Shown onlyShown;
  private @Nullable TreeMap<Long, Shown> shownByEnd;
  private long shownBytes;

  public static void checkVersion(int version) {
    if (version != VERSION) {
      throw Stored.newerFormat("the state of early results", version, VERSION);
    }
  }

  public boolean hasChanges() {
    return changedCount() > 0;
  }

  public boolean isEmpty() {
    return !hasChanges() && onlyShown == null && shownByEnd == null;
  }

  private int changedCount() {
    if (changed != null) {
      return changed.size();
    }
    return onlyChanged == NO_SLICE ? 0 : 1;
  }

  /** Returns whether the slice was not yet among the changed. */
  boolean addChanged(long slice) {
    if (changed == null && (onlyChanged == NO_SLICE || onlyChanged == slice)) {
      boolean isNew = onlyChanged == NO_SLICE;
      onlyChanged = slice;
      return isNew;
    }
    return changedSlices().add(slice);
  }

  /** The starts of the slices that have had rows since the last tick. The set may be changed. */
  NavigableSet<Long> changedSlices() {
    if (changed == null) {
      changed = new TreeSet<>();
      if (onlyChanged != NO_SLICE) {
        changed.add(onlyChanged);
      }
    }
    return changed;
  }

  void clearChanges() {
    changed = null;
    onlyChanged = NO_SLICE;
  }

  @Nullable Shown shownEndingAt(long end) {
    List<Shown> found = shownEndingBetween(end, end);
    return found.isEmpty() ? null : found.get(0);
  }

  /** A copy, in order. Both ends are included. */
  List<Shown> shownEndingBetween(long firstEnd, long lastEnd) {
    if (shownByEnd != null) {
      return List.copyOf(shownByEnd.subMap(firstEnd, true, lastEnd, true).values());
    }
    return onlyShown != null && firstEnd <= onlyShown.end() && onlyShown.end() <= lastEnd
        ? List.of(onlyShown)
        : List.of();
  }

  /** For an end at which nothing is shown. */
  void add(Shown shown) {
    if (onlyShown != null) {
      shownByEnd = new TreeMap<>();
      shownByEnd.put(onlyShown.end(), onlyShown);
      onlyShown = null;
    }
    if (shownByEnd == null) {
      onlyShown = shown;
    } else {
      shownByEnd.put(shown.end(), shown);
    }
    shownBytes += shown.estimatedBytes();
  }

  void remove(Shown shown) {
    onlyShown = null;
    if (shownByEnd != null) {
      shownByEnd.remove(shown.end());
      if (shownByEnd.size() == 1) {
        onlyShown = shownByEnd.firstEntry().getValue();
        shownByEnd = null;
      }
    }
    shownBytes -= shown.estimatedBytes();
  }

  long estimatedBytes() {
    return BYTES_PER_KEY + (long) BYTES_PER_CHANGE * changedCount() + shownBytes;
  }

  public void save(Aggregates aggregates, DataOutput out) throws IOException {
    out.writeInt(changedCount());
    if (changed != null) {
      for (long slice : changed) {
        out.writeLong(slice);
      }
    } else if (hasChanges()) {
      out.writeLong(onlyChanged);
    }
    List<Shown> allShown = shownEndingBetween(Long.MIN_VALUE, Long.MAX_VALUE);
    out.writeInt(allShown.size());
    for (Shown shown : allShown) {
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
      addChanged(in.readLong());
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
