package dev.tidemark.flink;

import dev.tidemark.core.strategy.WatermarkStrategy;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link FlinkWatermarks}. */
record Recipe<T>(
    WatermarkStrategy strategy,
    SerializableTimestampAssigner<T> timestamps,
    FlinkWatermarks.Deadline<T> deadlines,
    FlinkWatermarks.@Nullable Markers<T> markers,
    FlinkWatermarks.@Nullable Senders<T> senders,
    @Nullable Duration maxFuture,
    FlinkWatermarks.SplitNames splitNames)
    implements Serializable {
  void check() {
    if (markers == null && strategy.markerColumn().isPresent()) {
      throw new IllegalStateException(
          "the strategy "
              + strategy
              + " waits for markers, and no event would be one; say which are with withMarkers");
    }
  }
}
