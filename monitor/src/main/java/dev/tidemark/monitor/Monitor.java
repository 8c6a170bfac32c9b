package dev.tidemark.monitor;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.Engine;
import dev.tidemark.engine.internal.PartitionReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.job.internal.Source;
import dev.tidemark.kafka.internal.cluster.Poller;
import dev.tidemark.kafka.internal.source.TopicSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's {@link Status} up to date. The engine's thread only leaves a snapshot now and then;
 * all else is on the monitor's own thread, so alerts come even while the job is blocked.
 */
public final class Monitor implements AutoCloseable {
  private static final long SNAPSHOT_EVERY_MILLIS = 100;
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  /** Hears of alerts, on the monitor's thread. */
  public interface Listener {
    void onRaised(String subject, String message);

    void onCleared(String subject);
  }

  private record Snapshot(
      RunReport report, List<List<PartitionReport>> partitions, List<Boolean> ended) {}

  private final List<InputMonitor> inputs = new ArrayList<>();
  private final Listener listener;
  private final Poller<Optional<Status>> statuses;
  private Set<String> raised = Set.of();
  private long nextSnapshot = Long.MIN_VALUE;
  private volatile @Nullable Snapshot snapshot;

  /**
   * @param sources the job's, in the order of its inputs
   */
  public Monitor(List<? extends Source> sources, Thresholds thresholds, Listener listener) {
    this.listener = listener;
    for (Source source : sources) {
      inputs.add(new InputMonitor(source instanceof TopicSource topic ? topic : null, thresholds));
    }
    statuses =
        new Poller<>(
            "tidemark-monitor",
            null,
            LOOK_EVERY,
            this::look,
            () -> inputs.forEach(InputMonitor::close));
  }

  /** Called on the engine's thread between batches. */
  public void observe(Engine engine) {
    long now = MonotonicClock.INSTANCE.millis();
    List<Boolean> ended = IntStream.range(0, inputs.size()).mapToObj(engine::hasEnded).toList();
    if (now >= nextSnapshot || !ended.contains(false)) {
      snapshot =
          new Snapshot(
              engine.report(),
              IntStream.range(0, inputs.size()).mapToObj(engine::partitions).toList(),
              ended);
      // With very many partitions a snapshot takes a while, and must not crowd out the rows.
      long after = MonotonicClock.INSTANCE.millis();
      nextSnapshot = after + Math.max(SNAPSHOT_EVERY_MILLIS, Math.min(1000, 20 * (after - now)));
    }
  }

  /** At most a moment old. Empty until the job has started. */
  public Optional<Status> status() {
    return statuses.latest().flatMap(status -> status);
  }

  /** The status as of now. */
  public synchronized Optional<Status> look() {
    Snapshot latest = snapshot;
    if (latest == null) {
      return Optional.empty();
    }
    long now = MonotonicClock.INSTANCE.millis();
    RunReport report = latest.report();
    List<Status.Input> shown = new ArrayList<>();
    List<Alert> alerts = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      shown.add(
          inputs
              .get(i)
              .look(
                  report.inputs().get(i),
                  latest.partitions().get(i),
                  report.stages().get(i).highMark(),
                  latest.ended().get(i),
                  now));
      alerts.addAll(inputs.get(i).alerts(shown.get(i)));
    }
    announce(alerts);
    return Optional.of(
        new Status(Instant.ofEpochMilli(now), report.ledger(), shown, report.stages(), alerts));
  }

  private void announce(List<Alert> alerts) {
    Set<String> now = new LinkedHashSet<>();
    for (Alert alert : alerts) {
      now.add(alert.subject());
      if (!raised.contains(alert.subject())) {
        listener.onRaised(alert.subject(), alert.message());
      }
    }
    raised.stream().filter(subject -> !now.contains(subject)).forEach(listener::onCleared);
    raised = now;
  }

  @Override
  public void close() {
    statuses.close();
  }
}
