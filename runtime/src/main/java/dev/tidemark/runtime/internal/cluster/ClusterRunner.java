package dev.tidemark.runtime.internal.cluster;

import dev.tidemark.engine.internal.Runner;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.job.internal.connect.Notices;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a job on Flink. It is found as a service, so that the embedded command loads none of it. */
public interface ClusterRunner {
  /** Flink's number of key groups, which a checkpoint fixes. It divides evenly in many ways. */
  int MAX_PARALLELISM = 720;

  /** The system property that says that Flink's own client chose the cluster. */
  String IN_FLINK_CLIENT = "tidemark.in.flink.client";

  /** The note of a job's description that has the ids of its streams, in the order of addresses. */
  String STREAMS_NOTE = "streams";

  /**
   * How to run the job.
   *
   * @param cluster the REST address, or null for a cluster in this process
   * @param parallelism null for the cluster's default
   * @param stop asks a live job to end
   */
  record Launch(
      @Nullable InetSocketAddress cluster,
      @Nullable Integer parallelism,
      @Nullable Checkpoints checkpoints,
      BooleanSupplier stop,
      OutputStream stdout,
      Notices notices) {}

  /** Where and how often to keep the job's state. */
  record Checkpoints(
      Path path,
      CheckpointFolder folder,
      JobDescription job,
      Duration interval,
      boolean acceptsChanges) {}

  /**
   * How the job ended.
   *
   * @param malformed what was wrong with the first few rows that could not be read
   */
  record Ended(String jobId, Runner.Outcome outcome, List<String> malformed, JobHistory history) {}

  /** Empty if the job was only submitted, as {@code flink run --detached} asks. */
  Optional<Ended> run(ClusterJob job, Launch launch);
}
