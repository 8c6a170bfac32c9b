package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The open sessions of all keys, in flat arrays indexed by a session's id, which is also its cell.
 *
 * <p>Each key's sessions form a treap ordered by start. A list would be enough for rows that come
 * in order, but would take quadratic time with a long delay or a newest-first file.
 */
final class Sessions {
  static final int NONE = 0;

  private static final int BYTES_PER_SESSION = 29;

  final Cells cells;
  private final int bytesPerCell;
  private final IntArrayList free = new IntArrayList();
  private int[] rootOfKey = new int[16];
  private long[] starts = new long[16];
  private long[] ends = new long[16];
  private int[] keys = new int[16];
  private int[] earlier = new int[16];
  private int[] later = new int[16];
  private boolean[] fired = new boolean[16];
  private int idLimit = NONE + 1;

  Sessions(Aggregates aggregates) {
    cells = aggregates.newCells(starts.length);
    bytesPerCell = aggregates.bytesPerCell();
  }

  long start(int session) {
    return starts[session];
  }

  long end(int session) {
    return ends[session];
  }

  int key(int session) {
    return keys[session];
  }

  /** Whether a result with the session's present bounds has been emitted. */
  boolean hasFired(int session) {
    return fired[session];
  }

  void setFired(int session, boolean hasFired) {
    fired[session] = hasFired;
  }

  /** The new bounds must not reach another session of the key. */
  void setBounds(int session, long start, long end) {
    starts[session] = start;
    ends[session] = end;
  }

  /** The key's last session that starts at or before that time, or {@link #NONE}. */
  int lastStartingBy(int key, long time) {
    int found = NONE;
    int node = key < rootOfKey.length ? rootOfKey[key] : NONE;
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

  /** Shows the key's sessions that overlap {@code [from, to)}, in order. */
  void forEachOverlapping(int key, long from, long to, PartVisitor visitor) {
    visitSubtree(key < rootOfKey.length ? rootOfKey[key] : NONE, from, to, visitor);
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
    int session = free.isEmpty() ? newId() : free.popInt();
    setBounds(session, start, end);
    keys[session] = key;
    earlier[session] = NONE;
    later[session] = NONE;
    fired[session] = false;
    if (key >= rootOfKey.length) {
      rootOfKey = Arrays.copyOf(rootOfKey, key + key / 2);
    }
    rootOfKey[key] = insert(rootOfKey[key], session);
    return session;
  }

  void close(int session) {
    rootOfKey[keys[session]] = remove(rootOfKey[keys[session]], session);
    cells.clear(session);
    free.push(session);
  }

  long estimatedBytes() {
    return (long) starts.length * (BYTES_PER_SESSION + bytesPerCell)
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
  private int insert(int root, int session) {
    if (root == NONE) {
      return session;
    }
    int[] toward = starts[session] < starts[root] ? earlier : later;
    int[] away = starts[session] < starts[root] ? later : earlier;
    int child = insert(toward[root], session);
    if (priority(child) <= priority(root)) {
      toward[root] = child;
      return root;
    }
    toward[root] = away[child];
    away[child] = root;
    return child;
  }

  private int remove(int root, int session) {
    if (root == session) {
      return concatenate(earlier[root], later[root]);
    }
    int[] toward = starts[session] < starts[root] ? earlier : later;
    toward[root] = remove(toward[root], session);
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

  private static int priority(int session) {
    return HashCommon.murmurHash3(session);
  }
}
