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

  /** An interval's words lie together, so that reading it waits for memory only once. */
  private static final int WORDS = 4;

  private static final int START = 0;
  private static final int END = 1;

  /** The low half of this word is the root of the earlier subtree, and the high half the key. */
  private static final int EARLIER = 2;

  /** The low half of this word is the root of the later subtree. */
  private static final int LATER = 3;

  private static final long CHILD_BITS = 0xFFFF_FFFFL;

  /** In the word {@link #LATER}. */
  private static final long FIRED_BIT = 1L << Integer.SIZE;

  /** Small, since Flink keeps one of these for each key that has its own watermark. */
  private static final int FIRST_CAPACITY = 2;

  final Cells cells;
  private final int bytesPerCell;
  private final IntArrayList free = new IntArrayList();
  private int[] rootOfKey = new int[FIRST_CAPACITY];
  private long[] words = new long[WORDS * FIRST_CAPACITY];
  private int idLimit = NONE + 1;

  Intervals(Aggregates aggregates) {
    cells = aggregates.newCells(FIRST_CAPACITY);
    bytesPerCell = aggregates.bytesPerCell();
  }

  long start(int interval) {
    return words[WORDS * interval + START];
  }

  long end(int interval) {
    return words[WORDS * interval + END];
  }

  int key(int interval) {
    return (int) (words[WORDS * interval + EARLIER] >> Integer.SIZE);
  }

  /** Whether a result with the interval's present bounds has been emitted. */
  boolean hasFired(int interval) {
    return (words[WORDS * interval + LATER] & FIRED_BIT) != 0;
  }

  void setFired(int interval, boolean hasFired) {
    words[WORDS * interval + LATER] = child(interval, LATER) | (hasFired ? FIRED_BIT : 0);
  }

  /** The new bounds must not reach another interval of the key. */
  void setBounds(int interval, long start, long end) {
    words[WORDS * interval + START] = start;
    words[WORDS * interval + END] = end;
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
      if (end(node) > time) {
        found = node;
        node = child(node, EARLIER);
      } else {
        node = child(node, LATER);
      }
    }
    return found;
  }

  /** The key's last interval that starts at or before that time, or {@link #NONE}. */
  int lastStartingBy(int key, long time) {
    int found = NONE;
    int node = rootOf(key);
    while (node != NONE) {
      if (start(node) <= time) {
        found = node;
        node = child(node, LATER);
      } else {
        node = child(node, EARLIER);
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
    if (start(root) > from) {
      visitSubtree(child(root, EARLIER), from, to, visitor);
    }
    if (start(root) < to && end(root) > from) {
      visitor.visit(start(root), end(root), cells, root);
    }
    if (end(root) < to) {
      visitSubtree(child(root, LATER), from, to, visitor);
    }
  }

  int open(int key, long start, long end) {
    int interval = free.isEmpty() ? newId() : free.popInt();
    setBounds(interval, start, end);
    words[WORDS * interval + EARLIER] = ((long) key << Integer.SIZE) | NONE;
    words[WORDS * interval + LATER] = NONE;
    if (key >= rootOfKey.length) {
      rootOfKey = Arrays.copyOf(rootOfKey, key + key / 2);
    }
    rootOfKey[key] = insert(rootOfKey[key], interval);
    return interval;
  }

  void close(int interval) {
    int key = key(interval);
    rootOfKey[key] = remove(rootOfKey[key], interval);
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
      read += wordsOf(child(root, EARLIER)) + wordsOf(child(root, LATER));
    }
    for (int i = Math.max(0, free.size() - count); i < free.size(); i++) {
      read += wordsOf(free.getInt(i));
    }
    return read;
  }

  private long wordsOf(int node) {
    return start(node) + child(node, LATER) + cells.preload(node);
  }

  long estimatedBytes() {
    return (long) words.length * Long.BYTES
        + (long) words.length / WORDS * bytesPerCell
        + (long) rootOfKey.length * Integer.BYTES
        + cells.objectBytes();
  }

  private int newId() {
    if (WORDS * idLimit == words.length) {
      int capacity = idLimit + idLimit / 2;
      words = Arrays.copyOf(words, Math.multiplyExact(WORDS, capacity));
      cells.resize(capacity);
    }
    return idLimit++;
  }

  /** The side is {@link #EARLIER} or {@link #LATER}. */
  private int child(int node, int side) {
    return (int) words[WORDS * node + side];
  }

  private void setChild(int node, int side, int child) {
    words[WORDS * node + side] = (words[WORDS * node + side] & ~CHILD_BITS) | child;
  }

  private int sideOf(int interval, int root) {
    return start(interval) < start(root) ? EARLIER : LATER;
  }

  /** This and the next two methods take a subtree's root and return its new root. */
  private int insert(int root, int interval) {
    if (root == NONE) {
      return interval;
    }
    int toward = sideOf(interval, root);
    int child = insert(child(root, toward), interval);
    if (priority(child) <= priority(root)) {
      setChild(root, toward, child);
      return root;
    }
    int away = toward == EARLIER ? LATER : EARLIER;
    setChild(root, toward, child(child, away));
    setChild(child, away, root);
    return child;
  }

  private int remove(int root, int interval) {
    if (root == interval) {
      return concatenate(child(root, EARLIER), child(root, LATER));
    }
    int toward = sideOf(interval, root);
    setChild(root, toward, remove(child(root, toward), interval));
    return root;
  }

  private int concatenate(int first, int second) {
    if (first == NONE || second == NONE) {
      return first == NONE ? second : first;
    }
    if (priority(first) > priority(second)) {
      setChild(first, LATER, concatenate(child(first, LATER), second));
      return first;
    }
    setChild(second, EARLIER, concatenate(first, child(second, EARLIER)));
    return second;
  }

  private static int priority(int interval) {
    return HashCommon.murmurHash3(interval);
  }
}
