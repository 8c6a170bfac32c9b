package dev.tidemark.job.internal.plan;

import java.io.Serializable;

/**
 * One stream that a job reads, and how its watermark is made.
 *
 * @param hasEventTime if not, each row has {@link TimeBase#NO_EVENT_TIME}, and nothing waits for
 *     the input's watermark
 */
public record InputSpec(
    String name, WatermarkSettings watermarks, TimeBase timeBase, boolean hasEventTime)
    implements Serializable {

  public InputSpec(String name, WatermarkSettings watermarks, TimeBase timeBase) {
    this(name, watermarks, timeBase, true);
  }

  /** Whether its job computes only one range of windows. */
  public boolean isLimitedToRange() {
    return watermarks.between() != null;
  }
}
