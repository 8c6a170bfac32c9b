package dev.tidemark.advisor;

import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import dev.tidemark.job.internal.setting.Setting;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a watermark for each key would give results much sooner than one for the whole
 * stream. It reads the spool once, and judges each row against the rows of its own key.
 */
final class PerKeyTrial {
  private static final int LEAST_TIMES_SOONER = 4;
  private static final long LEAST_MILLIS_SOONER = 1000;

  /** A key that is further behind is more likely to have a wrong clock than to upload late. */
  private static final long LONGEST_DELAY_MILLIS = Duration.ofDays(7).toMillis();

  /** With more, the highest times could take over a fifth of the heap. */
  private static final long MOST_KEYS = Math.min(Runtime.getRuntime().maxMemory() / 320, 8 << 20);

  private static final long NO_TIME = Long.MIN_VALUE;

  private final @Nullable WindowGrid grid;
  private final SessionRule sessions;
  private final WindowLateness lateness;
  private final Long2LongOpenHashMap highestByKey = new Long2LongOpenHashMap();
  private final NeededDelays needs = new NeededDelays();

  /** For each window that its key went past, how far after the end the key's next row was. */
  private final Histogram nextRows = new Histogram(2);

  private PerKeyTrial(Windows windows, Duration allowedLateness) {
    grid = WindowGrid.of(windows).orElse(null);
    sessions = new SessionRule(windows.span().toMillis());
    lateness = WindowLateness.of(allowedLateness.toMillis(), false);
    highestByKey.defaultReturnValue(NO_TIME);
  }

  /**
   * Empty unless it serves much better.
   *
   * @param partitions null if the stream has none
   * @param streamNeeds what the rows need with one watermark
   * @param oneWatermarkMillis the delay that meets the budget with one watermark
   */
  static Optional<Advice.PerKey> run(
      Spool spool,
      Question question,
      @Nullable PartitionTable partitions,
      NeededDelays streamNeeds,
      long oneWatermarkMillis,
      long allowed) {
    Windows windows = question.windows();
    if (windows == null || !isMuchSooner(0, oneWatermarkMillis, windows)) {
      return Optional.empty();
    }
    PerKeyTrial trial = new PerKeyTrial(windows, question.lateness());
    spool.replay(false, trial::add);
    if (trial.hasTooManyKeys()) {
      return Optional.empty();
    }
    // A row is lost by either watermark, so the two share the budget.
    DelayChoice own = trial.needs.choose(allowed / 2);
    long delay = streamNeeds.choose(Math.max(0, allowed - own.lost())).delayMillis();
    long wait = trial.typicalWait(own.delayMillis());
    if (delay > LONGEST_DELAY_MILLIS || !isMuchSooner(wait, oneWatermarkMillis, windows)) {
      return Optional.empty();
    }
    return Replay.lostPerKey(spool, question, delay, own.delayMillis(), partitions)
        .filter(lost -> lost <= allowed)
        .map(lost -> new Advice.PerKey(own.delayMillis(), delay, lost, wait, oneWatermarkMillis));
  }

  /** Nobody gains from a result that comes sooner by a small part of its window. */
  private static boolean isMuchSooner(long waitMillis, long delayMillis, Windows windows) {
    return delayMillis > Saturating.multiply(LEAST_TIMES_SOONER, waitMillis)
        && delayMillis - waitMillis > Math.max(LEAST_MILLIS_SOONER, windows.span().toMillis() / 10);
  }

  private boolean hasTooManyKeys() {
    return highestByKey.size() > MOST_KEYS;
  }

  private void add(EventBatch batch) {
    for (int row = 0; row < batch.size() && !hasTooManyKeys(); row++) {
      if (batch.isEvent(row)) {
        add(Spool.keyOf(batch, row), batch.time(row));
      }
    }
  }

  private void add(long key, long time) {
    long highest = highestByKey.get(key);
    if (time < highest) {
      long lastEnd = grid == null ? sessions.endOf(time) : grid.lastEndFor(grid.clamp(time));
      needs.add(NeededDelays.of(highest, lateness.deadlineOf(lastEnd)));
      return;
    }
    highestByKey.put(key, time);
    long end = grid == null ? sessions.endOf(highest) : grid.firstEndAfter(grid.clamp(highest));
    if (highest != NO_TIME && time >= end) {
      nextRows.recordValue(Math.min(NeededDelays.GREATEST, Saturating.subtract(time, end)));
    }
  }

  /**
   * An estimate of the median, on the key's own clock. Each key's last window is left to the
   * stream's watermark, so those count as the longest waits.
   */
  private long typicalWait(long perKeyMillis) {
    double passed = (double) nextRows.getTotalCount();
    double half = (passed + highestByKey.size()) / 2;
    return half >= passed
        ? Long.MAX_VALUE
        : Saturating.add(perKeyMillis, nextRows.getValueAtPercentile(100 * half / passed));
  }

  /** The findings with the one for that advice, in place of any that a mended stream gave. */
  static List<Finding> withFinding(List<Finding> findings, Advice.PerKey advice) {
    return Stream.concat(
            findings.stream().filter(finding -> finding.kind() != Finding.Kind.KEY_SKEW),
            Stream.of(findingOf(advice)))
        .sorted(Comparator.comparing(Finding::kind))
        .toList();
  }

  private static Finding findingOf(Advice.PerKey advice) {
    return Finding.of(
        Finding.Kind.KEY_SKEW,
        "The disorder lies between the keys: with one watermark every result waits "
            + Durations.formatRoughly(advice.oneWatermarkMillis())
            + ", and by its key's own rows a result typically waits "
            + Durations.formatRoughly(advice.waitMillis())
            + ".",
        "Give each key a watermark of its own: tidemark run with %s %s %s %s loses %s here. Only a key that falls silent then waits for the whole delay."
            .formatted(
                Setting.PER_KEY.flag(),
                Durations.format(advice.perKeyMillis()),
                Setting.DELAY.flag(),
                Durations.format(advice.delayMillis()),
                Texts.count(advice.lost(), "row")));
  }
}
