package dev.tidemark.flink.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.cluster.ClusterRunner;
import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.flink.runner.ledger.LedgerOperator;
import dev.tidemark.formats.Notices;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
 * A checkpoint folder on Flink. Flink's own checkpoints are in the folder {@code flink}. Beside it,
 * a checkpoint file of the usual kind says whose they are, and which Flink job wrote them last.
 */
final class JobFolder {
  private final ClusterRunner.Checkpoints checkpoints;
  private final String transactions;
  private final @Nullable String lastJob;

  /** Refuses a folder that belongs to another job, or to the embedded runner. */
  JobFolder(ClusterRunner.Checkpoints checkpoints, ClientSettings kafka) {
    this.checkpoints = checkpoints;
    List<byte[]> found =
        checkpoints
            .folder()
            .foundFor(checkpoints.job(), null)
            .map(Checkpoint::positions)
            .orElse(null);
    transactions =
        found != null
            ? new String(found.get(0), UTF_8)
            : kafka.get("transactional.id").orElse("tidemark") + "-" + UUID.randomUUID();
    lastJob = found != null ? new String(found.get(1), UTF_8) : null;
  }

  Path path() {
    return checkpoints.path().resolve("flink");
  }

  /** The start of this job's transactional ids, which is the same in every run. */
  String transactions() {
    return transactions;
  }

  Optional<String> lastJob() {
    return Optional.ofNullable(lastJob);
  }

  void record(JobID job) throws IOException {
    Files.createDirectories(path());
    checkpoints
        .folder()
        .write(
            checkpoints.job(),
            List.of(transactions.getBytes(UTF_8), job.toString().getBytes(UTF_8)),
            out -> {},
            () -> {});
    checkpoints.folder().awaitPublished();
  }

  /** The newest complete checkpoint or savepoint. */
  Optional<Path> latest() throws IOException {
    if (lastJob == null || !Files.isDirectory(path())) {
      return Optional.empty();
    }
    try (Stream<Path> found =
        Files.find(path(), 3, (file, attributes) -> file.endsWith("_metadata"))) {
      return found.max(Comparator.comparingLong(JobFolder::numberOf)).map(Path::getParent);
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
        && latest()
            .filter(found -> numberOf(found.resolve("_metadata")) >= Long.parseLong(finishedAt))
            .isEmpty();
  }

  /** For a client that has seen the job end. */
  void markFinished() throws IOException {
    Files.writeString(path().resolve(LedgerOperator.FINISHED), Long.toString(Long.MAX_VALUE));
  }

  byte[] finalAccount() throws IOException {
    return Files.readAllBytes(path().resolve(LedgerOperator.FINAL_ACCOUNT));
  }

  void configure(Configuration settings, Notices notices) throws IOException {
    settings.set(
        CheckpointingOptions.CHECKPOINTING_INTERVAL,
        Duration.ofMillis(Math.max(10, checkpoints.interval().toMillis())));
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file:" + path());
    settings.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    // Flink's default never gives up, which would hide a lasting fault.
    settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    settings.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, 10);
    Optional<Path> latest = latest();
    if (latest.isPresent()) {
      notices.note("resuming from " + latest.get());
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, "file:" + latest.get());
      settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
    }
  }
}
