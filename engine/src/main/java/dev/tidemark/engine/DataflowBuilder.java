package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.rules.WindowRange;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes one {@link Dataflow}. Stages are added to the streams that its inputs give. */
public final class DataflowBuilder {
  private final Assembly assembly = new Assembly();
  private @Nullable Path checkpoints;
  private @Nullable TransactionalSink transactions;
  private @Nullable WindowRange range;
  private boolean hasInputs;
  private @Nullable Consumer<String> onChange;

  DataflowBuilder() {}

  /**
   * Limits the job to the windows that lie wholly in {@code [start, end)}, and computes them from
   * all events, however late. Other events are filtered. The inputs then need no strategy and have
   * no watermark, so the results come when the job is finished.
   *
   * @throws IllegalStateException if an input has been described already
   */
  public DataflowBuilder between(Instant start, Instant end) {
    if (hasInputs) {
      throw new IllegalStateException("a range applies to all inputs; call between before input");
    }
    range = WindowRange.of(start, end);
    return this;
  }

  /** Starts to describe an input whose events have their time there. */
  public <E> DataflowInputBuilder<E> input(String name, TimestampExtractor<E> times) {
    hasInputs = true;
    return new DataflowInputBuilder<>(assembly, name, times, range);
  }

  /**
   * Lets {@link RunningJob#checkpoint} store the job's state in that folder, and starts from the
   * latest whole checkpoint there. Falling back past a damaged one is logged as a warning, to the
   * {@link System.Logger} {@code dev.tidemark.engine}.
   *
   * <p>A checkpoint from a job with other names, stages or settings is refused, unless you {@link
   * #acceptChanges}. A change within your own functions cannot be seen; rename the stage if its old
   * state no longer fits.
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
   * Lets the job start from the checkpoint of an earlier form of itself, with what can be kept.
   * Strategies and aggregates may differ, and stages may come and go; a changed window is still
   * refused. A new aggregate is empty for the windows that already had events, and a new window
   * stage withholds a result that would lack events and whose value cannot be empty.
   *
   * @param report hears one line for each thing that is kept, new or dropped, if anything changed
   */
  public DataflowBuilder acceptChanges(Consumer<String> report) {
    onChange = requireNonNull(report, "report");
    return this;
  }

  /**
   * Starts the job, after which its inputs take events.
   *
   * @throws IllegalStateException if a stream leads nowhere, or a checkpoint would need a codec
   * @throws dev.tidemark.job.TidemarkException if the checkpoint folder is in use, damaged or
   *     another job's
   */
  public Dataflow start() {
    return new Dataflow(assembly.start(checkpoints, transactions, onChange, watermark -> {}));
  }
}
