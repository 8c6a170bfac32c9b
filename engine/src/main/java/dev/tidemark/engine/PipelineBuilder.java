package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.ResultRow;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.TimeBase;
import dev.tidemark.job.internal.WatermarkSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes a {@link Pipeline}. It needs {@link #watermarks} and {@link #window}; the rest is
 * optional.
 *
 * @param <E> the event's type
 */
public final class PipelineBuilder<E> {
  private final TimestampExtractor<? super E> times;
  private @Nullable WatermarkStrategy strategy;
  private @Nullable Windows windows;
  private Duration allowedLateness = Duration.ZERO;
  private Function<? super E, @Nullable String> keyOf = event -> "";
  private @Nullable Function<? super E, @Nullable String> partitionOf;
  private List<String> declared = List.of();
  private Predicate<? super E> isMarker = event -> false;
  private @Nullable TimestampExtractor<? super E> arrivals;
  private @Nullable InstantSource wallClock;
  private @Nullable Duration idleTimeout;
  private @Nullable Duration maxFuture;
  private boolean advanceWhenQuiet;
  private @Nullable Consumer<? super SetAsideEvent<E>> onSetAside;
  private Consumer<? super Watermark> onWatermark = watermark -> {};

  PipelineBuilder(TimestampExtractor<? super E> times) {
    this.times = requireNonNull(times, "times");
  }

  /** How each partition's watermark is estimated. */
  public PipelineBuilder<E> watermarks(WatermarkStrategy watermarkStrategy) {
    strategy = requireNonNull(watermarkStrategy, "strategy");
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

  /** Gives each key its own results. A {@code null} is the empty key. */
  public PipelineBuilder<E> keyBy(Function<? super E, @Nullable String> key) {
    keyOf = requireNonNull(key, "key");
    return this;
  }

  /**
   * Gives each partition its own watermark.
   *
   * @param known partitions that hold the watermark from the start; others join at their first
   *     event
   */
  public PipelineBuilder<E> partitionBy(
      Function<? super E, @Nullable String> partition, String... known) {
    partitionOf = requireNonNull(partition, "partition");
    declared = List.of(known);
    return this;
  }

  /** Which events are markers, for {@link WatermarkStrategy#onMarkers()}. */
  public PipelineBuilder<E> markers(Predicate<? super E> marker) {
    isMarker = requireNonNull(marker, "marker");
    return this;
  }

  /** For a replay: the clock follows these recorded times, not the highest event time. */
  public PipelineBuilder<E> arrivalTimes(TimestampExtractor<? super E> arrival) {
    arrivals = requireNonNull(arrival, "arrival");
    return this;
  }

  /**
   * For live input: the clock is this one, usually {@link MonotonicClock#INSTANCE}. Call {@link
   * Pipeline#tick} while no events come.
   */
  public PipelineBuilder<E> live(InstantSource clock) {
    wallClock = requireNonNull(clock, "clock");
    return this;
  }

  /** See {@link GeneratorBuilder#idleTimeout}. */
  public PipelineBuilder<E> idleTimeout(Duration timeout) {
    Durations.positiveMillis(timeout, "the idle timeout");
    idleTimeout = timeout;
    return this;
  }

  /**
   * Sets aside an event that is more than this ahead of the clock. In a replay without arrival
   * times, such an event waits for the next five, and is accepted if most of them confirm the jump.
   */
  public PipelineBuilder<E> maxFuture(Duration limit) {
    Durations.nonNegativeMillis(limit, "the future limit");
    maxFuture = limit;
    return this;
  }

  /**
   * See {@link GeneratorBuilder#advanceWhenQuiet}. Needs {@link #live} or {@link #arrivalTimes}.
   */
  public PipelineBuilder<E> advanceWhenQuiet() {
    advanceWhenQuiet = true;
    return this;
  }

  /** The side output: hears of each event that is late, partial, future or malformed. */
  public PipelineBuilder<E> onSetAside(Consumer<? super SetAsideEvent<E>> consumer) {
    onSetAside = requireNonNull(consumer, "consumer");
    return this;
  }

  /** Hears each rise of the watermark, after the results that it fired. */
  public PipelineBuilder<E> onWatermark(Consumer<? super Watermark> consumer) {
    onWatermark = requireNonNull(consumer, "consumer");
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
    AggregatePlan<E> plan = new AggregatePlan<>();
    Function<ResultRow, R> value = aggregate.addTo(plan);
    EventEncoder<E> encoder =
        new EventEncoder<>(
            times, arrivals, partitionOf, keyOf, isMarker, plan, new PartitionTable());
    Consumer<? super SetAsideEvent<E>> sideOutput = onSetAside;
    Consumer<? super Watermark> watermarks = onWatermark;
    Sink sink =
        new Sink() {
          @Override
          public void result(ResultRow row) {
            onResult.accept(new WindowResult<>(row, value.apply(row)));
          }

          @Override
          public void setAside(SetAsideRow row) {
            if (sideOutput != null) {
              sideOutput.accept(new SetAsideEvent<>(encoder.eventOf(row), row));
            }
          }

          @Override
          public void watermark(long rows, long watermark) {
            watermarks.accept(Watermark.of(watermark));
          }
        };
    return new Pipeline<>(job(plan), encoder, sink, wallClock);
  }

  private Job job(AggregatePlan<E> plan) {
    if (strategy == null) {
      throw new IllegalStateException(
          "say how long to wait for events, as in watermarks(WatermarkStrategy.bounded(delay))");
    }
    if (windows == null) {
      throw new IllegalStateException(
          "say how to group events, as in window(Windows.tumbling(size))");
    }
    WatermarkSettings settings =
        new WatermarkSettings(strategy, declared, idleTimeout, maxFuture, advanceWhenQuiet);
    return new Job(settings, timeBase(), windows, allowedLateness, plan.specs(), false);
  }

  private TimeBase timeBase() {
    if (wallClock != null && arrivals != null) {
      throw new IllegalStateException("live and arrivalTimes both set the clock; keep one of them");
    }
    if (wallClock == null && arrivals == null && advanceWhenQuiet) {
      throw new IllegalStateException("advanceWhenQuiet needs a clock; add live or arrivalTimes");
    }
    if (wallClock != null) {
      return TimeBase.WALL_CLOCK;
    }
    return arrivals != null ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
  }
}
