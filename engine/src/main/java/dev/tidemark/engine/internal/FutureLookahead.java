package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;

/**
 * The future guard for a replay without arrival times, where the clock is the highest accepted
 * event time. A jump past the limit may be a wrong timestamp or just the morning after a quiet
 * night, so the next few rows vote on it. Rows wait here until their vote is in.
 */
public final class FutureLookahead {
  private static final int VOTERS = 5;

  public interface Downstream {
    /** Takes the batch's rows from {@code from} up to, but not including, {@code to}. */
    void judge(EventBatch batch, int from, int to);
  }

  private final long limit;
  private final RowFormat format;
  private final Downstream downstream;
  private EventBatch waiting;
  private EventBatch spare;
  private boolean started;
  private long highest;

  public FutureLookahead(Duration limit, Schema schema, Downstream downstream) {
    this.format = RowFormat.of(schema);
    this.limit = Durations.nonNegativeMillis(limit, "the future limit");
    this.downstream = downstream;
    waiting = new EventBatch(schema);
    spare = new EventBatch(schema);
  }

  public void process(EventBatch batch, int from, int to) {
    if (waiting.size() == 0) {
      release(batch, from, to, false);
      return;
    }
    for (int row = from; row < to; row++) {
      waiting.append(batch, row);
    }
    release(waiting, 0, waiting.size(), false);
  }

  public void finish() {
    release(waiting, 0, waiting.size(), true);
  }

  private void release(EventBatch batch, int from, int to, boolean isLast) {
    int decided = decide(batch, from, to, isLast);
    downstream.judge(batch, from, decided);
    EventBatch undecided = spare;
    for (int row = decided; row < to; row++) {
      undecided.append(batch, row);
    }
    spare = waiting;
    spare.clear();
    waiting = undecided;
  }

  /** Marks the future rows, and returns the first row that it could not decide. */
  private int decide(EventBatch batch, int from, int to, boolean isLast) {
    for (int row = from; row < to; row++) {
      if (!batch.isEvent(row)) {
        continue;
      }
      long time = batch.time(row);
      // The first row has no clock to be ahead of, but would ruin the run just the same.
      boolean suspect = !started || Saturating.subtract(time, highest) > limit;
      if (suspect && !isLast && row + VOTERS >= to) {
        return row;
      }
      if (suspect && !isConfirmed(batch, row, to)) {
        batch.markFuture(row);
      } else {
        highest = started ? Math.max(highest, time) : time;
        started = true;
      }
    }
    return to;
  }

  /** A row confirms a jump by being nearer to where it led than to where it came from. */
  private boolean isConfirmed(EventBatch batch, int suspect, int to) {
    long time = batch.time(suspect);
    long bar = started ? time / 2 + highest / 2 : Saturating.subtract(time, limit);
    int votes = 0;
    int confirming = 0;
    for (int row = suspect + 1; row <= suspect + VOTERS && row < to; row++) {
      if (batch.isEvent(row)) {
        votes++;
        confirming += batch.time(row) >= bar ? 1 : 0;
      }
    }
    return votes == 0 || 2 * confirming > votes;
  }

  void save(DataOutput out) throws IOException {
    out.writeBoolean(started);
    out.writeLong(highest);
    out.writeInt(waiting.size());
    for (int row = 0; row < waiting.size(); row++) {
      format.saveInputRow(waiting, row, out);
    }
  }

  /** For a guard that a job has gained after it had accepted that time. */
  void startAt(long highestAccepted) {
    started = highestAccepted != Long.MIN_VALUE;
    highest = highestAccepted;
  }

  /** Reads past the state of a guard whose waiting rows the job could not take. */
  static void skipIfEmpty(DataInput in) throws IOException {
    in.readBoolean();
    in.readLong();
    if (in.readInt() > 0) {
      throw new UsageException(
          ("at the checkpoint, %s was holding rows back after a jump in time, and the changed job cannot take those over;"
                  + " run the job as it was up to its next checkpoint, and then change it")
              .formatted(Setting.MAX_FUTURE));
    }
  }

  void restore(DataInput in) throws IOException {
    started = in.readBoolean();
    highest = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      format.restoreInputRow(waiting, in);
    }
  }
}
