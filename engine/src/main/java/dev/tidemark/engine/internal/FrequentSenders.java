package dev.tidemark.engine.internal;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the senders whose rows have the most weight, among any number of senders, by the method of
 * Misra and Gries. A sender's share is never overstated, and is understated by at most 1/17.
 */
final class FrequentSenders {
  private static final int SLOTS = 16;

  /** A name is read only after this many rows, so senders that come and go cause no allocation. */
  private static final int LEAST_NAMED_ROWS = 4;

  private static final int MOST_NAMED = 3;

  /** A sender stands out if its share here is this much above its share of all rows. */
  private static final double LEAST_EXCESS_SHARE = 0.15;

  private final SenderColumn column;
  private final long[] senders = new long[SLOTS];
  private final double[] weights = new double[SLOTS];

  /** How many rows each sender has had since it got its slot. */
  private final long[] rows = new long[SLOTS];

  private final String[] names = new String[SLOTS];
  private double totalWeight;

  FrequentSenders(SenderColumn column) {
    this.column = column;
    Arrays.fill(senders, Observation.NO_SENDER);
    Arrays.fill(names, "");
  }

  void add(long sender, double weight, Batch batch, int row) {
    totalWeight += weight;
    if (sender == Observation.NO_SENDER) {
      return;
    }
    int slot = slotOf(sender);
    if (slot < 0) {
      replaceLightest(sender, weight);
      return;
    }
    weights[slot] += weight;
    if (++rows[slot] == LEAST_NAMED_ROWS) {
      names[slot] = column.nameAt(batch, row);
    }
  }

  private int slotOf(long sender) {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (senders[slot] == sender) {
        return slot;
      }
    }
    return -1;
  }

  /** All senders give up the same weight, until the new one or the lightest has none left. */
  private void replaceLightest(long sender, double weight) {
    int lightest = 0;
    for (int slot = 1; slot < SLOTS; slot++) {
      lightest = weights[slot] < weights[lightest] ? slot : lightest;
    }
    double givenUp = Math.min(weight, weights[lightest]);
    for (int slot = 0; slot < SLOTS; slot++) {
      weights[slot] -= givenUp;
    }
    if (weight > givenUp) {
      senders[lightest] = sender;
      weights[lightest] = weight - givenUp;
      rows[lightest] = 1;
      names[lightest] = "";
    }
  }

  /** The few senders that have clearly more of this weight than of all rows, the greatest first. */
  List<BudgetOutcome.Sender> standingOutFrom(FrequentSenders all) {
    return IntStream.range(0, SLOTS)
        .filter(slot -> !names[slot].isEmpty())
        .filter(slot -> shareAt(slot) >= all.shareOf(senders[slot]) + LEAST_EXCESS_SHARE)
        .mapToObj(slot -> new BudgetOutcome.Sender(names[slot], shareAt(slot)))
        .sorted(Comparator.comparingDouble(BudgetOutcome.Sender::share).reversed())
        .limit(MOST_NAMED)
        .toList();
  }

  private double shareOf(long sender) {
    int slot = slotOf(sender);
    return slot < 0 ? 0 : shareAt(slot);
  }

  private double shareAt(int slot) {
    return weights[slot] / totalWeight;
  }

  void save(DataOutput out) throws IOException {
    out.writeDouble(totalWeight);
    for (int slot = 0; slot < SLOTS; slot++) {
      out.writeLong(senders[slot]);
      out.writeDouble(weights[slot]);
      out.writeLong(rows[slot]);
      Stored.writeText(names[slot], out);
    }
  }

  void restore(DataInput in) throws IOException {
    totalWeight = in.readDouble();
    for (int slot = 0; slot < SLOTS; slot++) {
      senders[slot] = in.readLong();
      weights[slot] = in.readDouble();
      rows[slot] = in.readLong();
      names[slot] = Stored.readText(in);
    }
  }
}
