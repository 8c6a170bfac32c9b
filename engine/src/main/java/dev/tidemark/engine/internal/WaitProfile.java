package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How long a budget waited along the stream, and whose rows were late or needed that wait. The wait
 * is how far the watermark is behind the highest event time. It is sampled at evenly spaced rows,
 * and every other sample is dropped when there are too many.
 */
final class WaitProfile {
  private static final int VERSION = 1;
  private static final int MOST_SAMPLES = 256;

  /** A stretch is worth naming if its wait is this many times the usual one. */
  private static final int PEAK_FACTOR = 4;

  /** A wait is never called long below this, nor below a quarter of a window. */
  private static final long LEAST_LONG_MILLIS = 1000;

  private final @Nullable SenderColumn column;
  private final FrequentSenders ofAllRows = new FrequentSenders();
  private final FrequentSenders ofLateRows = new FrequentSenders();

  /** Of the rows that were behind by more than half the wait. */
  private final FrequentSenders ofSlowRows = new FrequentSenders();

  /** Sample i was taken at row (i + 1) * rowsPerSample. */
  private long[] waits = new long[MOST_SAMPLES];

  private int samples;
  private long rowsPerSample = 1;
  private long lastWait;

  WaitProfile(@Nullable SenderColumn column) {
    this.column = column;
  }

  /** How many rows after that one may be passed to {@link #onRun}. */
  long rowsBeforeSample(long row) {
    return Math.max(0, (samples + 1) * rowsPerSample - row - 1);
  }

  /**
   * @param highest the highest event time before the run
   */
  void onRun(Batch batch, int from, int to, long[] senders, long highest) {
    long highestSoFar = highest;
    for (int row = from; row < to; row++) {
      highestSoFar = Math.max(highestSoFar, batch.time(row));
      countSender(batch, row, senders[row], highestSoFar, false);
    }
  }

  /**
   * @param highest the highest event time, with this row's
   */
  void countSender(Batch batch, int row, long sender, long highest, boolean isLate) {
    if (column == null) {
      return;
    }
    ofAllRows.add(sender, column, batch, row);
    if (isLate) {
      ofLateRows.add(sender, column, batch, row);
    }
    if (Saturating.subtract(highest, batch.time(row)) > lastWait / 2) {
      ofSlowRows.add(sender, column, batch, row);
    }
  }

  /** After the row with that number, from 1, has moved the watermark. */
  void afterRow(long row, long highest, long watermark) {
    while (row >= (samples + 1) * rowsPerSample) {
      lastWait =
          watermark == Long.MIN_VALUE ? 0 : Math.max(0, Saturating.subtract(highest, watermark));
      waits[samples++] = lastWait;
      if (samples == MOST_SAMPLES) {
        samples /= 2;
        rowsPerSample *= 2;
        for (int i = 0; i < samples; i++) {
          waits[i] = waits[2 * i + 1];
        }
      }
    }
  }

  List<BudgetOutcome.Sender> lateSenders() {
    return ofLateRows.standingOutFrom(ofAllRows);
  }

  /** Empty unless the wait was long, and some stretch or some senders stand out. */
  Optional<BudgetOutcome.LongWait> longWait(long windowSpanMillis, long rows) {
    long leastLong = Math.max(LEAST_LONG_MILLIS, windowSpanMillis / 4);
    long[] sorted = Arrays.stream(waits, 0, samples).sorted().toArray();
    if (samples == 0 || sorted[samples - 1] < leastLong) {
      return Optional.empty();
    }
    long usual = sorted[samples / 2];
    long longest = sorted[samples - 1];
    boolean hasPeak = longest / PEAK_FACTOR >= usual;
    List<BudgetOutcome.Sender> slow = ofSlowRows.standingOutFrom(ofAllRows);
    if (!hasPeak && (usual < leastLong || slow.isEmpty())) {
      return Optional.empty();
    }
    String cause =
        "it was usually "
            + Durations.formatRoughly(usual)
            + (hasPeak
                ? ", but up to " + Durations.formatRoughly(longest) + stretchAround(longest, rows)
                : "")
            + (slow.isEmpty()
                ? ""
                : ", and the rows that needed it came " + BudgetOutcome.from(slow));
    return Optional.of(new BudgetOutcome.LongWait(cause, slow));
  }

  /** The rows around the first sample with that wait, as far as the wait was over half of it. */
  private String stretchAround(long wait, long rows) {
    int first = 0;
    while (waits[first] != wait) {
      first++;
    }
    int last = first;
    while (first > 0 && waits[first - 1] > wait / 2) {
      first--;
    }
    while (last + 1 < samples && waits[last + 1] > wait / 2) {
      last++;
    }
    return " among rows "
        + Texts.number(first * rowsPerSample + 1)
        + " to "
        + Texts.number(Math.min(rows, (last + 2) * rowsPerSample));
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(VERSION);
    Stored.writeLongs(Arrays.copyOf(waits, samples), out);
    out.writeLong(rowsPerSample);
    ofAllRows.save(out);
    ofLateRows.save(out);
    ofSlowRows.save(out);
  }

  void restore(DataInput in) throws IOException {
    if (in.readInt() != VERSION) {
      throw new IOException("it was written by a newer release");
    }
    long[] saved = Stored.readLongs(in);
    samples = saved.length;
    waits = Arrays.copyOf(saved, MOST_SAMPLES);
    lastWait = samples == 0 ? 0 : waits[samples - 1];
    rowsPerSample = in.readLong();
    ofAllRows.restore(in);
    ofLateRows.restore(in);
    ofSlowRows.restore(in);
  }
}
