package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * How long a budget waited along the stream. The wait is how far the watermark is behind the
 * highest event time. It is sampled at evenly spaced rows, and every other sample is dropped when
 * there are too many.
 */
final class WaitSamples {
  private static final int MOST_SAMPLES = 256;

  /** A stretch is worth naming if its wait is this many times the usual one. */
  private static final int PEAK_FACTOR = 4;

  private final boolean namesRows;

  /** Sample i was taken at row (i + 1) * rowsPerSample. */
  private long[] waits = new long[MOST_SAMPLES];

  private long[] highestTimes = new long[MOST_SAMPLES];
  private int samples;
  private long rowsPerSample = 1;

  /**
   * @param namesRows whether to tell a stretch by its rows' numbers, and not by their event times
   */
  WaitSamples(boolean namesRows) {
    this.namesRows = namesRows;
  }

  /** How many rows after that one need no call of {@link #afterRow}. */
  long rowsBeforeSample(long row) {
    return Math.max(0, (samples + 1) * rowsPerSample - row - 1);
  }

  /** After the row with that number, from 1, has moved the watermark. */
  void afterRow(long row, long highest, long watermark) {
    while (row >= (samples + 1) * rowsPerSample) {
      highestTimes[samples] = highest;
      waits[samples++] =
          watermark == Long.MIN_VALUE ? 0 : Math.max(0, Saturating.subtract(highest, watermark));
      if (samples == MOST_SAMPLES) {
        samples /= 2;
        rowsPerSample *= 2;
        for (int i = 0; i < samples; i++) {
          waits[i] = waits[2 * i + 1];
          highestTimes[i] = highestTimes[2 * i + 1];
        }
      }
    }
  }

  long latestMillis() {
    return samples == 0 ? 0 : waits[samples - 1];
  }

  /** The median. */
  long usualMillis() {
    return Arrays.stream(waits, 0, samples).sorted().skip(samples / 2).findFirst().orElse(0);
  }

  /**
   * Empty unless some stretch or some senders stand out.
   *
   * @param slow the senders that had an outstanding share in the wait
   */
  Optional<BudgetOutcome.Wait> outstandingWait(List<BudgetOutcome.Sender> slow, long rows) {
    long usual = usualMillis();
    long longest = Arrays.stream(waits, 0, samples).max().orElse(0);
    boolean hasPeak = longest > 0 && longest / PEAK_FACTOR >= usual;
    if (!hasPeak && slow.isEmpty()) {
      return Optional.empty();
    }
    String cause = "it was usually " + Durations.formatRoughly(usual);
    if (hasPeak) {
      cause += ", but up to " + Durations.formatRoughly(longest) + " " + peakAt(longest, rows);
    }
    if (!slow.isEmpty()) {
      cause += ", and the rows that needed it came especially " + BudgetOutcome.from(slow);
    }
    return Optional.of(new BudgetOutcome.Wait(hasPeak ? longest : usual, cause, slow));
  }

  /** The stretch around the first sample with that wait, as far as the wait was over half of it. */
  private String peakAt(long wait, long rows) {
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
    return stretch(first * rowsPerSample + 1, Math.min(rows, (last + 2) * rowsPerSample));
  }

  /** Such as {@code among rows 1,025 to 2,048}. */
  String stretch(long firstRow, long lastRow) {
    return namesRows || samples == 0
        ? "among rows " + Texts.number(firstRow) + " to " + Texts.number(lastRow)
        : "while event time went from %s to %s"
            .formatted(timeAt(firstRow / rowsPerSample - 1), timeAt((lastRow - 1) / rowsPerSample));
  }

  private String timeAt(long sample) {
    return Texts.time(highestTimes[(int) Math.max(0, Math.min(samples - 1, sample))]);
  }

  void save(DataOutput out) throws IOException {
    Stored.writeLongs(Arrays.copyOf(waits, samples), out);
    Stored.writeLongs(Arrays.copyOf(highestTimes, samples), out);
    out.writeLong(rowsPerSample);
  }

  void restore(DataInput in) throws IOException {
    long[] saved = Stored.readLongs(in);
    samples = saved.length;
    waits = Arrays.copyOf(saved, MOST_SAMPLES);
    highestTimes = Arrays.copyOf(Stored.readLongs(in), MOST_SAMPLES);
    rowsPerSample = in.readLong();
  }
}
