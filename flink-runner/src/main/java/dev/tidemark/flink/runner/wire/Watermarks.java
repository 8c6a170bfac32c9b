package dev.tidemark.flink.runner.wire;

import dev.tidemark.core.internal.Saturating;
import org.apache.flink.streaming.api.watermark.Watermark;

/** Flink's watermark says that no event at its own time will come; Tidemark's allows them. */
public final class Watermarks {
  public static final long END = Long.MAX_VALUE;

  private Watermarks() {}

  public static long toFlink(long watermark) {
    return watermark == END ? END : Saturating.subtract(watermark, 1);
  }

  public static long fromFlink(Watermark mark) {
    return mark.getTimestamp() == Long.MIN_VALUE
        ? Long.MIN_VALUE
        : Saturating.add(mark.getTimestamp(), 1);
  }
}
