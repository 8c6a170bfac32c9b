package dev.tidemark.engine.internal.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growing table of aggregate state, with one cell for each key of a slice or for each session. A
 * cell is a few adjacent words, laid out by {@link Aggregates}; all zeros is a cell without events.
 */
public final class Cells {
  private static final Object[] NO_OBJECTS = {};

  private final int wordsPerCell;
  private final int objectsPerCell;
  long[] words;

  /**
   * Only for sketches, custom aggregates and numbers too large for a word, so it grows on demand.
   */
  private @Nullable Object[] objects = NO_OBJECTS;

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
    if (cell * objectsPerCell < objects.length) {
      Arrays.fill(objects, cell * objectsPerCell, (cell + 1) * objectsPerCell, null);
    }
  }

  /** How many events the cell holds. */
  public long count(int cell) {
    return words[firstWord(cell)];
  }

  /** Reads both ends of the cell, for a caller that wants it in the cache. */
  public long touch(int cell) {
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
      objects = Arrays.copyOf(objects, words.length / wordsPerCell * objectsPerCell);
    }
    objects[cell * objectsPerCell + index] = value;
  }
}
