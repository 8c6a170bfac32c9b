package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.TimestampExtractor;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.rules.WindowRange;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes one stream of events and how its watermark is made. It needs {@link #watermarks}; the
 * rest is optional.
 *
 * @param <E> the event's type
 * @param <B> the builder's own type
 */
public abstract sealed class InputBuilder<E, B> permits PipelineBuilder, DataflowInputBuilder {
  private final TimestampExtractor<? super E> times;
  private @Nullable WatermarkStrategy strategy;
  private @Nullable Function<? super E, @Nullable String> partitionOf;
  private @Nullable Function<? super E, @Nullable String> senderOf;
  private List<String> declared = List.of();
  private Predicate<? super E> isMarker = event -> false;
  private @Nullable TimestampExtractor<? super E> arrivals;
  private @Nullable InstantSource wallClock;
  private @Nullable Duration idleTimeout;
  private @Nullable Duration maxFuture;
  private boolean advanceWhenQuiet;
  private @Nullable Consumer<? super SetAsideEvent<E>> onSetAside;
  private @Nullable Codec<E> codec;

  InputBuilder(TimestampExtractor<? super E> times) {
    this.times = requireNonNull(times, "times");
  }

  abstract B self();

  /** How each partition's watermark is estimated. */
  public final B watermarks(WatermarkStrategy watermarkStrategy) {
    strategy = requireNonNull(watermarkStrategy, "strategy");
    return self();
  }

  /**
   * Gives each partition its own watermark.
   *
   * @param known partitions that hold the watermark from the start; others join at their first
   *     event
   */
  public final B partitionBy(Function<? super E, @Nullable String> partition, String... known) {
    partitionOf = requireNonNull(partition, "partition");
    declared = List.of(known);
    return self();
  }

  /**
   * Names the device or host that stamped each event, so that a {@link WatermarkStrategy#budget}
   * waits only for those that may still owe events. Senders may number millions. Null or the empty
   * text says that an event's sender is not known.
   */
  public final B senders(Function<? super E, @Nullable String> sender) {
    senderOf = requireNonNull(sender, "sender");
    return self();
  }

  /** Which events are markers, for {@link WatermarkStrategy#onMarkers()}. */
  public final B markers(Predicate<? super E> marker) {
    isMarker = requireNonNull(marker, "marker");
    return self();
  }

  /** For a replay: the clock follows these recorded times, not the highest event time. */
  public final B arrivalTimes(TimestampExtractor<? super E> arrival) {
    arrivals = requireNonNull(arrival, "arrival");
    return self();
  }

  /**
   * For live input: the clock is this one, usually {@link MonotonicClock#INSTANCE}. Call {@code
   * tick} while no events come.
   */
  public final B live(InstantSource clock) {
    wallClock = requireNonNull(clock, "clock");
    return self();
  }

  /** See {@link GeneratorBuilder#idleTimeout}. */
  public final B idleTimeout(Duration timeout) {
    Durations.positiveMillis(timeout, "the idle timeout");
    idleTimeout = timeout;
    return self();
  }

  /**
   * Sets aside an event that is more than this ahead of the clock. In a replay without arrival
   * times, such an event waits for the next five, and is accepted if most of them confirm the jump.
   */
  public final B maxFuture(Duration limit) {
    Durations.nonNegativeMillis(limit, "the future limit");
    maxFuture = limit;
    return self();
  }

  /**
   * See {@link GeneratorBuilder#advanceWhenQuiet}. Needs {@link #live} or {@link #arrivalTimes}.
   */
  public final B advanceWhenQuiet() {
    advanceWhenQuiet = true;
    return self();
  }

  /** The side output: hears of each event that is late, partial, future or malformed. */
  public final B onSetAside(Consumer<? super SetAsideEvent<E>> consumer) {
    onSetAside = requireNonNull(consumer, "consumer");
    return self();
  }

  /**
   * How events go into a checkpoint. Needed only where events themselves are kept: by a join, by
   * re-ordering, and by {@link #maxFuture} in a replay without arrival times.
   */
  public final B codec(Codec<E> eventCodec) {
    codec = requireNonNull(eventCodec, "codec");
    return self();
  }

  /**
   * @param columns writes what the first stage needs of an event, so that a failure there leaves
   *     the event untaken
   * @param range null for all windows
   */
  final TypedInput<E> build(String name, EventColumns<E> columns, @Nullable WindowRange range) {
    WatermarkSettings settings =
        range == null ? settings(columns) : WatermarkSettings.forRange(range, maxFuture);
    return new TypedInput<>(
        new InputSpec(name, settings, timeBase()),
        times,
        arrivals,
        partitionOf,
        isMarker,
        columns,
        new PartitionTable(),
        wallClock,
        codec,
        onSetAside);
  }

  private WatermarkSettings settings(EventColumns<E> columns) {
    if (strategy == null) {
      throw new IllegalStateException(
          "say how long to wait for events, as in watermarks(WatermarkStrategy.bounded(delay))");
    }
    String sender = senderOf == null ? null : columns.addText(senderOf);
    return new WatermarkSettings(
        strategy, declared, idleTimeout, maxFuture, advanceWhenQuiet, sender, null);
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
