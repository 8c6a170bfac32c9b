package dev.tidemark.engine.internal.keyed;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One key's rows, by time and then by arrival. Most keys have few rows, or get them in order, so
 * this is a linked list. It gets an index once a search has been long.
 */
final class Timeline {
  private static final int LONGEST_WALK = 16;
  private static final int OWN_BYTES = 40;
  private static final int BYTES_PER_INDEXED_TIME = 64;

  private @Nullable KeptRow first;
  private @Nullable KeptRow last;

  /** The last row of each time. */
  private @Nullable NavigableMap<Long, KeptRow> index;

  private int size;
  private long rowBytes;

  @Nullable KeptRow first() {
    return first;
  }

  /** {@link KeyState#NO_TIMER} if there is no row. */
  long firstTime() {
    return first == null ? KeyState.NO_TIMER : first.time;
  }

  /** The row that follows that one, or for null the first. */
  @Nullable KeptRow after(@Nullable KeptRow row) {
    return row == null ? first : row.next;
  }

  /** The last row with a lower time. */
  @Nullable KeptRow lastBefore(long time) {
    if (first == null || first.time >= time) {
      return null;
    }
    if (requireNonNull(last).time < time) {
      return last;
    }
    if (index == null) {
      KeptRow row = first;
      for (int steps = 0; steps < LONGEST_WALK; steps++) {
        KeptRow next = requireNonNull(row.next);
        if (next.time >= time) {
          return row;
        }
        row = next;
      }
      index = newIndex();
    }
    return index.lowerEntry(time).getValue();
  }

  private NavigableMap<Long, KeptRow> newIndex() {
    NavigableMap<Long, KeptRow> lastOfTime = new TreeMap<>();
    for (KeptRow row = first; row != null; row = row.next) {
      lastOfTime.put(row.time, row);
    }
    return lastOfTime;
  }

  void add(KeptRow row) {
    KeptRow before = last == null || last.time <= row.time ? last : lastBefore(row.time + 1);
    row.next = after(before);
    link(before, row);
    if (row.next == null) {
      last = row;
    }
    if (index != null) {
      index.put(row.time, row);
    }
    size++;
    rowBytes += row.estimatedBytes();
  }

  KeptRow removeFirst() {
    return removeAfter(null);
  }

  /** Removes the row that {@link #after} gives. */
  KeptRow removeAfter(@Nullable KeptRow before) {
    KeptRow row = requireNonNull(after(before));
    link(before, row.next);
    if (row.next == null) {
      last = before;
    }
    if (index != null && (row.next == null || row.next.time != row.time)) {
      if (before != null && before.time == row.time) {
        index.put(row.time, before);
      } else {
        index.remove(row.time);
      }
    }
    // A dead row in the old generation would otherwise keep all later ones from being collected.
    row.next = null;
    size--;
    rowBytes -= row.estimatedBytes();
    return row;
  }

  private void link(@Nullable KeptRow before, @Nullable KeptRow row) {
    if (before == null) {
      first = row;
    } else {
      before.next = row;
    }
  }

  int size() {
    return size;
  }

  long estimatedBytes() {
    return OWN_BYTES
        + rowBytes
        + (index == null ? 0 : (long) BYTES_PER_INDEXED_TIME * index.size());
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(size);
    for (KeptRow row = first; row != null; row = row.next) {
      row.save(out);
    }
  }

  void restore(DataInput in) throws IOException {
    restore(in, row -> row);
  }

  void restore(DataInput in, UnaryOperator<KeptRow> conversion) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      add(conversion.apply(KeptRow.restore(in)));
    }
  }
}
