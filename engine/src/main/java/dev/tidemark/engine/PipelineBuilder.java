package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowRange;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Describes a {@link Pipeline}. It needs {@link #watermarks} and {@link #window}; the rest is
 * optional.
 *
 * @param <E> the event's type
 */
public final class PipelineBuilder<E> extends InputBuilder<E, PipelineBuilder<E>> {
  private @Nullable Windows windows;
  private Duration allowedLateness = Duration.ZERO;
  private WindowFiring firing = WindowFiring.ON_WATERMARK;
  private Function<? super E, @Nullable String> keyOf = event -> "";
  private Consumer<? super Watermark> onWatermark = watermark -> {};
  private @Nullable WindowRange range;
  private @Nullable Path checkpoints;
  private @Nullable TransactionalSink transactions;
  private @Nullable Consumer<String> onChange;

  PipelineBuilder(TimestampExtractor<? super E> times) {
    super(times);
  }

  @Override
  PipelineBuilder<E> self() {
    return this;
  }

  /** How events are grouped in time. */
  public PipelineBuilder<E> window(Windows grouping) {
    windows = requireNonNull(grouping, "windows");
    return this;
  }

  /** Keeps a window open this long after it fires; each event in that time updates its result. */
  public PipelineBuilder<E> allowedLateness(Duration lateness) {
    Durations.nonNegativeMillis(lateness, "the allowed lateness");
    allowedLateness = lateness;
    return this;
  }

  /** See {@link WindowBuilder#earlyResults}. */
  public PipelineBuilder<E> earlyResults(Duration every) {
    firing = firing.withEarly(requireNonNull(every, "every"));
    return this;
  }

  /** See {@link WindowBuilder#perKeyDelay}. */
  public PipelineBuilder<E> perKeyDelay(Duration delay) {
    firing = firing.withPerKey(requireNonNull(delay, "delay"));
    return this;
  }

  /** Gives each key its own results. A {@code null} is the empty key. */
  public PipelineBuilder<E> keyBy(Function<? super E, @Nullable String> key) {
    keyOf = requireNonNull(key, "key");
    return this;
  }

  /** See {@link DataflowBuilder#between}. */
  public PipelineBuilder<E> between(Instant start, Instant end) {
    range = WindowRange.of(start, end);
    return this;
  }

  /** Hears each rise of the watermark, after the results that it fired. */
  public PipelineBuilder<E> onWatermark(Consumer<? super Watermark> consumer) {
    onWatermark = requireNonNull(consumer, "consumer");
    return this;
  }

  /** See {@link DataflowBuilder#checkpoints(Path)}. */
  public PipelineBuilder<E> checkpoints(Path folder) {
    checkpoints = requireNonNull(folder, "folder");
    return this;
  }

  /** The same, and each checkpoint commits what the job has written to that sink. */
  public PipelineBuilder<E> checkpoints(Path folder, TransactionalSink sink) {
    transactions = requireNonNull(sink, "sink");
    return checkpoints(folder);
  }

  /** See {@link DataflowBuilder#acceptChanges}. */
  public PipelineBuilder<E> acceptChanges(Consumer<String> report) {
    onChange = requireNonNull(report, "report");
    return this;
  }

  /**
   * Starts a pipeline that computes the aggregate and passes each result to {@code onResult}.
   *
   * @throws IllegalStateException if something is missing, or two options conflict
   */
  public <R> Pipeline<E> aggregate(
      Aggregate<? super E, R> aggregate, Consumer<? super WindowResult<R>> onResult) {
    requireNonNull(onResult, "onResult");
    AggregatePlan<E> plan = new AggregatePlan<>(keyOf);
    ResultReader<R> value = aggregate.addTo(plan);
    TypedInput<E> input = build(Job.INPUT, plan.columns, range);
    if (windows == null) {
      throw new IllegalStateException(
          "say how to group events, as in window(Windows.tumbling(size))");
    }
    Assembly assembly = new Assembly();
    Node window =
        plan.addWindow(
            assembly,
            Job.WINDOW,
            assembly.addInput(input),
            windows,
            allowedLateness,
            firing,
            false);
    assembly.addOutput(
        window, (results, row) -> onResult.accept(new WindowResult<>(results, row, value)));
    return new Pipeline<>(assembly.start(checkpoints, transactions, onChange, onWatermark), input);
  }
}
