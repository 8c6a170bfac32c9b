package dev.tidemark.job.internal.rules;

import dev.tidemark.core.internal.Saturating;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A key's own watermark: its highest event time less a delay. The key's windows fire and close by
 * the higher of that and the stream's watermark.
 *
 * @param clock the one that the rows' times are on
 */
public record KeyWatermark(long delayMillis, WindowLateness lateness, ClockChange clock) {
  /**
   * What a row with that time proposes, held back as {@link WindowLateness#watermarkFor} holds the
   * stream's. It is never above the time, so a key's newest window is left to the stream's
   * watermark, and a key without open windows has nothing to remember.
   */
  public long after(long time) {
    long proposed =
        clock instanceof ClockChange.ToLocal local
            ? local.watermarkFor(delayed(firstInstantAt(time, local.zone().getRules())))
            : delayed(time);
    return lateness.watermarkFor(Math.min(Math.min(proposed, time), RowLateness.END - 1));
  }

  private long delayed(long time) {
    return Saturating.subtract(time, delayMillis);
  }

  /** A local time that occurs twice counts as the first, since the second may be still to come. */
  private static long firstInstantAt(long localMillis, ZoneRules zone) {
    LocalDateTime local =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(localMillis), ZoneOffset.UTC);
    ZoneOffsetTransition change = zone.getTransition(local);
    return change != null && change.isGap()
        ? change.getInstant().toEpochMilli()
        : Saturating.subtract(localMillis, 1000L * zone.getOffset(local).getTotalSeconds());
  }
}
