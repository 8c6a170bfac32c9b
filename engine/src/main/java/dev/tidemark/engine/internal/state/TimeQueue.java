package dev.tidemark.engine.internal.state;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeaps;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * Gives out small, reusable slots, and takes them back in order of time; equal times in the order
 * in which they came. Each step costs O(log size).
 */
public final class TimeQueue {
  private static final int BYTES_PER_SLOT = 24;

  /** Saves or restores what the owner keeps for one slot. */
  public interface SlotState {
    void transfer(int slot) throws IOException;
  }

  private final IntComparator order = this::compare;
  private final IntArrayList free = new IntArrayList();
  private int[] heap = new int[16];
  private long[] times = new long[16];
  private long[] turns = new long[16];
  private long nextTurn;
  private int size;

  public int add(long time) {
    int slot = free.isEmpty() ? size : free.popInt();
    if (slot == times.length) {
      times = Arrays.copyOf(times, slot + slot / 2);
      turns = Arrays.copyOf(turns, times.length);
      heap = Arrays.copyOf(heap, times.length);
    }
    times[slot] = time;
    turns[slot] = nextTurn++;
    heap[size++] = slot;
    IntHeaps.upHeap(heap, size, size - 1, order);
    return slot;
  }

  private int compare(int a, int b) {
    return times[a] != times[b]
        ? Long.compare(times[a], times[b])
        : Long.compare(turns[a], turns[b]);
  }

  public int size() {
    return size;
  }

  public long time(int slot) {
    return times[slot];
  }

  public int oldest() {
    return heap[0];
  }

  public long oldestTime() {
    return times[heap[0]];
  }

  /** Returns its slot, which the next {@link #add} may give out again. */
  public int removeOldest() {
    int slot = heap[0];
    heap[0] = heap[--size];
    if (size > 0) {
      IntHeaps.downHeap(heap, size, 0, order);
    }
    free.push(slot);
    return slot;
  }

  public long estimatedBytes() {
    return (long) BYTES_PER_SLOT * times.length;
  }

  public void save(DataOutput out, SlotState state) throws IOException {
    int[] slots = Arrays.copyOf(heap, size);
    IntArrays.quickSort(slots, order);
    out.writeInt(size);
    for (int slot : slots) {
      out.writeLong(times[slot]);
      state.transfer(slot);
    }
  }

  public void restore(DataInput in, SlotState state) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      state.transfer(add(in.readLong()));
    }
  }
}
