package dev.tidemark.advisor.findings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An even sample of a sequence of any length: every item, then every second, every fourth... */
final class EvenSample<T> {
  private final List<T> kept = new ArrayList<>();
  private final int capacity;
  private long stride = 1;
  private long seen;

  EvenSample(int capacity) {
    this.capacity = capacity;
  }

  /** Counts an item, and returns whether to {@link #keep} it. Only a kept one need be made. */
  boolean wantsNext() {
    return (seen++ & (stride - 1)) == 0;
  }

  void keep(T item) {
    if (kept.size() == capacity) {
      for (int i = 0; i < capacity / 2; i++) {
        kept.set(i, kept.get(2 * i));
      }
      kept.subList(capacity / 2, capacity).clear();
      stride *= 2;
    }
    kept.add(item);
  }

  List<T> items() {
    return Collections.unmodifiableList(kept);
  }
}
