package dev.tidemark.job.internal;

import dev.tidemark.job.TidemarkException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a run's partitions dense slots in the order in which they are first named. Safe to share
 * between the threads that read and the one that runs the engine.
 */
public final class PartitionTable {
  public static final int MAX_PARTITIONS = 100_000;
  public static final int MAX_NAME_LENGTH = 255;

  private final Map<String, Integer> slots = new HashMap<>();
  private final List<String> names = new ArrayList<>();

  public synchronized int slotOf(String name) {
    Integer known = slots.get(name);
    if (known != null) {
      return known;
    }
    if (names.size() == MAX_PARTITIONS) {
      throw new TidemarkException(
          Texts.quote(name)
              + " would pass the limit of "
              + Texts.count(MAX_PARTITIONS, "partition")
              + "; a partition is a source with its own watermark, so a column with this many"
              + " values is more likely meant as a key");
    }
    slots.put(name, names.size());
    names.add(name);
    return names.size() - 1;
  }

  /** Empty for the one partition of a stream that names none. */
  public synchronized String name(int slot) {
    return slot < names.size() ? names.get(slot) : "";
  }

  /** By slot. */
  public synchronized List<String> names() {
    return List.copyOf(names);
  }

  public synchronized int size() {
    return names.size();
  }
}
