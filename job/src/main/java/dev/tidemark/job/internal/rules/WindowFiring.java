package dev.tidemark.job.internal.rules;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a window gives results before the watermark reaches its end.
 *
 * @param early how often each open window that has changed gives a provisional result; null for
 *     never
 * @param perKey how far a key's own watermark trails the key's highest event time; null if keys
 *     have no watermarks of their own
 * @param retractsEarly whether an early result is replaced by a retraction and an insert, and not
 *     by an update, which a filter after the window could lose
 */
public record WindowFiring(
    @Nullable Duration early, @Nullable Duration perKey, boolean retractsEarly)
    implements Serializable {
  /** Only the stream's watermark fires windows. */
  public static final WindowFiring ON_WATERMARK = new WindowFiring(null, null);

  public WindowFiring {
    if (early != null) {
      Durations.positiveMillis(early, "the time between early results");
    }
    if (perKey != null) {
      Durations.nonNegativeMillis(perKey, "the delay for each key");
    }
  }

  public WindowFiring(@Nullable Duration early, @Nullable Duration perKey) {
    this(early, perKey, false);
  }

  /** The same, with each early result retracted before the next. */
  public WindowFiring retracting() {
    return new WindowFiring(early, perKey, early != null);
  }

  public WindowFiring withEarly(@Nullable Duration every) {
    return new WindowFiring(every, perKey, retractsEarly && every != null);
  }

  public WindowFiring withPerKey(@Nullable Duration delay) {
    return new WindowFiring(early, delay, retractsEarly);
  }
}
