package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.core.internal.learning.LatenessHistogram;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Where in the stream the late events were and how late, to say why a budget was missed. */
final class LossProfile {
  private static final int STRETCHES = 64;

  /** Losses count as bursts if most of them fall in this share of the stream. */
  private static final double BURSTS_SHARE = 0.15;

  /** A budget that allows fewer losses than this has not had room to be learned. */
  private static final long LEAST_ALLOWANCE = 10;

  private final PartitionTable partitions;

  private final long maxDelayMillis;
  private final LatenessHistogram distances = new LatenessHistogram();
  private long[] byStretch = new long[STRETCHES];
  private long[] byPartition = new long[1];
  private long stretchRows = 1;
  private long lost;
  private long beyondMaxDelay;

  /** The losses to keys' own watermarks less the other losses. A resumed run counts afresh. */
  private long leadOfLossesByKey;

  LossProfile(WatermarkStrategy strategy, PartitionTable partitions) {
    this.partitions = partitions;
    this.maxDelayMillis = strategy.maxDelay().map(Duration::toMillis).orElse(Long.MAX_VALUE);
  }

  /**
   * @param highest the highest accepted event time so far
   * @param watermark the input's
   */
  void onLate(long row, int partition, long time, long deadline, long highest, long watermark) {
    lost++;
    leadOfLossesByKey += deadline > watermark ? 1 : -1;
    distances.add(Saturating.subtract(highest, time));
    beyondMaxDelay += Saturating.subtract(highest, deadline) >= maxDelayMillis ? 1 : 0;
    if (partition >= byPartition.length) {
      byPartition = Arrays.copyOf(byPartition, 2 * partition);
    }
    byPartition[partition]++;
    cover(row);
    byStretch[(int) ((row - 1) / stretchRows)]++;
  }

  private void cover(long rows) {
    for (; rows > stretchRows * STRETCHES; stretchRows *= 2) {
      for (int i = 0; i < STRETCHES; i++) {
        byStretch[i] = 2 * i < STRETCHES ? byStretch[2 * i] + byStretch[2 * i + 1] : 0;
      }
    }
  }

  /**
   * Empty if the budget held.
   *
   * @param senders those with an outstanding share of the late rows
   * @param stream names stretches
   */
  Optional<String> whyMissed(
      double budget, RowCounts ledger, List<BudgetOutcome.Sender> senders, WaitSamples stream) {
    long allowed = Shares.of(budget, ledger.accepted());
    return lost <= allowed
        ? Optional.empty()
        : Optional.of(cause(allowed, ledger.read(), source(senders), stream));
  }

  /** Whether most late rows were on time by the stream's watermark, and late by their key's own. */
  boolean areMostlyByKey() {
    return leadOfLossesByKey > 0;
  }

  private String cause(long allowed, long rows, String source, WaitSamples stream) {
    if (areMostlyByKey()) {
      return "most late rows were behind their key's own watermark, which no delay can change; raise "
          + Setting.PER_KEY;
    }
    if (2 * beyondMaxDelay > lost) {
      return Texts.percent(beyondMaxDelay, lost)
          + " of the late rows needed more than the greatest delay allowed, "
          + Durations.format(maxDelayMillis)
          + source
          + "; raise "
          + Setting.MAX_DELAY;
    }
    if (allowed < LEAST_ALLOWANCE && lost < 2 * LEAST_ALLOWANCE) {
      return "the stream was too short to learn from, and its budget came to only "
          + Texts.count(allowed, "row")
          + "; "
          + Setting.MIN_DELAY
          + " gives a safer start";
    }
    return where(rows, stream)
        + source
        + ". Half of the late rows were over "
        + Durations.formatRoughly(distances.boundExceededBy(0.5) * 15 / 16)
        + " behind the newest row. To keep such rows, give %s or %s."
            .formatted(Setting.MIN_DELAY, Setting.LATENESS)
        + " If one wrong timestamp pushed the watermark ahead, give "
        + Setting.MAX_FUTURE;
  }

  private String where(long rows, WaitSamples stream) {
    cover(rows);
    long[] sorted = byStretch.clone();
    Arrays.sort(sorted);
    int few = (int) Math.ceil(BURSTS_SHARE * (double) rows / (double) stretchRows);
    boolean isSpread = 2 * Arrays.stream(sorted, STRETCHES - few, STRETCHES).sum() <= lost;
    long start = stretchRows * indexOfMost(byStretch);
    return (isSpread
            ? "rows kept getting later than what had been learned, as when a backlog grows, at worst with "
            : "the late rows came in bursts, the worst with ")
        + Texts.number(sorted[STRETCHES - 1])
        + " "
        + stream.stretch(start + 1, Math.min(rows, start + stretchRows));
  }

  private String source(List<BudgetOutcome.Sender> senders) {
    if (!senders.isEmpty()) {
      return ", especially " + BudgetOutcome.from(senders);
    }
    int worst = indexOfMost(byPartition);
    return partitions.size() > 1 && 3 * byPartition[worst] > 2 * lost
        ? ", mostly from partition " + partitions.name(worst)
        : "";
  }

  private static int indexOfMost(long[] counts) {
    int most = 0;
    for (int i = 1; i < counts.length; i++) {
      most = counts[i] > counts[most] ? i : most;
    }
    return most;
  }

  void save(DataOutput out) throws IOException {
    distances.save(out);
    Stored.writeLongs(byStretch, out);
    Stored.writeLongs(byPartition, out);
    out.writeLong(stretchRows);
    out.writeLong(lost);
    out.writeLong(beyondMaxDelay);
  }

  void restore(DataInput in) throws IOException {
    distances.restore(in);
    byStretch = Stored.readLongs(in);
    byPartition = Stored.readLongs(in);
    stretchRows = in.readLong();
    lost = in.readLong();
    beyondMaxDelay = in.readLong();
  }
}
