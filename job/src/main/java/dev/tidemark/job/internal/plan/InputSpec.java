package dev.tidemark.job.internal.plan;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One stream that a job reads, and how its watermark is made. */
public record InputSpec(String name, WatermarkSettings watermarks, TimeBase timeBase)
    implements Serializable {
  /** Checkpoints store this text to know their job by, so it must not change between releases. */
  public String description() {
    return watermarks.strategy()
        + optional("idle", watermarks.idleTimeout())
        + optional("max-future", watermarks.maxFuture())
        + (watermarks.advanceWhenQuiet() ? ", advancing when quiet" : "")
        + switch (timeBase) {
          case WALL_CLOCK -> ", live";
          case ARRIVAL -> ", replayed by arrival";
          case EVENT_TIME -> ", replayed";
        };
  }

  private static String optional(String name, @Nullable Duration value) {
    return value == null ? "" : ", " + name + " " + Durations.format(value.toMillis());
  }
}
