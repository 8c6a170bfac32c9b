package dev.tidemark.runtime.internal.config;

import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How the job is run. */
public final class RunConfig {
  public boolean follow;
  public boolean strict;

  /** As the user wrote it, since the zone of its times may be known only later. */
  public @Nullable String between;

  public @Nullable Path checkpoint;
  public @Nullable CheckpointInterval checkpointEvery;
  public boolean acceptChanges;
  public RunnerChoice runner = RunnerChoice.EMBEDDED;
  public @Nullable Integer parallelism;

  /**
   * Whether the job is only studied, so that the tables that a script writes need not be usable.
   */
  public boolean isRehearsal;
}
