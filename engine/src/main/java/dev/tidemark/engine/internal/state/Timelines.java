package dev.tidemark.engine.internal.state;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * A {@link TimeQueue} whose slots can also be looked up by key and time. Each key has a sorted
 * array with room at both ends, so a stream that is roughly in order, or in reverse order, moves
 * few entries to place one.
 */
public final class Timelines {
  private static final int BYTES_PER_KEY = 32;
  private static final int FIRST_CAPACITY = 2;
  private static final int LONGEST_KEPT_ARRAY = 16;
  private static final int[] NO_SLOTS = {};

  private final KeyTable keys;
  private final TimeQueue queue = new TimeQueue();
  private int[] keyOfSlot = new int[16];
  private int[][] lines = {};
  private int[] starts = {};
  private int[] counts = {};
  private long lineCapacity;

  /** Each slot holds a reference to its key in that table. */
  public Timelines(KeyTable keys) {
    this.keys = keys;
  }

  /** Returns the new slot. */
  public int add(int key, long time) {
    int slot = queue.add(time);
    index(slot, key);
    return slot;
  }

  private void index(int slot, int key) {
    if (slot == keyOfSlot.length) {
      keyOfSlot = Arrays.copyOf(keyOfSlot, slot + slot / 2);
    }
    if (key >= lines.length) {
      growKeys(key + key / 2 + 16);
    }
    keyOfSlot[slot] = key;
    keys.retain(key);
    long time = queue.time(slot);
    insert(key, time == Long.MAX_VALUE ? counts[key] : firstFrom(key, time + 1), slot);
  }

  private void growKeys(int capacity) {
    lines = Arrays.copyOf(lines, capacity);
    Arrays.fill(lines, starts.length, capacity, NO_SLOTS);
    starts = Arrays.copyOf(starts, capacity);
    counts = Arrays.copyOf(counts, capacity);
  }

  private void insert(int key, int position, int slot) {
    int count = counts[key];
    boolean atFront = position < count / 2;
    if (atFront ? starts[key] == 0 : starts[key] + count == lines[key].length) {
      recentre(key);
    }
    int[] line = lines[key];
    int start = starts[key];
    if (atFront) {
      System.arraycopy(line, start, line, start - 1, position);
      starts[key] = --start;
    } else {
      System.arraycopy(line, start + position, line, start + position + 1, count - position);
    }
    line[start + position] = slot;
    counts[key]++;
  }

  /** Leaves room after the entries, and before them if there are two or more. */
  private void recentre(int key) {
    int count = counts[key];
    int[] line = lines[key];
    int wanted = Math.max(FIRST_CAPACITY, 2 * count);
    int[] target =
        line.length >= wanted && line.length <= 4 * wanted ? line : new int[wanted + count / 2];
    int start = count < 2 ? 0 : Math.max(1, (target.length - count) / 4);
    System.arraycopy(line, starts[key], target, start, count);
    replaceLine(key, target, start);
  }

  private void replaceLine(int key, int[] line, int start) {
    lineCapacity += line.length - lines[key].length;
    lines[key] = line;
    starts[key] = start;
  }

  /** How many slots the key has. */
  public int count(int key) {
    return key < counts.length ? counts[key] : 0;
  }

  /**
   * The position of the key's first slot at or after that time; {@link #count} if there is none.
   */
  public int firstFrom(int key, long time) {
    int low = 0;
    int high = count(key);
    if (high == 0 || queue.time(slotAt(key, high - 1)) < time) {
      return high;
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (queue.time(slotAt(key, middle)) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public int slotAt(int key, int position) {
    return lines[key][starts[key] + position];
  }

  public long time(int slot) {
    return queue.time(slot);
  }

  public int size() {
    return queue.size();
  }

  public int oldest() {
    return queue.oldest();
  }

  public long oldestTime() {
    return queue.oldestTime();
  }

  /** Returns its slot. The oldest of all is also the first of its key. */
  public int removeOldest() {
    int slot = queue.removeOldest();
    int key = keyOfSlot[slot];
    starts[key]++;
    if (--counts[key] == 0) {
      replaceLine(key, lines[key].length > LONGEST_KEPT_ARRAY ? NO_SLOTS : lines[key], 0);
    }
    keys.release(key);
    return slot;
  }

  /** Without the keys' texts. */
  public long estimatedBytes() {
    return queue.estimatedBytes()
        + Integer.BYTES * (keyOfSlot.length + lineCapacity)
        + (long) BYTES_PER_KEY * lines.length;
  }

  public void save(DataOutput out, TimeQueue.SlotState state) throws IOException {
    queue.save(
        out,
        slot -> {
          keys.save(keyOfSlot[slot], out);
          state.transfer(slot);
        });
  }

  public void restore(DataInput in, TimeQueue.SlotState state) throws IOException {
    queue.restore(
        in,
        slot -> {
          index(slot, keys.restore(in));
          state.transfer(slot);
        });
  }
}
