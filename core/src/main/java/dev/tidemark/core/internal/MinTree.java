package dev.tidemark.core.internal;

import java.util.Arrays;

/**
 * The minimum over dense slots, as a tournament tree: reading it costs O(1), and changing a slot
 * O(log n). A slot without a value takes no part.
 */
public final class MinTree {
  private static final long ABSENT = Long.MAX_VALUE;
  private static final int LEVEL_TO_STOP_AT = 4;

  /** The root is node 1, node n has children 2n and 2n + 1, and the upper half are the slots. */
  private long[] nodes = {ABSENT, ABSENT};

  public void set(int slot, long value) {
    while (slot >= nodes.length / 2) {
      grow();
    }
    long[] tree = nodes;
    int node = tree.length / 2 + slot;
    long least = value;
    for (int level = 0; node > 1; node >>= 1, level++) {
      // A test to stop early is unpredictable near the leaves, and worth its cost only further up.
      if (level == LEVEL_TO_STOP_AT && tree[node] == least) {
        return;
      }
      tree[node] = least;
      least = Math.min(least, tree[node ^ 1]);
    }
    tree[1] = least;
  }

  public void clear(int slot) {
    set(slot, ABSENT);
  }

  /** Meaningful only while some slot has a value. */
  public long min() {
    return nodes[1];
  }

  /** The lowest slot that holds {@link #min}. */
  public int slotOfMin() {
    int node = 1;
    while (node < nodes.length / 2) {
      node = nodes[2 * node] == nodes[node] ? 2 * node : 2 * node + 1;
    }
    return node - nodes.length / 2;
  }

  private void grow() {
    int slots = nodes.length / 2;
    long[] larger = new long[4 * slots];
    Arrays.fill(larger, ABSENT);
    System.arraycopy(nodes, slots, larger, 2 * slots, slots);
    for (int node = 2 * slots - 1; node > 0; node--) {
      larger[node] = Math.min(larger[2 * node], larger[2 * node + 1]);
    }
    nodes = larger;
  }
}
