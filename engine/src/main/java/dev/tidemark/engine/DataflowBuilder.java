package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.job.TransactionalSink;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Describes one {@link Dataflow}. Stages are added to the streams that its inputs give. */
public final class DataflowBuilder {
  private final Assembly assembly = new Assembly();
  private @Nullable Path checkpoints;
  private @Nullable TransactionalSink transactions;

  DataflowBuilder() {}

  /** Starts to describe an input whose events have their time there. */
  public <E> DataflowInputBuilder<E> input(String name, TimestampExtractor<E> times) {
    return new DataflowInputBuilder<>(assembly, name, times);
  }

  /**
   * Lets {@link RunningJob#checkpoint} store the job's state in that folder, and starts from the
   * latest whole checkpoint there. Falling back past a damaged one is logged as a warning, to the
   * {@link System.Logger} {@code dev.tidemark.engine}.
   *
   * <p>A checkpoint from a job with other names, stages or settings is refused. A change within
   * your own functions cannot be seen; rename the stage if its old state no longer fits.
   */
  public DataflowBuilder checkpoints(Path folder) {
    checkpoints = requireNonNull(folder, "folder");
    return this;
  }

  /** The same, and each checkpoint commits what the job has written to that sink. */
  public DataflowBuilder checkpoints(Path folder, TransactionalSink sink) {
    transactions = requireNonNull(sink, "sink");
    return checkpoints(folder);
  }

  /**
   * Starts the job, after which its inputs take events.
   *
   * @throws IllegalStateException if a stream leads nowhere, or a checkpoint would need a codec
   * @throws dev.tidemark.job.TidemarkException if the checkpoint folder is in use, damaged or
   *     another job's
   */
  public Dataflow start() {
    return new Dataflow(assembly.start(checkpoints, transactions, watermark -> {}));
  }
}
