package dev.tidemark.flink.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.JobState;
import dev.tidemark.engine.internal.checkpoint.Snapshot;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.flink.runner.ledger.LedgerOperator;
import dev.tidemark.flink.runner.outbox.ConnectorTransactions;
import dev.tidemark.flink.runner.outbox.Outboxes;
import dev.tidemark.flink.runner.topic.TopicStart;
import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.kafka.internal.connect.TopicOutputEndpoint;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import dev.tidemark.runtime.internal.cluster.Inheritance;
import dev.tidemark.runtime.internal.connect.OutputTable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint folder on Flink. Flink's own checkpoints are in the folder {@code flink}, and
 * results on their way to a topic in {@code outbox}. Beside those, a checkpoint file of the usual
 * kind says whose they are, which Flink job wrote them last, and where the job began in each topic.
 */
final class JobFolder {
  /** Version 1 has no part for topics. */
  private static final int VERSION = 2;

  private static final String TRANSACTIONS = "transactional-id";
  private static final String LAST_JOB = "flink-job";
  private static final String TOPIC_STARTS = "topic-starts";

  /** Results reach a topic only after a checkpoint. */
  private static final long LONGEST_INTERVAL_WITH_TOPICS_MILLIS = 30_000;

  private final ClusterRunner.Checkpoints checkpoints;
  private final List<TopicOutputEndpoint> outputTopics;

  /** The start of this job's transactional ids, which is the same in every run. */
  private final String transactions;

  private final @Nullable String lastJob;
  private final boolean isVersionOne;
  private final Map<Integer, TopicStart> startsByInput = new TreeMap<>();

  /** The newest complete checkpoint or savepoint. */
  private final @Nullable Path latest;

  private final Succession succession;

  /** Refuses a folder that belongs to another job, or to the embedded runner. */
  JobFolder(ClusterRunner.Checkpoints checkpoints, ClusterJob job) throws IOException {
    this.checkpoints = checkpoints;
    outputTopics =
        job.tables().stream()
            .map(OutputTable::endpoint)
            .filter(TopicOutputEndpoint.class::isInstance)
            .map(TopicOutputEndpoint.class::cast)
            .toList();
    Optional<Checkpoint> recorded = checkpoints.folder().found();
    if (recorded.isPresent() && !isOfFlink(recorded.get())) {
      recorded = checkpoints.folder().foundFor(checkpoints.job(), null);
    }
    Map<String, byte[]> found =
        recorded
            .map(checkpoint -> checkpoint.positions(List.of(TRANSACTIONS, LAST_JOB, TOPIC_STARTS)))
            .orElse(null);
    transactions =
        found != null
            ? new String(requireNonNull(found.get(TRANSACTIONS)), UTF_8)
            : transactionPrefix() + "-" + UUID.randomUUID();
    lastJob = found != null ? new String(requireNonNull(found.get(LAST_JOB)), UTF_8) : null;
    byte[] starts = found != null ? found.get(TOPIC_STARTS) : null;
    isVersionOne = found != null && starts == null;
    if (starts != null) {
      Stored.fromBytes(starts, this::readStarts);
    }
    latest = found == null ? null : findLatest(path());
    long number = latest == null ? -1 : numberOf(latest.resolve("_metadata"));
    succession = new Succession(checkpoints, job, latest, number, isFinished());
  }

  private static boolean isOfFlink(Checkpoint recorded) {
    return recorded
        .description()
        .map(job -> job.get(Subject.JOB, "runner"))
        .orElseGet(() -> recorded.sentences().getOrDefault("the runner", List.of()))
        .contains("flink");
  }

  Inheritance inheritance() {
    return succession.inheritance();
  }

  private String transactionPrefix() {
    return outputTopics.stream()
        .findFirst()
        .flatMap(topic -> topic.clientSettings().get("transactional.id"))
        .orElse("tidemark");
  }

  private void readStarts(DataInput in) throws IOException {
    if (in.readInt() != VERSION) {
      throw Failures.savedByNewerRelease();
    }
    for (int left = in.readInt(); left > 0; left--) {
      startsByInput.put(in.readInt(), TopicStart.read(in));
    }
  }

  private void writeStarts(DataOutput out) throws IOException {
    out.writeInt(VERSION);
    out.writeInt(startsByInput.size());
    for (Map.Entry<Integer, TopicStart> start : startsByInput.entrySet()) {
      out.writeInt(start.getKey());
      start.getValue().write(out);
    }
  }

  Path path() {
    return checkpoints.path().resolve("flink");
  }

  Outboxes outboxes() {
    return new Outboxes(
        checkpoints.path().resolve("outbox").toString(),
        transactions,
        latest != null && latest.getFileName().toString().startsWith("savepoint-"));
  }

  /** Null before the job's first run. */
  @Nullable TopicStart startOf(int input) {
    return startsByInput.get(input);
  }

  /** It is stored with the next {@link #record}. */
  void keepStart(int input, TopicStart start) {
    startsByInput.put(input, start);
  }

  Optional<String> lastJob() {
    return Optional.ofNullable(lastJob);
  }

  /** Clears up after the last run, and notes the one that is about to start. */
  void record(JobID job, Notices notices) throws IOException {
    if (latest == null && !outputTopics.isEmpty()) {
      outboxes().startAfresh();
    }
    if (isVersionOne) {
      long checkpoint = latest == null ? 0 : numberOf(latest.resolve("_metadata"));
      outputTopics.forEach(
          topic ->
              new ConnectorTransactions(topic.address(), topic.clientSettings())
                  .abortAfter(checkpoint, transactions));
    }
    Files.createDirectories(path());
    Map<String, byte[]> positions = new HashMap<>(succession.accept(notices));
    positions.putAll(
        Map.of(
            TRANSACTIONS, transactions.getBytes(UTF_8),
            LAST_JOB, job.toString().getBytes(UTF_8),
            TOPIC_STARTS, Stored.toBytes(this::writeStarts)));
    checkpoints.folder().write(new Snapshot(checkpoints.job(), positions, JobState.NONE), () -> {});
    checkpoints.folder().awaitPublished();
  }

  private static @Nullable Path findLatest(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return null;
    }
    try (Stream<Path> found =
        Files.find(folder, 3, (file, attributes) -> file.endsWith("_metadata"))) {
      return found
          .max(Comparator.comparingLong(JobFolder::numberOf))
          .map(Path::getParent)
          .orElse(null);
    }
  }

  /**
   * Numbers rise across runs. File times would not do: they come from several machines, and copying
   * changes them.
   */
  private static long numberOf(Path metadata) {
    try (DataInputStream in = new DataInputStream(Files.newInputStream(metadata))) {
      // Flink's magic number and its format's version come first.
      in.skipNBytes(2L * Integer.BYTES);
      return in.readLong();
    } catch (IOException e) {
      return -1;
    }
  }

  /**
   * Flink removes the checkpoints of a job that has ended, but those of its earlier runs may be
   * left.
   */
  boolean isFinished() throws IOException {
    Path marker = path().resolve(LedgerOperator.FINISHED);
    String finishedAt = lastJob != null && Files.exists(marker) ? Files.readString(marker) : "";
    return !finishedAt.isEmpty()
        && (latest == null || numberOf(latest.resolve("_metadata")) < Long.parseLong(finishedAt));
  }

  /** For a client that has seen the job end. */
  void markFinished() throws IOException {
    Files.writeString(path().resolve(LedgerOperator.FINISHED), Long.toString(Long.MAX_VALUE));
  }

  byte[] finalAccount() throws IOException {
    return Files.readAllBytes(path().resolve(LedgerOperator.FINAL_ACCOUNT));
  }

  void configure(Configuration settings, Notices notices) {
    long longest = outputTopics.isEmpty() ? Long.MAX_VALUE : LONGEST_INTERVAL_WITH_TOPICS_MILLIS;
    settings.set(
        CheckpointingOptions.CHECKPOINTING_INTERVAL,
        Duration.ofMillis(Math.max(10, Math.min(longest, checkpoints.interval().toMillis()))));
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file:" + path());
    settings.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    // Flink's default never gives up, which would hide a lasting fault.
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, 10);
    if (latest != null) {
      notices.note("resuming from " + latest);
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, "file:" + latest);
      settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
      // A change has been checked, and has told the user whose state it leaves behind.
      settings.set(
          StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, inheritance().migration() != null);
    }
  }
}
