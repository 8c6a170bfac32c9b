package dev.tidemark.cli.options;

import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.RunnerChoice;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the job is run. */
public final class RunOptions {
  @Option(names = "--follow", description = "Keep reading a growing file or a pipe, until Ctrl-C.")
  boolean follow;

  @Option(names = "--strict", description = "Stop at the first malformed row.")
  boolean strict;

  @Option(
      names = "--between",
      paramLabel = "START,END",
      description =
          "Only the windows that lie wholly in this range, like 2024-01-31T10:00Z,2024-01-31T12:00Z, from all rows however late.")
  @Nullable String between;

  @Option(
      names = "--checkpoint",
      paramLabel = "FOLDER",
      description = "Keep the run's state there, and resume from it after a crash or a stop.")
  @Nullable Path checkpoint;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "INTERVAL",
      description = "Like 10s (the default) or 20000rows.")
  @Nullable CheckpointInterval checkpointEvery;

  @Option(
      names = "--accept-changes",
      description = "Resume a checkpoint although the job has changed, with what can be kept.")
  boolean acceptChanges;

  @Option(
      names = "--runner",
      paramLabel = "RUNNER",
      description =
          "embedded (the default), flink (a cluster in this process) or flink://HOST:PORT.")
  RunnerChoice runner = RunnerChoice.EMBEDDED;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "On Flink, how many subtasks each stage has; 1 by default.")
  @Nullable Integer parallelism;

  public RunConfig config() {
    RunConfig config = new RunConfig();
    config.follow = follow;
    config.strict = strict;
    config.between = between;
    config.checkpoint = checkpoint;
    config.checkpointEvery = checkpointEvery;
    config.acceptChanges = acceptChanges;
    config.runner = runner;
    config.parallelism = parallelism;
    return config;
  }
}
