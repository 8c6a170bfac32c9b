package dev.tidemark.engine.internal.state;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A growing table of aggregate state, with one cell for each key of a slice or for each session. A
 * cell is a few adjacent words, laid out by {@link Aggregates}; all zeros is a cell without events.
 */
public final class Cells {
  private static final Object[] NO_OBJECTS = {};

  /** The assumed size of a very large number, and of a user's accumulator. */
  private static final int BYTES_PER_OTHER_OBJECT = 96;

  private final int wordsPerCell;
  private final int objectsPerCell;
  long[] words;

  /**
   * Only for sketches, custom aggregates and numbers too large for a word, so it grows on demand.
   */
  private @Nullable Object[] objects = NO_OBJECTS;

  private long objectBytes;

  /** The marks of {@link ChangedAggregates}; null until one is set. */
  private @Nullable BitSet incomplete;

  Cells(int wordsPerCell, int objectsPerCell, int capacity) {
    this.wordsPerCell = wordsPerCell;
    this.objectsPerCell = objectsPerCell;
    this.words = new long[wordsPerCell * capacity];
  }

  public void resize(int capacity) {
    words = Arrays.copyOf(words, Math.multiplyExact(wordsPerCell, capacity));
  }

  public void clear(int cell) {
    Arrays.fill(words, firstWord(cell), firstWord(cell + 1), 0);
    if (incomplete != null) {
      incomplete.clear(firstMark(cell), firstMark(cell + 1));
    }
    if (cell * objectsPerCell < objects.length) {
      for (int at = cell * objectsPerCell; at < (cell + 1) * objectsPerCell; at++) {
        objectBytes -= bytesOf(objects[at]);
        objects[at] = null;
      }
    }
  }

  /** How many events the cell holds. */
  public long count(int cell) {
    return words[firstWord(cell)];
  }

  /** Brings the cell's first and last word into the cache. Returns a sum, so the reads are kept. */
  public long preload(int cell) {
    return words[firstWord(cell)] + words[firstWord(cell + 1) - 1];
  }

  int firstWord(int cell) {
    return cell * wordsPerCell;
  }

  @Nullable Object object(int cell, int index) {
    int position = cell * objectsPerCell + index;
    return position < objects.length ? objects[position] : null;
  }

  void setObject(int cell, int index, Object value) {
    if (cell * objectsPerCell >= objects.length) {
      int length = words.length / wordsPerCell * objectsPerCell;
      objectBytes += (long) Integer.BYTES * (length - objects.length);
      objects = Arrays.copyOf(objects, length);
    }
    int at = cell * objectsPerCell + index;
    objectBytes += bytesOf(value) - bytesOf(objects[at]);
    objects[at] = value;
  }

  private static long bytesOf(@Nullable Object object) {
    return object instanceof Sketch sketch
        ? sketch.estimatedBytes()
        : object == null ? 0 : BYTES_PER_OTHER_OBJECT;
  }

  /** Adds the growth of a sketch in one of the cells to {@link #objectBytes}. */
  void countGrowth(long bytes) {
    objectBytes += bytes;
  }

  /** The estimated size of the objects that the cells refer to. */
  public long objectBytes() {
    return objectBytes;
  }

  private int firstMark(int cell) {
    return cell * (objectsPerCell + 1);
  }

  void markIncomplete(int cell, int mark) {
    if (incomplete == null) {
      incomplete = new BitSet();
    }
    incomplete.set(firstMark(cell) + mark);
  }

  boolean isIncomplete(int cell, int mark) {
    return incomplete != null && incomplete.get(firstMark(cell) + mark);
  }

  void mergeMarks(int cell, Cells fromCells, int from) {
    for (int mark = 0; fromCells.incomplete != null && mark <= objectsPerCell; mark++) {
      if (fromCells.isIncomplete(from, mark)) {
        markIncomplete(cell, mark);
      }
    }
  }
}
