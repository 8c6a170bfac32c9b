package dev.tidemark.flink;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.connector.source.Source;

/**
 * A Tidemark strategy as Flink's {@code WatermarkStrategy}. It is immutable.
 *
 * <pre>{@code
 * FlinkWatermarks<Order> watermarks =
 *     FlinkWatermarks.<Order>of(WatermarkStrategy.budget(0.01), (order, kafkaTime) -> order.time)
 *         .forWindows(Duration.ofMinutes(1));
 * env.fromSource(orders, watermarks, "orders");
 * }</pre>
 *
 * <p>Each split learns on its own, and Flink takes the minimum. Used like this, the watermark and
 * all that was learned are <b>forgotten at every restore</b>, because Flink keeps no state for a
 * generator. {@link #keptIn} mends that.
 *
 * <p>Flink's own {@code withIdleness} and {@code withWatermarkAlignment} go after the methods here.
 *
 * @param <T> the type of the events
 */
public final class FlinkWatermarks<T>
    implements org.apache.flink.api.common.eventtime.WatermarkStrategy<T> {
  private static final long serialVersionUID = 1;

  /**
   * Tells when a job would lose an event.
   *
   * @param <T> the type of the events
   */
  @FunctionalInterface
  public interface Deadline<T> extends Serializable {
    /** The end of the event's last window, plus the allowed lateness. */
    long of(T event, long timestamp);
  }

  /**
   * Tells the events that a marker strategy acts on.
   *
   * @param <T> the type of the events
   */
  @FunctionalInterface
  public interface Markers<T> extends Serializable {
    /** Whether the event is a marker. */
    boolean isMarker(T event);
  }

  /**
   * Tells which device or host stamped an event.
   *
   * @param <T> the type of the events
   */
  @FunctionalInterface
  public interface Senders<T> extends Serializable {
    /**
     * Any number that stands for the sender and is the same after a restart, such as the {@code
     * hashCode} of its name; or {@link Observation#NO_SENDER}.
     */
    long of(T event);
  }

  /** Names splits. */
  @FunctionalInterface
  public interface SplitNames extends Serializable {
    /** The name of the split with that id, such as {@code orders-3} for a Kafka partition. */
    String of(String splitId);
  }

  private final Recipe<T> recipe;

  /** Each subtask gets a copy of this object, so this numbers the generators of one subtask. */
  private final AtomicInteger generators = new AtomicInteger();

  private FlinkWatermarks(Recipe<T> recipe) {
    this.recipe = recipe;
  }

  /** For events whose time the source gives, such as the timestamp of a Kafka record. */
  public static <T> FlinkWatermarks<T> of(WatermarkStrategy strategy) {
    return of(strategy, (event, timestamp) -> timestamp);
  }

  /**
   * For events that hold their own time. One at {@code Long.MIN_VALUE} has none, and is ignored.
   */
  public static <T> FlinkWatermarks<T> of(
      WatermarkStrategy strategy, SerializableTimestampAssigner<T> timestamps) {
    return new FlinkWatermarks<>(
        new Recipe<T>(
            requireNonNull(strategy),
            requireNonNull(timestamps),
            (event, timestamp) -> Saturating.add(timestamp, 1),
            null,
            null,
            null,
            id -> id));
  }

  /**
   * Says that the events go to tumbling windows. A budget then counts as lost only those that miss
   * their window, and not all that are behind the watermark, so it waits less.
   */
  public FlinkWatermarks<T> forWindows(Duration size) {
    return forWindows(size, size, Duration.ZERO);
  }

  /**
   * The same for sliding windows and for allowed lateness. Tumbling windows slide by their size.
   */
  public FlinkWatermarks<T> forWindows(Duration size, Duration slide, Duration allowedLateness) {
    long slideMillis = Durations.positiveMillis(slide, "the slide");
    long afterLastStart =
        Saturating.add(
            Durations.positiveMillis(size, "the window size"),
            Durations.nonNegativeMillis(allowedLateness, "the allowed lateness"));
    return withDeadlines(
        (event, timestamp) ->
            Saturating.add(
                Saturating.subtract(timestamp, Math.floorMod(timestamp, slideMillis)),
                afterLastStart));
  }

  /** The same for any other way in which a job loses events. */
  public FlinkWatermarks<T> withDeadlines(Deadline<T> deadlines) {
    return new FlinkWatermarks<>(
        new Recipe<>(
            recipe.strategy(),
            recipe.timestamps(),
            requireNonNull(deadlines),
            recipe.markers(),
            recipe.senders(),
            recipe.maxFuture(),
            recipe.splitNames()));
  }

  /** Says which events are markers, for {@link WatermarkStrategy#onMarkers()}. */
  public FlinkWatermarks<T> withMarkers(Markers<T> markers) {
    return new FlinkWatermarks<>(
        new Recipe<>(
            recipe.strategy(),
            recipe.timestamps(),
            recipe.deadlines(),
            requireNonNull(markers),
            recipe.senders(),
            recipe.maxFuture(),
            recipe.splitNames()));
  }

  /**
   * Says who sent each event, so that a budget waits only for the senders that may still owe
   * events. Each split learns about the senders that it sees.
   */
  public FlinkWatermarks<T> withSenders(Senders<T> senders) {
    return new FlinkWatermarks<>(
        new Recipe<>(
            recipe.strategy(),
            recipe.timestamps(),
            recipe.deadlines(),
            recipe.markers(),
            requireNonNull(senders),
            recipe.maxFuture(),
            recipe.splitNames()));
  }

  /**
   * Keeps an event that is more than this ahead of the wall clock from moving the watermark. The
   * event itself still goes downstream.
   */
  public FlinkWatermarks<T> withMaxFuture(Duration limit) {
    Durations.nonNegativeMillis(limit, "the future limit");
    return new FlinkWatermarks<>(
        new Recipe<>(
            recipe.strategy(),
            recipe.timestamps(),
            recipe.deadlines(),
            recipe.markers(),
            recipe.senders(),
            limit,
            recipe.splitNames()));
  }

  /**
   * What a per-partition strategy and the metrics call the splits under {@link #keptIn}; by default
   * their ids.
   */
  public FlinkWatermarks<T> withSplitNames(SplitNames names) {
    return new FlinkWatermarks<>(
        new Recipe<>(
            recipe.strategy(),
            recipe.timestamps(),
            recipe.deadlines(),
            recipe.markers(),
            recipe.senders(),
            recipe.maxFuture(),
            requireNonNull(names)));
  }

  /**
   * That source with these timestamps and watermarks built in. Each split's watermark and learned
   * state are checkpointed with the split, and follow it through failover and rescaling.
   *
   * <p>Give it to {@code fromSource} with Flink's {@code noWatermarks()}, to which idleness and
   * alignment can be added. What else the source offers Flink still holds, such as the type of its
   * events, its lineage and its inferred parallelism. Its state is not that of the bare source, so
   * one cannot be restored from a savepoint of the other.
   */
  public Source<T, ?, ?> keptIn(Source<T, ?, ?> source) {
    recipe.check();
    return KeepingSource.of(source, recipe);
  }

  @Override
  public TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
    return recipe.timestamps();
  }

  @Override
  public WatermarkGenerator<T> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    recipe.check();
    return new SplitWatermark<>(
        recipe, Integer.toString(generators.getAndIncrement()), context.getMetricGroup());
  }
}
