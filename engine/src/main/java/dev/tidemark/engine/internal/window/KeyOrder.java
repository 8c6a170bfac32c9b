package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.KeyTable;
import it.unimi.dsi.fastutil.Arrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * Sorts a window's cells by their keys. Keys lie scattered in memory, so it copies one word of each
 * into an array and sorts that, and goes on to the next word only where many keys tie.
 */
final class KeyOrder {
  private static final int FEW_TIES = 8;

  /** Keys that still tie after this many words are compared whole, which bounds the recursion. */
  private static final int MOST_WORDS = 8;

  private final KeyedCells window;
  private final KeyTable keys;
  private final int[] cells;
  private final long[] words;

  private KeyOrder(KeyedCells window, KeyTable keys) {
    this.window = window;
    this.keys = keys;
    cells = new int[window.size()];
    words = new long[window.size()];
    for (int cell = 0; cell < cells.length; cell++) {
      cells[cell] = cell;
    }
  }

  static int[] cellsOf(KeyedCells window, KeyTable keys) {
    KeyOrder order = new KeyOrder(window, keys);
    order.sort(0, window.size(), 0);
    return order.cells;
  }

  /** For a range whose keys agree in the words before that one. */
  private void sort(int from, int to, int word) {
    if (to - from <= FEW_TIES || word == MOST_WORDS) {
      IntArrays.quickSort(cells, from, to, (a, b) -> keys.compare(window.key(a), window.key(b)));
      return;
    }
    for (int at = from; at < to; at++) {
      words[at] = keys.sortWord(window.key(cells[at]), word);
    }
    Arrays.quickSort(from, to, (a, b) -> Long.compare(words[a], words[b]), this::swap);
    for (int start = from, end = from + 1; end <= to; end++) {
      if (end == to || words[end] != words[start]) {
        if (end - start > 1) {
          sort(start, end, word + 1);
        }
        start = end;
      }
    }
  }

  private void swap(int a, int b) {
    IntArrays.swap(cells, a, b);
    LongArrays.swap(words, a, b);
  }
}
