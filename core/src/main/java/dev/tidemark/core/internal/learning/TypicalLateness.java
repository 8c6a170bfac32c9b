package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The size of the lateness that a budget is about, which is the unit of its prices and limits. It
 * cuts the stream into blocks and takes the lateness that a third of them exceed. On an even stream
 * that is near the delay which loses the budget. Unlike a percentile of all events, it is not moved
 * by a burst, which fills only a block or two however late it is.
 */
final class TypicalLateness {
  /** In events for each one that may be lost. */
  private static final double BLOCK_LENGTH = 0.4;

  /** About the share of such blocks that hold a loss when the budget is just met. */
  private static final double SHARE_OF_BLOCKS = 0.35;

  private static final int SHORTEST_BLOCK = 12;
  private static final int LEAST_BLOCKS = 8;

  /** In long memories. The unit should move more slowly than what is measured in it. */
  private static final double MEMORY = 1.5;

  private final double fullBlockEvents;
  private final LatenessHistogram blockMaxima = new LatenessHistogram();
  private long greatestInBlock;
  private int eventsInBlock;
  private long millis = 1;

  TypicalLateness(double budget) {
    fullBlockEvents = BLOCK_LENGTH / budget;
  }

  void add(long latenessMillis, StreamPace pace) {
    greatestInBlock = Math.max(greatestInBlock, latenessMillis);
    eventsInBlock++;
    if (eventsInBlock >= fullBlockEvents
        || (eventsInBlock >= SHORTEST_BLOCK && eventsInBlock >= pace.events() / LEAST_BLOCKS)) {
      endBlock(pace);
    }
  }

  private void endBlock(StreamPace pace) {
    // A block that was all in order says nothing of how late a late event is.
    if (greatestInBlock > 0) {
      blockMaxima.fade(StreamPace.fading(eventsInBlock, MEMORY * pace.longMemory()));
      blockMaxima.add(greatestInBlock, eventsInBlock);
      millis = blockMaxima.boundExceededBy(SHARE_OF_BLOCKS);
    }
    greatestInBlock = 0;
    eventsInBlock = 0;
  }

  /** At least 1. */
  long millis() {
    return millis;
  }

  void save(DataOutput out) throws IOException {
    blockMaxima.save(out);
    out.writeLong(greatestInBlock);
    out.writeInt(eventsInBlock);
    out.writeLong(millis);
  }

  void restore(DataInput in) throws IOException {
    blockMaxima.restore(in);
    greatestInBlock = in.readLong();
    eventsInBlock = in.readInt();
    millis = in.readLong();
  }
}
