package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The open sessions of all keys, or their slices where each key has its own watermark, in flat
 * arrays indexed by an interval's id, which is also its cell.
 *
 * <p>Each key's intervals do not overlap, and form a treap ordered by start. A list would be enough
 * for rows that come in order, but would take quadratic time with a long delay or a newest-first
 * file.
 */
final class Intervals {
  static final int NONE = 0;

  private static final int BYTES_PER_INTERVAL = 29;

  /** Small, since Flink keeps one of these for each key that has its own watermark. */
  private static final int FIRST_CAPACITY = 2;

  final Cells cells;
  private final int bytesPerCell;
  private final IntArrayList free = new IntArrayList();
  private int[] rootOfKey = new int[FIRST_CAPACITY];
  private long[] starts = new long[FIRST_CAPACITY];
  private long[] ends = new long[FIRST_CAPACITY];
  private int[] keys = new int[FIRST_CAPACITY];
  private int[] earlier = new int[FIRST_CAPACITY];
  private int[] later = new int[FIRST_CAPACITY];
  private boolean[] fired = new boolean[FIRST_CAPACITY];
  private int idLimit = NONE + 1;

  Intervals(Aggregates aggregates) {
    cells = aggregates.newCells(starts.length);
    bytesPerCell = aggregates.bytesPerCell();
  }

  long start(int interval) {
    return starts[interval];
  }

  long end(int interval) {
    return ends[interval];
  }

  int key(int interval) {
    return keys[interval];
  }

  /** Whether a result with the interval's present bounds has been emitted. */
  boolean hasFired(int interval) {
    return fired[interval];
  }

  void setFired(int interval, boolean hasFired) {
    fired[interval] = hasFired;
  }

  /** The new bounds must not reach another interval of the key. */
  void setBounds(int interval, long start, long end) {
    starts[interval] = start;
    ends[interval] = end;
  }

  int size() {
    return idLimit - 1 - free.size();
  }

  boolean hasAny(int key) {
    return rootOf(key) != NONE;
  }

  private int rootOf(int key) {
    return key < rootOfKey.length ? rootOfKey[key] : NONE;
  }

  /** The key's first interval, or {@link #NONE}. */
  int first(int key) {
    return firstEndingAfter(key, Long.MIN_VALUE);
  }

  /** The key's first interval that ends after that time, or {@link #NONE}. */
  int firstEndingAfter(int key, long time) {
    int found = NONE;
    int node = rootOf(key);
    while (node != NONE) {
      if (ends[node] > time) {
        found = node;
        node = earlier[node];
      } else {
        node = later[node];
      }
    }
    return found;
  }

  /** The key's last interval that starts at or before that time, or {@link #NONE}. */
  int lastStartingBy(int key, long time) {
    int found = NONE;
    int node = rootOf(key);
    while (node != NONE) {
      if (starts[node] <= time) {
        found = node;
        node = later[node];
      } else {
        node = earlier[node];
      }
    }
    return found;
  }

  /** Shows the key's intervals that overlap {@code [from, to)}, in order. */
  void forEachOverlapping(int key, long from, long to, PartVisitor visitor) {
    visitSubtree(rootOf(key), from, to, visitor);
  }

  private void visitSubtree(int root, long from, long to, PartVisitor visitor) {
    if (root == NONE) {
      return;
    }
    if (starts[root] > from) {
      visitSubtree(earlier[root], from, to, visitor);
    }
    if (starts[root] < to && ends[root] > from) {
      visitor.visit(starts[root], ends[root], cells, root);
    }
    if (ends[root] < to) {
      visitSubtree(later[root], from, to, visitor);
    }
  }

  int open(int key, long start, long end) {
    int interval = free.isEmpty() ? newId() : free.popInt();
    setBounds(interval, start, end);
    keys[interval] = key;
    earlier[interval] = NONE;
    later[interval] = NONE;
    fired[interval] = false;
    if (key >= rootOfKey.length) {
      rootOfKey = Arrays.copyOf(rootOfKey, key + key / 2);
    }
    rootOfKey[key] = insert(rootOfKey[key], interval);
    return interval;
  }

  void close(int interval) {
    rootOfKey[keys[interval]] = remove(rootOfKey[keys[interval]], interval);
    cells.clear(interval);
    free.push(interval);
  }

  /** Reads what a row of each of those keys will need. Returns a sum, so the reads are kept. */
  long preload(int[] keyIds, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      read += rootOf(keyIds[i]);
    }
    for (int i = 0; i < count; i++) {
      read += wordsOf(rootOf(keyIds[i]));
    }
    for (int i = 0; i < count; i++) {
      int root = rootOf(keyIds[i]);
      read += wordsOf(earlier[root]) + wordsOf(later[root]);
    }
    return read;
  }

  private long wordsOf(int node) {
    return starts[node] + ends[node] + earlier[node] + later[node] + cells.count(node);
  }

  long estimatedBytes() {
    return (long) starts.length * (BYTES_PER_INTERVAL + bytesPerCell)
        + (long) rootOfKey.length * Integer.BYTES
        + cells.objectBytes();
  }

  private int newId() {
    if (idLimit == starts.length) {
      int capacity = idLimit + idLimit / 2;
      starts = Arrays.copyOf(starts, capacity);
      ends = Arrays.copyOf(ends, capacity);
      keys = Arrays.copyOf(keys, capacity);
      earlier = Arrays.copyOf(earlier, capacity);
      later = Arrays.copyOf(later, capacity);
      fired = Arrays.copyOf(fired, capacity);
      cells.resize(capacity);
    }
    return idLimit++;
  }

  /** This and the next two methods take a subtree's root and return its new root. */
  private int insert(int root, int interval) {
    if (root == NONE) {
      return interval;
    }
    int[] toward = starts[interval] < starts[root] ? earlier : later;
    int[] away = starts[interval] < starts[root] ? later : earlier;
    int child = insert(toward[root], interval);
    if (priority(child) <= priority(root)) {
      toward[root] = child;
      return root;
    }
    toward[root] = away[child];
    away[child] = root;
    return child;
  }

  private int remove(int root, int interval) {
    if (root == interval) {
      return concatenate(earlier[root], later[root]);
    }
    int[] toward = starts[interval] < starts[root] ? earlier : later;
    toward[root] = remove(toward[root], interval);
    return root;
  }

  private int concatenate(int first, int second) {
    if (first == NONE || second == NONE) {
      return first == NONE ? second : first;
    }
    if (priority(first) > priority(second)) {
      later[first] = concatenate(later[first], second);
      return first;
    }
    earlier[second] = concatenate(first, earlier[second]);
    return second;
  }

  private static int priority(int interval) {
    return HashCommon.murmurHash3(interval);
  }
}
