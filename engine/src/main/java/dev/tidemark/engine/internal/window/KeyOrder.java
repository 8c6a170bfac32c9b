package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.KeyTable;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * Sorts cells by their keys. Keys lie scattered in memory, so comparing them is slow. This copies
 * the first word of each key into an array and sorts that by radix, and reads the next word only
 * where many keys tie.
 */
final class KeyOrder {
  /** Fewer keys are compared whole. */
  private static final int LEAST_FOR_RADIX = 24;

  /** Keys that still tie after this many words are compared whole, which bounds the recursion. */
  private static final int MOST_WORDS = 8;

  private static final int BYTE_VALUES = 256;

  private final int[] keyOfCell;
  private final KeyTable keys;
  private final int[] cells;
  private final int[] spareCells;

  /** Beside each of the cells, the word that they are being sorted by. */
  private final long[] words;

  private final long[] spareWords;

  private final int[] positions = new int[BYTE_VALUES];

  private KeyOrder(int[] keyOfCell, int count, KeyTable keys) {
    this.keyOfCell = keyOfCell;
    this.keys = keys;
    cells = cellsInOrderOfArrival(count);
    spareCells = new int[cells.length];
    words = new long[cells.length];
    spareWords = new long[cells.length];
  }

  /** The first {@code count} positions of the array, in the order of the keys that are there. */
  static int[] of(int[] keyOfCell, int count, KeyTable keys) {
    if (count < LEAST_FOR_RADIX) {
      int[] cells = cellsInOrderOfArrival(count);
      compareWhole(cells, 0, cells.length, keyOfCell, keys);
      return cells;
    }
    KeyOrder order = new KeyOrder(keyOfCell, count, keys);
    order.sort(0, count, 0);
    return order.cells;
  }

  private static int[] cellsInOrderOfArrival(int count) {
    int[] cells = new int[count];
    for (int cell = 0; cell < cells.length; cell++) {
      cells[cell] = cell;
    }
    return cells;
  }

  private static void compareWhole(int[] cells, int from, int to, int[] keyOfCell, KeyTable keys) {
    IntArrays.quickSort(cells, from, to, (a, b) -> keys.compare(keyOfCell[a], keyOfCell[b]));
  }

  /** For a range whose keys agree in the words before that one. */
  private void sort(int from, int to, int word) {
    if (to - from < LEAST_FOR_RADIX || word == MOST_WORDS) {
      compareWhole(cells, from, to, keyOfCell, keys);
      return;
    }
    long varyingBits = loadWords(from, to, word);
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      if ((varyingBits >>> shift & 0xFF) != 0) {
        sortByByte(from, to, shift);
      }
    }
    sortTies(from, to, word + 1);
  }

  /** Returns the bits in which the words differ. */
  private long loadWords(int from, int to, int word) {
    long varyingBits = 0;
    for (int at = from; at < to; at++) {
      words[at] = keys.sortWord(keyOfCell[cells[at]], word);
      varyingBits |= words[at] ^ words[from];
    }
    return varyingBits;
  }

  /** A counting sort, which keeps the order of cells that tie. */
  private void sortByByte(int from, int to, int shift) {
    Arrays.fill(positions, 0);
    for (int at = from; at < to; at++) {
      positions[byteOf(words[at], shift)]++;
    }
    for (int value = 0, position = from; value < BYTE_VALUES; value++) {
      int count = positions[value];
      positions[value] = position;
      position += count;
    }
    for (int at = from; at < to; at++) {
      int position = positions[byteOf(words[at], shift)]++;
      spareCells[position] = cells[at];
      spareWords[position] = words[at];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareCells, from, cells, from, to - from);
  }

  private static int byteOf(long word, int shift) {
    return (int) (word >>> shift) & 0xFF;
  }

  private void sortTies(int from, int to, int nextWord) {
    for (int start = from, end = from + 1; end <= to; end++) {
      if (end == to || words[end] != words[start]) {
        if (end - start > 1) {
          sort(start, end, nextWord);
        }
        start = end;
      }
    }
  }
}
