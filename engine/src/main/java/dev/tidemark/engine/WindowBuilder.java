package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.rules.WindowFiring;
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
  private WindowFiring firing = WindowFiring.ON_WATERMARK;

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
   * Also gives a provisional result for each open window that has changed, this often on the
   * input's clock. See {@link WindowResult#isFinal}. On a wall clock, call {@code tick()} while no
   * events come.
   */
  public WindowBuilder<E> earlyResults(Duration every) {
    firing = firing.withEarly(requireNonNull(every, "every"));
    return this;
  }

  /**
   * Lets a key's windows fire and close once the key's own highest event time, less this delay, has
   * passed them, if the watermark has not done so before.
   */
  public WindowBuilder<E> perKeyDelay(Duration delay) {
    firing = firing.withPerKey(requireNonNull(delay, "delay"));
    return this;
  }

  /**
   * The results as a stream for further stages. Each comes once, when its allowed lateness is over,
   * with the last millisecond of its window as its event time.
   */
  public <R> EventStream<WindowResult<R>> aggregate(Aggregate<? super E, R> aggregate) {
    if (firing.early() != null) {
      throw new IllegalStateException(
          "later stages see only final results; take the early ones with aggregate(aggregate, onResult), or leave out earlyResults");
    }
    AggregatePlan<E> plan = new AggregatePlan<>(keyOf);
    ResultReader<R> value = aggregate.addTo(plan);
    return events.assembly.addEventsOf(
        add(plan, true), (results, row) -> new WindowResult<>(results, row, value));
  }

  /** Passes each result to {@code onResult} when its window fires, and corrections after that. */
  public <R> void aggregate(
      Aggregate<? super E, R> aggregate, Consumer<? super WindowResult<R>> onResult) {
    requireNonNull(onResult, "onResult");
    AggregatePlan<E> plan = new AggregatePlan<>(keyOf);
    ResultReader<R> value = aggregate.addTo(plan);
    events.assembly.addOutput(
        add(plan, false),
        (results, row) -> onResult.accept(new WindowResult<>(results, row, value)));
  }

  private Node add(AggregatePlan<E> plan, boolean feedsStages) {
    return plan.addWindow(
        events.assembly,
        events.assembly.claim(name),
        events.with(plan.columns),
        windows,
        allowedLateness,
        firing,
        feedsStages);
  }
}
