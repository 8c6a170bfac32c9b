package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.EventBatch;
import java.time.Duration;

/**
 * The future guard for a replay without arrival times, where the clock is the highest accepted
 * event time. A jump past the limit may be a wrong timestamp or just the morning after a quiet
 * night, so the next few rows vote on it. Rows wait here until their vote is in.
 */
public final class FutureLookahead {
  private static final int VOTERS = 5;

  public interface Downstream {
    /** Takes the first {@code rows} rows of the batch. */
    void judge(EventBatch batch, int rows);
  }

  private final long limit;
  private final Downstream downstream;
  private EventBatch waiting;
  private EventBatch spare;
  private boolean started;
  private long highest;

  public FutureLookahead(Duration limit, int valueColumns, Downstream downstream) {
    this.limit = Durations.nonNegativeMillis(limit, "the future limit");
    this.downstream = downstream;
    waiting = new EventBatch(valueColumns);
    spare = new EventBatch(valueColumns);
  }

  public void process(EventBatch batch) {
    if (waiting.size() == 0) {
      release(batch, false);
      return;
    }
    for (int row = 0; row < batch.size(); row++) {
      waiting.append(batch, row);
    }
    release(waiting, false);
  }

  public void finish() {
    release(waiting, true);
  }

  private void release(EventBatch batch, boolean isLast) {
    int decided = decide(batch, isLast);
    downstream.judge(batch, decided);
    EventBatch undecided = spare;
    for (int row = decided; row < batch.size(); row++) {
      undecided.append(batch, row);
    }
    spare = waiting;
    spare.clear();
    waiting = undecided;
  }

  /** Marks the future rows, and returns how many rows it could decide. */
  private int decide(EventBatch batch, boolean isLast) {
    for (int row = 0; row < batch.size(); row++) {
      if (!batch.isEvent(row)) {
        continue;
      }
      long time = batch.time(row);
      // The first row has no clock to be ahead of, but would ruin the run just the same.
      boolean suspect = !started || Saturating.subtract(time, highest) > limit;
      if (suspect && !isLast && row + VOTERS >= batch.size()) {
        return row;
      }
      if (suspect && !isConfirmed(batch, row)) {
        batch.markFuture(row);
      } else {
        highest = started ? Math.max(highest, time) : time;
        started = true;
      }
    }
    return batch.size();
  }

  /** A row confirms a jump by being nearer to where it led than to where it came from. */
  private boolean isConfirmed(EventBatch batch, int suspect) {
    long time = batch.time(suspect);
    long bar = started ? time / 2 + highest / 2 : Saturating.subtract(time, limit);
    int votes = 0;
    int confirming = 0;
    for (int row = suspect + 1; row <= suspect + VOTERS && row < batch.size(); row++) {
      if (batch.isEvent(row)) {
        votes++;
        confirming += batch.time(row) >= bar ? 1 : 0;
      }
    }
    return votes == 0 || 2 * confirming > votes;
  }
}
