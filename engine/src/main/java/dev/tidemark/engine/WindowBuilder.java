package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.plan.StageSpec;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Describes a stage of a {@link Dataflow} that aggregates in windows.
 *
 * @param <E> the event's type
 */
public final class WindowBuilder<E> {
  private final String name;
  private final EventStream<E> events;
  private final Windows windows;
  private Function<? super E, @Nullable String> keyOf = event -> "";
  private Duration allowedLateness = Duration.ZERO;

  WindowBuilder(String name, EventStream<E> events, Windows windows) {
    this.name = name;
    this.events = events;
    this.windows = windows;
  }

  /** Gives each key its own results. A {@code null} is the empty key. */
  public WindowBuilder<E> keyBy(Function<? super E, @Nullable String> key) {
    keyOf = requireNonNull(key, "key");
    return this;
  }

  /** Keeps a window open this long after the watermark has reached its end. */
  public WindowBuilder<E> allowedLateness(Duration lateness) {
    Durations.nonNegativeMillis(lateness, "the allowed lateness");
    allowedLateness = lateness;
    return this;
  }

  /**
   * The results as a stream for further stages. Each comes once, when its allowed lateness is over,
   * with the last millisecond of its window as its event time.
   */
  public <R> EventStream<WindowResult<R>> aggregate(Aggregate<? super E, R> aggregate) {
    AggregatePlan<E> plan = new AggregatePlan<>(keyOf);
    Function<ResultRow, R> value = aggregate.addTo(plan);
    StageOutput results =
        add(
            plan,
            row -> {},
            (target, row) -> target.attach(0, new WindowResult<>(row, value.apply(row))));
    return new EventStream<>(events.assembly, results, null);
  }

  /** Passes each result to {@code onResult} when its window fires, and corrections after that. */
  public <R> void aggregate(
      Aggregate<? super E, R> aggregate, Consumer<? super WindowResult<R>> onResult) {
    requireNonNull(onResult, "onResult");
    AggregatePlan<E> plan = new AggregatePlan<>(keyOf);
    Function<ResultRow, R> value = aggregate.addTo(plan);
    add(plan, row -> onResult.accept(new WindowResult<>(row, value.apply(row))), null);
  }

  private StageOutput add(
      AggregatePlan<E> plan,
      Consumer<ResultRow> writer,
      WindowStage.@Nullable ResultEncoder encoder) {
    StageSpec.Window spec =
        plan.window(events.assembly.claim(name), events.outlet.name(), windows, allowedLateness);
    return events.assembly.addWindow(
        spec, plan.columns.shape(), events.with(plan.columns), writer, encoder);
  }
}
