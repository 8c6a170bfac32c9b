package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The size of the lateness that a budget is about, which is the unit of its prices and limits. It
 * cuts the stream into blocks and takes the lateness that 30% of them exceed. On an even stream
 * that is near the delay which loses the budget. Unlike a percentile of all events, it is not moved
 * by a burst, which fills only a block or two however late it is.
 */
final class TypicalLateness {
  /** In events for each one that may be lost. */
  private static final double BLOCK_LENGTH = 0.4;

  /** About the share of such blocks that hold a loss when the budget is just met. */
  private static final double SHARE_OF_BLOCKS = 0.3;

  // A young stream has shorter blocks, so that there is a unit from its first choice on.
  private static final int SHORTEST_BLOCK = 12;
  private static final int LEAST_BLOCKS = 8;

  /**
   * In events for each one that may be lost. A rise that fills half of this memory is a new regime
   * and no burst, so it counts at once, at half its size.
   */
  private static final double RECENT_MEMORY = 3;

  /**
   * A block that is all in order says little of how late a late event is, but a stream of hardly
   * anything else must not wait because of its few late events.
   */
  private static final double WEIGHT_IN_ORDER = 0.1;

  private final double budget;
  private final LatenessHistogram longRun = new LatenessHistogram();
  private final LatenessHistogram recent = new LatenessHistogram();
  private long greatestInBlock;
  private int samplesInBlock;
  private long millis = 1;

  TypicalLateness(double budget) {
    this.budget = budget;
  }

  void add(long latenessMillis, StreamPace pace) {
    greatestInBlock = Math.max(greatestInBlock, latenessMillis);
    samplesInBlock++;
    if (samplesInBlock * budget >= BLOCK_LENGTH
        || (samplesInBlock >= SHORTEST_BLOCK && samplesInBlock >= pace.events() / LEAST_BLOCKS)) {
      endBlock(pace);
    }
  }

  private void endBlock(StreamPace pace) {
    double events = (double) samplesInBlock * pace.eventsPerSample();
    longRun.fade(StreamPace.fading(events, pace.longMemory()));
    longRun.add(greatestInBlock, greatestInBlock > 0 ? events : WEIGHT_IN_ORDER * events);
    recent.fade(StreamPace.fading(samplesInBlock, RECENT_MEMORY / budget));
    recent.add(greatestInBlock, samplesInBlock);
    long ofNewRegime = recent.boundExceededBy(0.5) / 2;
    millis = Math.max(1, Math.max(longRunMillis(), ofNewRegime));
    greatestInBlock = 0;
    samplesInBlock = 0;
  }

  /** At least 1. */
  long millis() {
    return millis;
  }

  /** Without regard to a new regime, which may yet turn out to be a long burst. */
  long longRunMillis() {
    return longRun.boundExceededBy(SHARE_OF_BLOCKS);
  }

  void save(DataOutput out) throws IOException {
    longRun.save(out);
    recent.save(out);
    out.writeLong(greatestInBlock);
    out.writeInt(samplesInBlock);
    out.writeLong(millis);
  }

  void restore(DataInput in) throws IOException {
    longRun.restore(in);
    recent.restore(in);
    greatestInBlock = in.readLong();
    samplesInBlock = in.readInt();
    millis = in.readLong();
  }
}
