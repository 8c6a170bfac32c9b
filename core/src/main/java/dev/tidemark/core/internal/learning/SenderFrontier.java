package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.MinTree;
import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the earliest event time that a sender may still owe. A sender is waited for only as long as
 * its events are worth, so none holds the watermark for ever.
 *
 * <p>It tracks a fixed number of senders, those heard most recently. That costs little: a sender
 * with a thousandth of the events is worth almost no wait.
 */
final class SenderFrontier {
  private static final int SLOT_BITS = 10;
  private static final int SLOTS = 1 << SLOT_BITS;

  /** A sender may be in any of this many slots, starting from the one that it hashes to. */
  private static final int PROBES = 4;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final long NOT_AWAITED = Long.MIN_VALUE;

  private final long[] senders = new long[SLOTS];
  private final @Nullable SenderRhythm[] rhythms = new SenderRhythm[SLOTS];

  /** For each slot, the highest event time beyond which its sender is given up. */
  private final long[] awaitedUntil = new long[SLOTS];

  private final MinTree dueTimes = new MinTree();

  SenderFrontier() {
    Arrays.fill(awaitedUntil, NOT_AWAITED);
  }

  /**
   * Learns from one event.
   *
   * @param priceMillis how long a sender of all events would be worth waiting for
   * @param millisPerEvent the pace of the whole stream
   */
  void add(long sender, long time, double priceMillis, double millisPerEvent) {
    int slot = slotFor(sender);
    SenderRhythm rhythm = rhythms[slot];
    if (rhythm == null || senders[slot] != sender) {
      admit(slot, sender).startAt(time);
      stopAwaiting(slot);
      return;
    }
    rhythm.add(time);
    if (rhythm.isInOrder()) {
      double shareOfEvents = Math.min(1, millisPerEvent / rhythm.meanGap());
      awaitedUntil[slot] = Saturating.add(rhythm.nextDue(), (long) (priceMillis * shareOfEvents));
      dueTimes.set(slot, rhythm.nextDue());
    } else {
      stopAwaiting(slot);
    }
  }

  /** Gives up the senders that are overdue, and returns the earliest time that another owes. */
  long earliestOwed(long highestTime) {
    while (dueTimes.min() < highestTime) {
      int slot = dueTimes.slotOfMin();
      if (awaitedUntil[slot] >= highestTime) {
        return dueTimes.min();
      }
      stopAwaiting(slot);
    }
    return highestTime;
  }

  /** The sender's own slot, or else a free one, or else that of the longest silent. */
  private int slotFor(long sender) {
    int home = (int) ((sender * GOLDEN_RATIO) >>> (Long.SIZE - SLOT_BITS));
    int longestSilent = home;
    long earliest = Long.MAX_VALUE;
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = (home + probe) % SLOTS;
      SenderRhythm rhythm = rhythms[slot];
      if (rhythm == null || senders[slot] == sender) {
        return slot;
      }
      if (rhythm.latest() < earliest) {
        earliest = rhythm.latest();
        longestSilent = slot;
      }
    }
    return longestSilent;
  }

  private SenderRhythm admit(int slot, long sender) {
    senders[slot] = sender;
    SenderRhythm rhythm = rhythms[slot];
    if (rhythm == null) {
      rhythm = new SenderRhythm();
      rhythms[slot] = rhythm;
    }
    return rhythm;
  }

  private void stopAwaiting(int slot) {
    if (awaitedUntil[slot] != NOT_AWAITED) {
      awaitedUntil[slot] = NOT_AWAITED;
      dueTimes.clear(slot);
    }
  }

  void save(DataOutput out) throws IOException {
    for (int slot = 0; slot < SLOTS; slot++) {
      SenderRhythm rhythm = rhythms[slot];
      out.writeBoolean(rhythm != null);
      if (rhythm != null) {
        out.writeLong(senders[slot]);
        out.writeLong(awaitedUntil[slot]);
        rhythm.save(out);
      }
    }
  }

  void restore(DataInput in) throws IOException {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (in.readBoolean()) {
        SenderRhythm rhythm = admit(slot, in.readLong());
        awaitedUntil[slot] = in.readLong();
        rhythm.restore(in);
        if (awaitedUntil[slot] != NOT_AWAITED) {
          dueTimes.set(slot, rhythm.nextDue());
        }
      }
    }
  }
}
