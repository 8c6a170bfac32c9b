package dev.tidemark.advisor.findings;

import dev.tidemark.advisor.findings.Finding.Kind;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * Derives findings from a {@link StreamProfile}. Each test needs a wide margin, so that a healthy
 * stream gets no finding.
 */
public final class Diagnosis {
  static final int MOST_OF_A_KIND = 3;

  private static final long LEAST_LOSSES_FOR_AN_ESTIMATE = 10;
  private static final int BACKLOG_SEGMENTS = 6;

  /**
   * The delays that meet the budget.
   *
   * @param withinPartitions if each row were judged against its own partition alone
   * @param perPartition with a watermark for each partition and that idle timeout
   */
  public record Delays(
      long oneWatermark, long withinPartitions, long perPartition, Optional<Duration> idle) {}

  private final StreamProfile stream;
  private final List<PartitionProfile> partitions;
  private final double budget;
  private final Delays delays;
  private final List<Finding> findings = new ArrayList<>();
  private Remedies remedies = new Remedies(List.of(), Optional.empty(), Set.of(), Long.MAX_VALUE);

  /**
   * @param filesArePartitions whether each partition is one of several files
   * @param roundUp makes a limit one that a person would write
   */
  public Diagnosis(
      StreamProfile stream,
      double budget,
      boolean filesArePartitions,
      LongUnaryOperator roundUp,
      Delays delays) {
    this.stream = stream;
    this.partitions = stream.partitions();
    this.budget = budget;
    this.delays = delays;
    // Every other finding would be a symptom of either of these.
    if (findNewestFirst() || (filesArePartitions && findConsecutiveFiles())) {
      return;
    }
    ClockFindings clocks = new ClockFindings(stream, budget, roundUp);
    findings.addAll(clocks.findings);
    remedies = clocks.remedies();
    findGrowingBacklog();
    findStalls();
    findSkew();
    findShortSample();
  }

  public List<Finding> findings() {
    return findings.stream().sorted(Comparator.comparing(Finding::kind)).toList();
  }

  public Remedies remedies() {
    return remedies;
  }

  /** Whether the disorder comes from how the rows were read, or from times in the future. */
  public boolean isOrderMisleading() {
    return stream.direction.isNewestFirst()
        || !remedies.pieces().isEmpty()
        || remedies.maxFuture().isPresent();
  }

  private boolean findNewestFirst() {
    if (stream.direction.isNewestFirst()) {
      findings.add(
          Finding.of(
              Kind.NEWEST_FIRST,
              "The rows are newest first: " + stream.direction.evidence() + ".",
              "Reverse the rows, or export them in the order in which they arrived."));
    }
    return stream.direction.isNewestFirst();
  }

  /** Partitions cover the same time, while most of a piece is over before most of the next. */
  private boolean findConsecutiveFiles() {
    List<Integer> order =
        IntStream.range(0, partitions.size())
            .filter(slot -> partitions.get(slot).rows > 0)
            .boxed()
            .sorted(Comparator.comparingLong(slot -> partitions.get(slot).timeAt(0.5)))
            .toList();
    long apart =
        IntStream.range(1, order.size())
            .filter(
                i ->
                    partitions.get(order.get(i - 1)).timeAt(0.75)
                        < partitions.get(order.get(i)).timeAt(0.25))
            .count();
    if (apart == 0 || 5 * apart < 4L * (order.size() - 1)) {
      return false;
    }
    remedies = new Remedies(order, Optional.empty(), Set.of(), Long.MAX_VALUE);
    findings.add(
        Finding.of(
            Kind.CONSECUTIVE_FILES,
            "The "
                + order.size()
                + " files follow each other in time, so they look like pieces of one stream. As partitions, which several files are, they hide the disorder between them.",
            "Give their folder, or a glob in quotes like 'data/part-*', which is read as one stream in the order of the names."));
    return true;
  }

  /** Transit rises through the stream and ends far above where it began. */
  private void findGrowingBacklog() {
    List<Long> transits =
        stream.sample().stream()
            .filter(point -> point.arrival() != Long.MIN_VALUE)
            .map(point -> Saturating.subtract(point.arrival(), point.time()))
            .toList();
    int length = transits.size() / BACKLOG_SEGMENTS;
    if (!stream.hasArrivals || length < 8) {
      return;
    }
    long[] medians =
        IntStream.range(0, BACKLOG_SEGMENTS)
            .mapToLong(i -> quantile(transits.subList(i * length, (i + 1) * length), 0.5))
            .toArray();
    List<Long> start = transits.subList(0, Math.max(8, length / 4));
    double first = (double) quantile(start, 0.5);
    double noise = (double) quantile(start, 0.75) - (double) quantile(start, 0.25);
    double growth = (double) medians[BACKLOG_SEGMENTS - 1] - first;
    long rises =
        IntStream.range(1, BACKLOG_SEGMENTS)
            .filter(i -> (double) medians[i] - (double) medians[i - 1] > growth / 50)
            .count();
    boolean endsAtTheTop =
        (double) Arrays.stream(medians).max().orElseThrow() - first < 1.25 * growth;
    if (growth > Math.max(1000, Math.max(first, 4 * noise)) && rises >= 3 && endsAtTheTop) {
      findings.add(
          Finding.of(
              Kind.GROWING_BACKLOG,
              "The backlog grows: rows took about "
                  + Durations.formatRoughly((long) first)
                  + " to arrive at the start, and "
                  + Durations.formatRoughly(medians[BACKLOG_SEGMENTS - 1])
                  + " at the end.",
              "No fixed delay will last. Mend the producer; until then, %s gives a slow source its own watermark, and a learned delay (%s) trails the growth."
                  .formatted(Setting.PARTITION, Setting.BUDGET)));
    }
  }

  /**
   * Partitions that share the rows evenly, however thinly, do not fall silent for so many of them.
   */
  private void findStalls() {
    long least = Math.max(10_000, 2 * stream.windowMillis);
    long manyEvents = Math.min(25L * partitions.size(), stream.events / 3);
    String remedy =
        delays
            .idle()
            .map(
                idle ->
                    "Add "
                        + Setting.IDLE
                        + " "
                        + Durations.format(idle.toMillis())
                        + ", which with "
                        + Setting.DELAY
                        + " "
                        + Durations.formatPlainly(delays.perPartition())
                        + " keeps to the budget here.")
            .orElse(
                "Here an %s timeout would need so long a delay that it would hardly shorten the wait; tidemark audit %s shows what one loses."
                    .formatted(Setting.IDLE, Setting.IDLE.flag()));
    partitions.stream()
        .filter(partition -> partition.holdsWatermark && partitions.size() > 1)
        .filter(
            partition ->
                partition.rows == 0
                    || (partition.longestStall > least
                        && partition.eventsInLongestStall > manyEvents))
        .sorted(
            Comparator.comparingLong((PartitionProfile partition) -> partition.longestStall)
                .reversed())
        .limit(MOST_OF_A_KIND)
        .forEach(
            partition ->
                findings.add(
                    Finding.inPartition(
                        Kind.STALLING_PARTITION, partition.name, stall(partition), remedy)));
  }

  private static String stall(PartitionProfile partition) {
    String silence =
        partition.rows == 0
            ? " never delivered a row"
            : " was silent for "
                + Durations.formatRoughly(partition.silenceOfLongestStall)
                + " while "
                + Texts.count(partition.eventsInLongestStall, "other row")
                + " came"
                + (partition.longestSilenceMillis() > partition.silenceOfLongestStall
                    ? ", and at the longest for "
                        + Durations.formatRoughly(partition.longestSilenceMillis())
                    : "");
    return "Partition "
        + Texts.quote(partition.name)
        + silence
        + ". With a watermark for each partition, no window closes meanwhile.";
  }

  private void findSkew() {
    boolean distorted =
        findings.stream()
            .anyMatch(
                finding ->
                    finding.kind() == Kind.FUTURE_TIMESTAMP || finding.kind() == Kind.BAD_CLOCK);
    if (partitions.size() > 1
        && !distorted
        && delays.oneWatermark()
            > Math.max(1000, Saturating.multiply(4, delays.withinPartitions()))) {
      findings.add(
          Finding.of(
              Kind.PARTITION_SKEW,
              "The disorder lies between the partitions: one watermark needs a delay of "
                  + Durations.formatRoughly(delays.oneWatermark())
                  + ", and each partition on its own "
                  + Durations.formatRoughly(delays.withinPartitions())
                  + ".",
              "Keep a watermark for each partition: %s with %s here, and in Flink a strategy on the source itself."
                  .formatted(Setting.PARTITION, Setting.PARTITIONS)));
    }
  }

  private void findShortSample() {
    long allowed = Shares.of(budget, stream.events);
    if (allowed < LEAST_LOSSES_FOR_AN_ESTIMATE) {
      findings.add(
          Finding.of(
              Kind.SHORT_SAMPLE,
              "The sample is short: "
                  + Shares.formatPercent(budget)
                  + " of it is "
                  + Texts.count(allowed, "row")
                  + ", too few to tell how late the stragglers get.",
              "Give at least "
                  + Texts.count((long) Math.ceil(LEAST_LOSSES_FOR_AN_ESTIMATE / budget), "row")
                  + ", or a larger "
                  + Setting.BUDGET
                  + "."));
    }
  }

  /** Zero for no values. */
  static long quantile(List<Long> values, double share) {
    return values.stream()
        .sorted()
        .skip((long) (share * Math.max(0, values.size() - 1)))
        .findFirst()
        .orElse(0L);
  }
}
