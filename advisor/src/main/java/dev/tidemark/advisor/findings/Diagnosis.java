package dev.tidemark.advisor.findings;

import dev.tidemark.advisor.findings.Finding.Kind;
import dev.tidemark.advisor.findings.StreamProfile.Point;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.job.internal.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Draws findings from a profile. Each test asks for a wide margin, so that health raises no alarm.
 */
public final class Diagnosis {
  private static final int MOST_OF_A_KIND = 3;
  private static final long DAY = 86_400_000;
  private static final long LEAST_LOSSES_FOR_AN_ESTIMATE = 10;
  private static final int BACKLOG_SEGMENTS = 6;

  /**
   * The delays that meet the budget.
   *
   * @param withinPartitions if each row were judged against its own partition alone
   * @param perPartition with a watermark for each partition and that idle timeout
   */
  public record Delays(
      long recommended, long withinPartitions, long perPartition, Optional<Duration> idle) {}

  private final StreamProfile stream;
  private final List<PartitionProfile> partitions;
  private final double budget;
  private final Delays delays;
  private final List<Finding> findings = new ArrayList<>();

  public Diagnosis(StreamProfile stream, double budget, Delays delays) {
    this.stream = stream;
    this.partitions = stream.partitions();
    this.budget = budget;
    this.delays = delays;
  }

  public List<Finding> findings() {
    if (stream.direction.isNewestFirst()) {
      // Everything else would be a symptom of this.
      return List.of(
          Finding.of(
              Kind.NEWEST_FIRST,
              "The rows are newest first: " + stream.direction.evidence() + ".",
              "Reverse the rows, or export them in the order in which they arrived."));
    }
    findBadClocks();
    findFutureTimestamps();
    findGrowingBacklog();
    findStalls();
    findSkew();
    findShortSample();
    return findings.stream().sorted(Comparator.comparing(Finding::kind)).toList();
  }

  private void findBadClocks() {
    long center = acrossPartitions(partition -> partition.offsetAt(0.5));
    long spread =
        acrossPartitions(
            partition -> Saturating.subtract(partition.offsetAt(0.9), partition.offsetAt(0.1)));
    long margin = Math.max(Spikes.LEAST_LEAP_MILLIS / 2, Saturating.multiply(10, spread));
    partitions.stream()
        .filter(partition -> partition.rows >= 5 && partitions.size() > 1)
        .flatMap(partition -> badClock(partition, center, margin).stream())
        .limit(MOST_OF_A_KIND)
        .forEach(findings::add);
  }

  /** Nearly all of its rows are off by the margin, or a good few by far more than any transit. */
  private static Optional<Finding> badClock(PartitionProfile partition, long center, long margin) {
    for (int sign : new int[] {1, -1}) {
      List<Long> errors =
          partition.offsets.items().stream()
              .map(offset -> Saturating.multiply(sign, Saturating.subtract(offset, center)))
              .toList();
      boolean always = quantile(errors, 0.15) > margin;
      if (always || quantile(errors, 0.9) > Math.max(DAY, Saturating.multiply(10, margin))) {
        return Optional.of(
            Finding.inPartition(
                Kind.BAD_CLOCK,
                partition.name,
                "Partition "
                    + Texts.quote(partition.name)
                    + " has "
                    + (always ? "its" : "many of its")
                    + " times about "
                    + Durations.formatRoughly(quantile(errors, always ? 0.5 : 0.9))
                    + (sign > 0 ? " behind" : " ahead of")
                    + " the others'.",
                sign > 0
                    ? "Check its clock and time zone. With --partition it holds every window open; without, its rows are lost, and --side-output keeps them."
                    : "Check its clock and time zone. Until then, --max-future sets its rows aside, or --partition keeps them from closing the others' windows."));
      }
    }
    return Optional.empty();
  }

  /** The median over the partitions, each weighted by its rows. */
  private long acrossPartitions(ToLongFunction<PartitionProfile> measure) {
    List<long[]> measured =
        partitions.stream()
            .map(partition -> new long[] {measure.applyAsLong(partition), partition.rows})
            .sorted(Comparator.comparingLong(pair -> pair[0]))
            .toList();
    long left = (partitions.stream().mapToLong(partition -> partition.rows).sum() + 1) / 2;
    for (long[] pair : measured) {
      left -= pair[1];
      if (left <= 0) {
        return pair[0];
      }
    }
    return 0;
  }

  private void findFutureTimestamps() {
    long disorder = quantile(stream.sample().stream().map(Point::behind).toList(), 0.9);
    long margin = Math.max(5 * Spikes.LEAST_LEAP_MILLIS, Saturating.multiply(20, disorder));
    Set<String> explained =
        findings.stream()
            .flatMap(finding -> finding.partition().stream())
            .collect(Collectors.toSet());
    List<Spikes.Spike> spikes =
        stream.spikes.finish().stream()
            .filter(
                spike ->
                    spike.aheadMillis() > margin
                        && !explained.contains(stream.names.name(spike.partition())))
            .toList();
    long limit =
        spikes.stream()
            .mapToLong(spike -> spike.aheadMillis() / 2)
            .reduce(Math.max(margin, 3_600_000), Math::min);
    for (Spikes.Spike spike : spikes.subList(0, Math.min(MOST_OF_A_KIND, spikes.size()))) {
      findings.add(
          new Finding(
              Kind.FUTURE_TIMESTAMP,
              Optional.of(stream.names.name(spike.partition())).filter(name -> !name.isEmpty()),
              OptionalLong.of(spike.row()),
              "Row "
                  + Texts.number(spike.row())
                  + " has the time "
                  + Texts.time(spike.time())
                  + ", "
                  + Durations.formatRoughly(spike.aheadMillis())
                  + " ahead of the rows around it. It would carry the watermark away and make them late.",
              "Add --max-future "
                  + Durations.formatRoughly(limit)
                  + ", here and to the job, to set such rows aside."));
    }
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
              "No fixed delay will keep up with it. Mend the producer; until then, --partition gives a slow source its own watermark, and --budget follows the growth."));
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
                    "Add --idle "
                        + Durations.format(idle.toMillis())
                        + ", which with --delay "
                        + Durations.format(delays.perPartition())
                        + " keeps to the budget here.")
            .orElse(
                "Here no --idle timeout shortens the wait without losing too much; --idle longer than that silence is safe.");
    partitions.stream()
        .filter(partition -> partition.holdsWatermark && partitions.size() > 1)
        .filter(
            partition ->
                partition.rows == 0
                    || (partition.longestSilence > least
                        && partition.eventsInLongestSilence > manyEvents))
        .sorted(Comparator.comparingLong(PartitionProfile::longestSilenceMillis).reversed())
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
            : " was silent for at least "
                + Durations.formatRoughly(partition.longestSilence)
                + " while "
                + Texts.count(partition.eventsInLongestSilence, "other row")
                + " came";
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
        && delays.recommended()
            > Math.max(1000, Saturating.multiply(4, delays.withinPartitions()))) {
      findings.add(
          Finding.of(
              Kind.PARTITION_SKEW,
              "The disorder lies between the partitions: one watermark needs a delay of "
                  + Durations.formatRoughly(delays.recommended())
                  + ", and each partition on its own "
                  + Durations.formatRoughly(delays.withinPartitions())
                  + ".",
              "Keep a watermark for each partition: --partition with --partitions here, and in Flink a strategy on the source itself."));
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
                  + ", or a larger --budget."));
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
