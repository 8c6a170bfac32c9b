package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.plan.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the latest checkpoint as bytes, for a host such as Flink to make durable. The host also
 * makes sure that the bytes come back to the same job.
 */
public final class MemoryStore implements CheckpointStore {
  private final Plan plan;
  private final List<String> inputIds;
  private final boolean hasStages;
  private byte[] latest;
  private JobHistory history = JobHistory.NONE;
  private @Nullable Migration migration;

  /**
   * The plan and what is run of it are needed only for bytes of format 1, which do not describe
   * themselves.
   *
   * @param saved what {@link #latest} gave in an earlier run, or nothing for a new job
   * @param inputIds the inputs that are read
   * @param hasStages whether the plan's stages are run too
   */
  public MemoryStore(byte[] saved, Plan plan, List<String> inputIds, boolean hasStages) {
    this.latest = saved;
    this.plan = plan;
    this.inputIds = inputIds;
    this.hasStages = hasStages;
  }

  /** Has the bytes read by that migration if they were saved under another description. */
  public void migrate(Migration earlier, JobHistory withChange) {
    migration = earlier;
    history = withChange;
  }

  public byte[] latest() {
    return latest;
  }

  @Override
  public Optional<SavedState> foundFor(
      JobDescription job, @Nullable TransactionalSink transactions) {
    if (latest.length == 0) {
      return Optional.empty();
    }
    CheckpointBytes bytes = CheckpointBytes.of(latest);
    try {
      Optional<Checkpoint> checkpoint = bytes.parse();
      SavedState saved =
          checkpoint.isPresent()
              ? checkpoint.get()
              : new FormatOneSplit(bytes, plan, inputIds, hasStages);
      return Optional.of(
          migration == null || checkpoint.filter(own -> own.difference(job).isEmpty()).isPresent()
              ? saved
              : new Migrated(saved, migration, history));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void write(Snapshot snapshot, Runnable syncOutputs) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      FormatTwo.write(snapshot, "", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    syncOutputs.run();
    latest = out.toByteArray();
  }

  @Override
  public void commit(Snapshot snapshot, Runnable syncOutputs, TransactionalSink transactions) {
    throw new UnsupportedOperationException("only a durable checkpoint can commit a transaction");
  }

  private record Migrated(SavedState saved, Migration migration, JobHistory history)
      implements SavedState {
    @Override
    public Map<String, byte[]> positions(List<String> names) {
      return saved.positions(names);
    }

    @Override
    public String transaction() {
      return saved.transaction();
    }

    @Override
    public void restore(JobState state) {
      migration.restore(saved, state);
    }
  }
}
