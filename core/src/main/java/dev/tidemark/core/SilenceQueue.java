package dev.tidemark.core;

import org.jspecify.annotations.Nullable;

/** The partitions that can go idle, longest silent first, so that finding one needs no scan. */
final class SilenceQueue {
  private @Nullable Partition first;
  private @Nullable Partition last;

  @Nullable Partition longestSilent() {
    return first;
  }

  /** Costs O(1) for a partition that has just been heard, as it goes to the end. */
  void insert(Partition partition) {
    Partition earlier = last;
    Partition later = null;
    while (earlier != null && earlier.heardAt > partition.heardAt) {
      later = earlier;
      earlier = earlier.heardEarlier;
    }
    link(earlier, partition);
    link(partition, later);
  }

  void remove(Partition partition) {
    link(partition.heardEarlier, partition.heardLater);
  }

  private void link(@Nullable Partition earlier, @Nullable Partition later) {
    if (earlier == null) {
      first = later;
    } else {
      earlier.heardLater = later;
    }
    if (later == null) {
      last = earlier;
    } else {
      later.heardEarlier = earlier;
    }
  }
}
