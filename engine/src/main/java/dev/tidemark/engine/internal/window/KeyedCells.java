package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** A cell for each key that has been asked for, numbered in that order. */
final class KeyedCells {
  static final int ABSENT = -1;

  final Cells cells;
  private final Int2IntOpenHashMap cellOfKey;
  private int[] keyOfCell;

  KeyedCells(Aggregates aggregates, int capacity) {
    cells = aggregates.newCells(capacity);
    keyOfCell = new int[capacity];
    cellOfKey = new Int2IntOpenHashMap(capacity, 0.5f);
    cellOfKey.defaultReturnValue(ABSENT);
  }

  /** What each cell costs beside its words, with the room that growth leaves spare on average. */
  static long estimatedBytes(long cellCount, Aggregates aggregates) {
    return cellCount * (30 + aggregates.bytesPerCell() * 5L / 4);
  }

  int find(int key) {
    return cellOfKey.get(key);
  }

  /** For a key that has no cell yet. */
  int create(int key) {
    int cell = size();
    if (cell == keyOfCell.length) {
      int capacity = cell + cell / 2 + 2;
      keyOfCell = Arrays.copyOf(keyOfCell, capacity);
      cells.resize(capacity);
    }
    keyOfCell[cell] = key;
    cellOfKey.put(key, cell);
    return cell;
  }

  void mergeAll(KeyedCells from, Aggregates aggregates) {
    for (int fromCell = 0; fromCell < from.size(); fromCell++) {
      int key = from.key(fromCell);
      int cell = find(key);
      aggregates.merge(cells, cell == ABSENT ? create(key) : cell, from.cells, fromCell);
    }
  }

  int size() {
    return cellOfKey.size();
  }

  int key(int cell) {
    return keyOfCell[cell];
  }

  int[] cellsInKeyOrder(KeyTable keys) {
    int[] order = new int[size()];
    for (int cell = 0; cell < order.length; cell++) {
      order[cell] = cell;
    }
    IntArrays.mergeSort(order, (a, b) -> keys.compare(keyOfCell[a], keyOfCell[b]));
    return order;
  }
}
