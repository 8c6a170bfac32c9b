package dev.tidemark.advisor;

import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input to the {@link Tuner}: the job that a delay is wanted for, and the share of rows that it
 * may lose.
 *
 * @param windows null if any row behind the watermark counts as lost
 * @param peer the engine whose rule gives the curve; null for one watermark over the whole stream
 * @param stages for an input of a script or a job file, what decides in place of the windows
 * @param sender the column that names each row's sender, which the source must give after the keys
 */
public record Question(
    @Nullable Windows windows,
    Duration lateness,
    double budget,
    boolean hasArrivals,
    Partitioning partitioning,
    List<String> declared,
    @Nullable Duration maxFuture,
    @Nullable PeerJob peer,
    @Nullable JobStages stages,
    @Nullable String sender) {

  /** Windows of a millisecond lose exactly the rows that are behind. */
  public static final Windows NO_WINDOWS = Windows.tumbling(Duration.ofMillis(1));

  public Question(
      @Nullable Windows windows,
      Duration lateness,
      double budget,
      boolean hasArrivals,
      Partitioning partitioning,
      List<String> declared,
      @Nullable Duration maxFuture,
      @Nullable PeerJob peer) {
    this(
        windows,
        lateness,
        budget,
        hasArrivals,
        partitioning,
        declared,
        maxFuture,
        peer,
        null,
        null);
  }

  /**
   * For one input of a job.
   *
   * @param waitsForPartitions whether its watermark is the least of all its partitions', as Flink's
   *     is
   */
  public static Question ofJob(
      JobStages stages,
      double budget,
      boolean hasArrivals,
      Partitioning partitioning,
      List<String> declared,
      @Nullable Duration maxFuture,
      boolean waitsForPartitions) {
    PeerJob rule =
        waitsForPartitions
            ? new PeerJob(PeerEngine.FLINK, NO_WINDOWS, Duration.ZERO, declared, 1, null)
            : null;
    return new Question(
        null,
        Duration.ZERO,
        budget,
        hasArrivals,
        partitioning,
        declared,
        maxFuture,
        rule,
        stages,
        null);
  }

  /** What gives a stream its partitions. */
  public enum Partitioning {
    NONE,
    COLUMN,
    FILES,
    TOPIC
  }

  public Windows effectiveWindows() {
    return windows == null ? NO_WINDOWS : windows;
  }

  public boolean isPartitioned() {
    return partitioning != Partitioning.NONE;
  }

  public Question withSender(@Nullable String column) {
    return new Question(
        windows,
        lateness,
        budget,
        hasArrivals,
        partitioning,
        declared,
        maxFuture,
        peer,
        stages,
        column);
  }

  Question guardedBy(Duration limit) {
    return new Question(
        windows,
        lateness,
        budget,
        hasArrivals,
        partitioning,
        declared,
        limit,
        peer,
        stages,
        sender);
  }

  /** For the rows that a {@link Spool} replays. */
  Question withPartitions(Partitioning kind, List<String> names) {
    PeerJob job = peer == null ? null : peer.declaring(names);
    return new Question(
        windows,
        lateness,
        budget,
        hasArrivals,
        kind,
        names,
        maxFuture,
        job,
        stages == null ? null : stages.spooled(),
        sender);
  }
}
