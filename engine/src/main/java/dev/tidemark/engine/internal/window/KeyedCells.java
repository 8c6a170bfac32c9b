package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.KeyTable;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;

/**
 * The aggregates of a slice or a window, with one cell for each key, numbered in order of creation.
 * Key ids are dense, so low ids find their cells in a plain array, whose length follows the number
 * of cells. Higher ids use a hash map, so a slice that holds few of many keys stays small.
 */
final class KeyedCells {
  static final int ABSENT = -1;

  private static final int ARRAY_IDS_PER_CELL = 3;

  final Cells cells;
  private final Aggregates aggregates;
  private int[] keyOfCell;
  private int[] cellOfLowKey = new int[0];
  private Int2IntOpenHashMap cellOfHighKey = newMap();
  private int size;

  KeyedCells(Aggregates aggregates, int capacity) {
    this.aggregates = aggregates;
    cells = aggregates.newCells(0);
    keyOfCell = new int[0];
    resize(capacity);
  }

  /** What the cells cost with their indexes, and the room that growth leaves spare on average. */
  static long estimatedBytes(long cellCount, Aggregates aggregates) {
    return cellCount * (32 + aggregates.bytesPerCell() * 5L / 4);
  }

  int find(int key) {
    return key < cellOfLowKey.length ? cellOfLowKey[key] : cellOfHighKey.get(key);
  }

  int findOrCreate(int key) {
    int cell = find(key);
    return cell == ABSENT ? create(key) : cell;
  }

  /** For a key that has no cell yet. */
  int create(int key) {
    if (size == keyOfCell.length) {
      resize(size + size / 2 + 2);
    }
    keyOfCell[size] = key;
    index(size);
    return size++;
  }

  private void resize(int capacity) {
    keyOfCell = Arrays.copyOf(keyOfCell, capacity);
    cells.resize(capacity);
    cellOfLowKey = new int[ARRAY_IDS_PER_CELL * capacity];
    Arrays.fill(cellOfLowKey, ABSENT);
    cellOfHighKey = cellOfHighKey.isEmpty() ? cellOfHighKey : newMap();
    for (int cell = 0; cell < size; cell++) {
      index(cell);
    }
  }

  private void index(int cell) {
    int key = keyOfCell[cell];
    if (key < cellOfLowKey.length) {
      cellOfLowKey[key] = cell;
    } else {
      cellOfHighKey.put(key, cell);
    }
  }

  private static Int2IntOpenHashMap newMap() {
    Int2IntOpenHashMap map = new Int2IntOpenHashMap(1);
    map.defaultReturnValue(ABSENT);
    return map;
  }

  void mergeAll(KeyedCells from) {
    for (int fromCell = 0; fromCell < from.size; fromCell++) {
      aggregates.merge(cells, findOrCreate(from.key(fromCell)), from.cells, fromCell);
    }
  }

  /** Merges the key's cell, if it has one, into the target's cell. */
  void mergeKeyInto(int key, Cells target, int targetCell) {
    int cell = find(key);
    if (cell != ABSENT) {
      aggregates.merge(target, targetCell, cells, cell);
    }
  }

  /** Makes the key's cell the merge of its cells in those parts, of which there must be one. */
  void rebuild(int key, List<KeyedCells> parts) {
    int cell = findOrCreate(key);
    cells.clear(cell);
    for (KeyedCells part : parts) {
      part.mergeKeyInto(key, cells, cell);
    }
  }

  int size() {
    return size;
  }

  int[] inOrderOfKeys(KeyTable keys) {
    return KeyOrder.of(keyOfCell, size, keys);
  }

  int key(int cell) {
    return keyOfCell[cell];
  }
}
