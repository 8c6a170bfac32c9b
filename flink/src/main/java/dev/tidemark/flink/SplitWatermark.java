package dev.tidemark.flink;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.metrics.MetricGroup;

/** The watermark of one split, with its metrics. The task's thread owns it. */
final class SplitWatermark<T>
    implements org.apache.flink.api.common.eventtime.WatermarkGenerator<T> {
  private static final int VERSION = 1;
  private static final long NONE = Long.MIN_VALUE;

  private final Recipe<T> recipe;
  private final String name;
  private final MetricGroup metrics;
  private final WatermarkGenerator generator;
  private boolean hasMetrics;
  private boolean hasNews;

  // Reporters read these on other threads, where a value that is a little old does no harm.
  private long watermark = NONE;
  private long highest = NONE;
  private long events;
  private long late;
  private long future;

  SplitWatermark(Recipe<T> recipe, String name, MetricGroup metrics) {
    this.recipe = recipe;
    this.name = name;
    this.metrics = metrics;
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(recipe.strategy()).partitionNames(partition -> name);
    if (recipe.maxFuture() != null) {
      builder.maxFuture(recipe.maxFuture());
    }
    generator = builder.build();
  }

  /** A marker's watermark goes out at once, and any other with the next periodic call. */
  @Override
  public void onEvent(T event, long timestamp, WatermarkOutput output) {
    if (timestamp == TimestampAssigner.NO_TIMESTAMP) {
      return;
    }
    if (!hasMetrics) {
      addMetrics();
    }
    events++;
    if (recipe.maxFuture() != null && generator.isFutureEvent(timestamp)) {
      future++;
      return;
    }
    long deadline = recipe.deadlines().of(event, timestamp);
    boolean isMarker = recipe.markers() != null && recipe.markers().isMarker(event);
    long sender = recipe.senders() == null ? Observation.NO_SENDER : recipe.senders().of(event);
    late += deadline <= watermark ? 1 : 0;
    highest = Math.max(highest, timestamp);
    watermark = Math.max(watermark, generator.observe(timestamp, 0, deadline, isMarker, sender));
    hasNews = true;
    if (isMarker) {
      emit(output);
    }
  }

  @Override
  public void onPeriodicEmit(WatermarkOutput output) {
    generator
        .onPeriodicCheck()
        .ifPresent(
            risen -> {
              watermark = risen.timestamp();
              hasNews = true;
            });
    emit(output);
  }

  /** Any watermark wakes an idle split, so only a split with news sends one, even if unchanged. */
  void emit(WatermarkOutput output) {
    if (hasNews) {
      hasNews = false;
      // Flink's watermark says that no event at its own time will come; Tidemark's allows them.
      output.emitWatermark(new Watermark(watermark == NONE ? NONE : watermark - 1));
    }
  }

  long watermark() {
    return watermark;
  }

  /** Flink also makes a generator that never sees an event, which should not show. */
  private void addMetrics() {
    hasMetrics = true;
    MetricGroup group = metrics.addGroup("tidemark").addGroup("split", name);
    group.gauge("watermark", () -> watermark);
    group.gauge(
        "delayMillis",
        () -> watermark == NONE ? -1 : Math.max(0, Saturating.subtract(highest, watermark)));
    group.gauge("events", () -> events);
    group.gauge("lateEvents", () -> late);
    group.gauge("futureEvents", () -> future);
  }

  byte[] save() {
    byte[] snapshot = generator.snapshot();
    ByteBuffer out =
        ByteBuffer.allocate(Integer.BYTES + 5 * Long.BYTES + snapshot.length).putInt(VERSION);
    return out.putLong(watermark)
        .putLong(highest)
        .putLong(events)
        .putLong(late)
        .putLong(future)
        .put(snapshot)
        .array();
  }

  static long watermarkIn(byte[] saved) {
    return ByteBuffer.wrap(saved).getLong(Integer.BYTES);
  }

  /** After a change of strategy the watermark and the counts are kept, and learning starts anew. */
  void restore(byte[] saved, boolean hasSameStrategy) {
    ByteBuffer in = ByteBuffer.wrap(saved);
    if (in.getInt() != VERSION) {
      throw new IllegalArgumentException(
          "the watermark of split "
              + name
              + " was saved by a newer Tidemark; restore it with that release");
    }
    watermark = in.getLong();
    highest = in.getLong();
    events = in.getLong();
    late = in.getLong();
    future = in.getLong();
    if (hasSameStrategy) {
      generator.restore(Arrays.copyOfRange(saved, in.position(), saved.length));
    }
    hasNews = true;
    if (!hasMetrics) {
      addMetrics();
    }
  }
}
