package dev.tidemark.engine.internal;

import dev.tidemark.core.Watermark;
import dev.tidemark.job.StageStatus;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stage's status as fields for programs, the same in a summary and in a live status. */
public final class StageFields {
  private StageFields() {}

  public static Map<String, @Nullable Object> of(StageStatus stage) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("name", stage.name());
    fields.put("kind", stage.kind());
    fields.put("received", stage.received());
    fields.put("emitted", stage.emitted());
    fields.put("late", stage.late());
    fields.put("low_watermark", orNull(stage.lowWatermark()));
    fields.put("output_watermark", orNull(stage.outputWatermark()));
    fields.put("high_mark", stage.highMark().orElse(null));
    fields.put("held_by", stage.heldBy().orElse(null));
    fields.put("state_entries", stage.stateEntries());
    fields.put("state_bytes", stage.stateBytes());
    return fields;
  }

  /** Null before there is a watermark, and after the end. */
  public static @Nullable Instant orNull(Watermark watermark) {
    return watermark.isMin() || watermark.isMax() ? null : watermark.toInstant();
  }
}
