package dev.tidemark.monitor;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.PartitionReport;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.kafka.internal.cluster.Inspector;
import dev.tidemark.kafka.internal.cluster.PartitionOffsets;
import dev.tidemark.kafka.internal.cluster.Poller;
import dev.tidemark.kafka.internal.cluster.TopicReport;
import dev.tidemark.kafka.internal.source.TopicSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows one input over time, for what a single look cannot tell: stalls, and the recent late
 * share.
 */
final class InputMonitor implements AutoCloseable {
  private static final Duration INSPECT_EVERY = Duration.ofSeconds(1);

  private record Count(long atMillis, long read, long late) {}

  private final Thresholds thresholds;
  private final @Nullable TopicSource topic;
  private final @Nullable Poller<TopicReport> reports;
  private final Deque<Count> recent = new ArrayDeque<>();
  private Watermark watermark = Watermark.MIN;
  private long roseAtMillis = Long.MIN_VALUE;

  InputMonitor(@Nullable TopicSource topic, Thresholds thresholds) {
    this.topic = topic;
    this.thresholds = thresholds;
    Inspector inspector =
        topic == null ? null : new Inspector(topic.options().address(), topic.options().settings());
    reports =
        inspector == null
            ? null
            : new Poller<>(
                "tidemark-inspector", null, INSPECT_EVERY, inspector::inspect, inspector::close);
  }

  /** Empty while the cluster does not answer, rather than the last figures. */
  private Optional<TopicReport> report() {
    return reports == null || reports.failure().isPresent() ? Optional.empty() : reports.latest();
  }

  Status.Input look(
      InputReport input,
      List<PartitionReport> partitions,
      Optional<Instant> highMark,
      boolean hasEnded,
      long now) {
    if (roseAtMillis == Long.MIN_VALUE || hasEnded || !input.watermark().equals(watermark)) {
      watermark = input.watermark();
      roseAtMillis = now;
    }
    Optional<TopicReport> report = report();
    List<TopicSource.Reading> readings = topic == null ? List.of() : topic.readings();
    List<Status.Partition> shown = new ArrayList<>();
    for (PartitionReport partition : partitions) {
      shown.add(
          describe(
              partition,
              shown.size() < readings.size() ? readings.get(shown.size()) : null,
              report));
    }
    int holder = input.status().orElseThrow().holder().orElse(Integer.MAX_VALUE);
    return new Status.Input(
        input.spec().name(),
        topic == null ? "" : topic.options().address().topic(),
        watermark,
        highMark,
        Duration.ofMillis(now - roseAtMillis),
        lateShare(input.ledger(), now),
        HolderCause.of(
            input,
            holder < readings.size() ? readings.get(holder).standing() : null,
            holder < shown.size() ? shown.get(holder) : null,
            report),
        shown);
  }

  private Status.Partition describe(
      PartitionReport partition,
      TopicSource.@Nullable Reading reading,
      Optional<TopicReport> report) {
    if (reading == null || topic == null) {
      String state =
          partition.watermark().isMax() ? "finished" : partition.isIdle() ? "idle" : "active";
      return new Status.Partition(
          partition.name(),
          partition.watermark(),
          state,
          OptionalLong.empty(),
          Optional.empty(),
          Optional.empty());
    }
    Optional<PartitionOffsets> offsets =
        report.flatMap(
            known -> known.offsets().partitions().stream().skip(reading.partition()).findFirst());
    return new Status.Partition(
        partition.name(),
        partition.watermark(),
        partition.isIdle() ? "idle" : reading.standing().label(),
        reading.lag(),
        offsets,
        report.map(known -> known.transactions().get(reading.partition())));
  }

  private double lateShare(Ledger ledger, long now) {
    recent.add(new Count(now, ledger.read(), ledger.late()));
    Count oldest = recent.removeFirst();
    while (!recent.isEmpty()
        && recent.getFirst().atMillis() <= now - thresholds.stall().toMillis()) {
      oldest = recent.removeFirst();
    }
    recent.addFirst(oldest);
    return ledger.read() == oldest.read()
        ? 0
        : (double) (ledger.late() - oldest.late()) / (double) (ledger.read() - oldest.read());
  }

  List<Alert> alerts(Status.Input input) {
    List<Alert> alerts = new ArrayList<>();
    if (input.stalledFor().compareTo(thresholds.stall()) > 0) {
      String why =
          input
              .holder()
              .map(Object::toString)
              .orElse("every partition is idle; check the producers, or give --advance-when-quiet");
      alerts.add(
          new Alert(
              Alert.Kind.STALL,
              input.name(),
              "",
              "the watermark has stood still for "
                  + Durations.formatRoughly(input.stalledFor().toMillis())
                  + "; "
                  + why));
    }
    if (input.lateShare() > thresholds.lateShare()) {
      alerts.add(
          new Alert(
              Alert.Kind.LATE_RATE,
              input.name(),
              "",
              Texts.percent(Math.round(1e6 * input.lateShare()), 1_000_000)
                  + " of the rows of the last "
                  + Durations.format(thresholds.stall().toMillis())
                  + " were late; tidemark tune finds the delay that they need"));
    }
    report()
        .ifPresent(
            report ->
                report
                    .offsets()
                    .partitions()
                    .forEach(partition -> addAlerts(report, partition, input.name(), alerts)));
    return alerts;
  }

  private void addAlerts(
      TopicReport report, PartitionOffsets partition, String input, List<Alert> alerts) {
    String name = Integer.toString(partition.partition());
    long unreplicated = partition.unreplicated().orElse(0);
    if (unreplicated > thresholds.replicationLag()) {
      String why =
          report
              .explainReplication(partition)
              .orElse(
                  "its log end is "
                      + Texts.count(unreplicated, "record")
                      + " above the high watermark; check its followers");
      alerts.add(new Alert(Alert.Kind.REPLICATION_LAG, input, name, why));
    }
    TopicReport.OpenTransaction open = report.transactions().get(partition.partition());
    if (open != null && open.age().orElse(Duration.ZERO).compareTo(thresholds.transaction()) > 0) {
      report
          .explainTransaction(partition)
          .ifPresent(
              why -> alerts.add(new Alert(Alert.Kind.HANGING_TRANSACTION, input, name, why)));
    }
  }

  @Override
  public void close() {
    if (reports != null) {
      reports.close();
    }
  }
}
