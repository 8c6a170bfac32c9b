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
 * Finds the senders with the most of some kind of row, among any number of senders, by the method
 * of Misra and Gries. A sender's share is never overstated, and is understated by at most 1/17.
 */
final class FrequentSenders {
  private static final int SLOTS = 16;

  /** A name is read only from this count on, so senders that come and go cause no allocation. */
  private static final int LEAST_NAMED_COUNT = 4;

  private static final int MOST_NAMED = 3;

  /** A sender stands out if its share here is this much above its share of all rows. */
  private static final double LEAST_EXCESS_SHARE = 0.15;

  private long[] senders = new long[SLOTS];
  private long[] counts = new long[SLOTS];
  private final String[] names = new String[SLOTS];
  private long rows;

  FrequentSenders() {
    Arrays.fill(names, "");
  }

  void add(long sender, SenderColumn column, Batch batch, int row) {
    rows++;
    if (sender == Observation.NO_SENDER) {
      return;
    }
    int free = -1;
    for (int slot = 0; slot < SLOTS; slot++) {
      if (senders[slot] == sender) {
        if (++counts[slot] == LEAST_NAMED_COUNT && names[slot].isEmpty()) {
          names[slot] = column.nameAt(batch, row);
        }
        return;
      }
      free = counts[slot] == 0 ? slot : free;
    }
    if (free >= 0) {
      senders[free] = sender;
      counts[free] = 1;
      names[free] = "";
    } else {
      for (int slot = 0; slot < SLOTS; slot++) {
        counts[slot]--;
      }
    }
  }

  /** The few senders that have clearly more of these rows than of all rows, the greatest first. */
  List<BudgetOutcome.Sender> standingOutFrom(FrequentSenders all) {
    return IntStream.range(0, SLOTS)
        .filter(slot -> !names[slot].isEmpty())
        .filter(slot -> shareOf(senders[slot]) >= all.shareOf(senders[slot]) + LEAST_EXCESS_SHARE)
        .mapToObj(slot -> new BudgetOutcome.Sender(names[slot], shareOf(senders[slot])))
        .sorted(Comparator.comparingDouble(BudgetOutcome.Sender::share).reversed())
        .limit(MOST_NAMED)
        .toList();
  }

  private double shareOf(long sender) {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (senders[slot] == sender) {
        return (double) counts[slot] / (double) Math.max(1, rows);
      }
    }
    return 0;
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(rows);
    Stored.writeLongs(senders, out);
    Stored.writeLongs(counts, out);
    Stored.writeTexts(List.of(names), out);
  }

  void restore(DataInput in) throws IOException {
    rows = in.readLong();
    senders = Stored.readLongs(in);
    counts = Stored.readLongs(in);
    System.arraycopy(Stored.readTexts(in).toArray(String[]::new), 0, names, 0, SLOTS);
  }
}
