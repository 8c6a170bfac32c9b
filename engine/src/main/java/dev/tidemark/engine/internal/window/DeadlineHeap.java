package dev.tidemark.engine.internal.window;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;

/** A binary min-heap of small ids by deadline, in which any id can be moved or removed. */
final class DeadlineHeap {
  private static final int ABSENT = 0;

  /** One in this many. */
  private static final int LEAST_SHARE_TO_REBUILD = 16;

  /** This and {@link #ids} are indexed by position in the heap, which starts at 1. */
  private long[] deadlines = new long[16];

  private int[] ids = new int[16];
  private int[] positionOfId = new int[16];
  private int size;

  int size() {
    return size;
  }

  /** The id at a position from 1 to {@link #size}; the first has the lowest deadline. */
  int idAt(int position) {
    return ids[position];
  }

  /** {@code Long.MAX_VALUE} if it is empty. */
  long lowest() {
    return size == 0 ? Long.MAX_VALUE : deadlines[1];
  }

  boolean hasDue(long time) {
    return size > 0 && deadlines[1] <= time;
  }

  /** Adds the id, or moves it if it is there. */
  void set(int id, long deadline) {
    if (id >= positionOfId.length) {
      positionOfId = Arrays.copyOf(positionOfId, id + id / 2);
    }
    int position = positionOfId[id];
    if (position == ABSENT) {
      position = ++size;
      if (size == ids.length) {
        ids = Arrays.copyOf(ids, size + size / 2);
        deadlines = Arrays.copyOf(deadlines, ids.length);
      }
    }
    sift(position, id, deadline);
  }

  void remove(int id) {
    int position = positionOfId[id];
    positionOfId[id] = ABSENT;
    int last = size--;
    if (position != last) {
      sift(position, ids[last], deadlines[last]);
    }
  }

  /**
   * Moves all ids that are due at that time to the list. Where fixed windows end, those are a large
   * share of the heap, and building it again from the others costs less than removing each.
   */
  void takeDue(long time, IntList taken) {
    if (countDue(1, time) <= size / LEAST_SHARE_TO_REBUILD) {
      while (hasDue(time)) {
        taken.add(ids[1]);
        remove(ids[1]);
      }
      return;
    }
    int sizeBefore = size;
    size = 0;
    for (int position = 1; position <= sizeBefore; position++) {
      if (deadlines[position] <= time) {
        taken.add(ids[position]);
        positionOfId[ids[position]] = ABSENT;
      } else {
        sift(++size, ids[position], deadlines[position]);
      }
    }
  }

  private int countDue(int position, long time) {
    return position > size || deadlines[position] > time
        ? 0
        : 1 + countDue(2 * position, time) + countDue(2 * position + 1, time);
  }

  /** Reads what {@link #set} will need for those ids. Returns a sum, so the reads are kept. */
  long preload(int[] someIds, int count) {
    long read = 0;
    for (int i = 0; i < count; i++) {
      read += positionOfId[Math.min(someIds[i], positionOfId.length - 1)];
    }
    return read;
  }

  long estimatedBytes() {
    return 12L * ids.length + 4L * positionOfId.length;
  }

  /** Puts the entry at that position, and moves it up or down until the heap is in order. */
  private void sift(int from, int id, long deadline) {
    int hole = from;
    while (hole > 1 && deadlines[hole / 2] > deadline) {
      place(hole, ids[hole / 2], deadlines[hole / 2]);
      hole /= 2;
    }
    for (int child = 2 * hole; child <= size; child = 2 * hole) {
      child += child < size && deadlines[child + 1] < deadlines[child] ? 1 : 0;
      if (deadlines[child] >= deadline) {
        break;
      }
      place(hole, ids[child], deadlines[child]);
      hole = child;
    }
    place(hole, id, deadline);
  }

  private void place(int position, int id, long deadline) {
    ids[position] = id;
    deadlines[position] = deadline;
    positionOfId[id] = position;
  }
}
