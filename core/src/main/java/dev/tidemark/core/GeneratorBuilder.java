package dev.tidemark.core;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The options that every generator shares. Each is checked as it is set.
 *
 * @param <G> the kind of generator that it builds
 */
public final class GeneratorBuilder<G extends WatermarkGenerator> {
  private final WatermarkStrategy strategy;
  private final long emitIntervalMillis;
  private final Function<GeneratorSettings, G> constructor;
  private final Set<Integer> partitions = new LinkedHashSet<>();
  private IntFunction<String> partitionNames = Integer::toString;
  private @Nullable InstantSource clock;
  private long idleMillis = GeneratorSettings.NEVER;
  private long maxFutureMillis = GeneratorSettings.NEVER;
  private boolean advanceWhenQuiet;
  private boolean emitPerEvent;

  GeneratorBuilder(WatermarkStrategy strategy, Function<GeneratorSettings, G> constructor) {
    this(strategy, 0, constructor);
  }

  GeneratorBuilder(
      WatermarkStrategy strategy,
      long emitIntervalMillis,
      Function<GeneratorSettings, G> constructor) {
    this.strategy = requireNonNull(strategy, "strategy");
    this.emitIntervalMillis = emitIntervalMillis;
    this.constructor = constructor;
    this.emitPerEvent = emitIntervalMillis == 0;
  }

  /**
   * Declares partitions, which then hold the watermark from the start. Any other joins at its first
   * event, by when the watermark may have passed it.
   */
  public GeneratorBuilder<G> partitions(int... ids) {
    for (int id : ids) {
      partitions.add(id);
    }
    return this;
  }

  /** Names partitions, for the status and for per-partition strategies. By default, the number. */
  public GeneratorBuilder<G> partitionNames(IntFunction<String> names) {
    partitionNames = requireNonNull(names, "names");
    return this;
  }

  /** Stops waiting for a partition once it has been silent for more than this, until it speaks. */
  public GeneratorBuilder<G> idleTimeout(Duration timeout) {
    idleMillis = Durations.positiveMillis(timeout, "the idle timeout");
    return this;
  }

  /** Ignores any event that is more than this ahead of the clock. */
  public GeneratorBuilder<G> maxFuture(Duration limit) {
    maxFutureMillis = Durations.nonNegativeMillis(limit, "the future limit");
    return this;
  }

  /**
   * Moves the watermark on with the clock once no event has come for more than a second and no
   * partition is paused, so that the last windows before a lull close.
   */
  public GeneratorBuilder<G> advanceWhenQuiet() {
    advanceWhenQuiet = true;
    return this;
  }

  /** Whether an event emits the advance it causes. If not, the next periodic check does. */
  public GeneratorBuilder<G> emitPerEvent(boolean emit) {
    if (emit && emitIntervalMillis > 0) {
      throw new IllegalArgumentException(
          "a periodic generator emits only from onPeriodicCheck;"
              + " use BoundedOutOfOrdernessWatermark to emit per event");
    }
    emitPerEvent = emit;
    return this;
  }

  /**
   * The clock for idleness, quiet advance, the future guard and the interval; by default {@link
   * MonotonicClock}. If it steps back, the generator waits for it to catch up.
   *
   * <p>A clock given here also supplies policies with arrival times. Without one they get none, so
   * that what they learn does not depend on how fast events are fed.
   */
  public GeneratorBuilder<G> clock(InstantSource source) {
    clock = requireNonNull(source, "clock");
    return this;
  }

  /** A new generator. The builder can be used again. */
  public G build() {
    return constructor.apply(settings());
  }

  GeneratorSettings settings() {
    return new GeneratorSettings(
        strategy,
        List.copyOf(partitions),
        partitionNames,
        clock == null ? MonotonicClock.INSTANCE : clock,
        clock != null,
        idleMillis,
        maxFutureMillis,
        advanceWhenQuiet,
        emitPerEvent,
        emitIntervalMillis);
  }
}
