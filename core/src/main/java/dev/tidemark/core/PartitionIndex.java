package dev.tidemark.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds partitions by id without boxing, and numbers them densely for the {@link MinTree}. */
final class PartitionIndex {
  private final List<Partition> bySlot = new ArrayList<>();

  /** Open addressing, at most half full. Ids that count up from 0 never collide. */
  private @Nullable Partition[] byId = new Partition[16];

  @Nullable Partition find(int id) {
    Partition direct = byId[id & (byId.length - 1)];
    return direct != null && direct.id == id ? direct : byId[position(id)];
  }

  Partition atSlot(int slot) {
    return bySlot.get(slot);
  }

  /** In slot order. */
  List<Partition> all() {
    return bySlot;
  }

  void add(Partition partition) {
    partition.slot = bySlot.size();
    bySlot.add(partition);
    byId[position(partition.id)] = partition;
    if (2 * bySlot.size() > byId.length) {
      rebuild(2 * byId.length);
    }
  }

  /** Costs O(n), and renumbers the partitions after it. */
  void remove(Partition partition) {
    bySlot.remove(partition.slot);
    rebuild(byId.length);
  }

  private void rebuild(int capacity) {
    byId = new Partition[capacity];
    for (int slot = 0; slot < bySlot.size(); slot++) {
      Partition partition = bySlot.get(slot);
      partition.slot = slot;
      byId[position(partition.id)] = partition;
    }
  }

  private int position(int id) {
    int mask = byId.length - 1;
    int position = (id + (((id & ~mask) * 0x9E3779B9) >>> 12)) & mask;
    for (Partition taken; (taken = byId[position]) != null && taken.id != id; ) {
      position = (position + 1) & mask;
    }
    return position;
  }
}
