package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Keeps one partition's watermark from leaping over a flood. While a host floods in its backlog,
 * its events are in order and the learned delay is short. One prompt event from another host would
 * then carry the watermark past all of the backlog that is still to come, and no forecast could
 * have seen that.
 *
 * <p>So the watermark takes a leap in several steps, which grow with each event but never pass that
 * event's own time. If the flood goes on, its events hold the watermark. A step of the usual size
 * is not held back.
 */
final class FloodGuard {
  /** Evenly random events make a step of this many mean steps once in 400 times. */
  private static final double MOST_MEAN_STEPS = 6;

  /** With the limit above, the watermark can double its speed in about five events. */
  private static final double STEP_MEMORY_EVENTS = 32;

  /** The share of its speed that it keeps when an event shows that a flood is going on. */
  private static final double BRAKING = 0.25;

  private long watermark = Long.MIN_VALUE;
  private long previousArrival;
  private double meanStep;

  /**
   * The watermark after this event, which is as near to the wanted one as is safe.
   *
   * @param millisPerEvent the stream's pace, at which the watermark starts
   */
  long limit(long wanted, BudgetEvent event, long typicalLateness, double millisPerEvent) {
    if (watermark == Long.MIN_VALUE) {
      watermark = wanted;
      meanStep = millisPerEvent;
      previousArrival = event.arrival;
      return watermark;
    }
    long step = 0;
    if (event.time >= watermark) {
      if (wanted > watermark) {
        step = safeStep(Saturating.subtract(wanted, watermark), event, typicalLateness);
        if (Saturating.subtract(wanted, event.time) > typicalLateness) {
          meanStep *= BRAKING;
        }
      }
      previousArrival = event.arrival;
    }
    // The addend keeps a long standstill from making the mean denormal, and so slow.
    meanStep += ((double) step - meanStep) / STEP_MEMORY_EVENTS + 1e-30;
    watermark += step;
    return watermark;
  }

  private long safeStep(long wantedStep, BudgetEvent event, long typicalLateness) {
    long usualStep = (long) (1 + MOST_MEAN_STEPS * meanStep);
    if (wantedStep <= usualStep) {
      return wantedStep;
    }
    // After a real pause the arrival time has leapt too, and then little need be held back.
    long afterPause = Math.min(wantedStep - typicalLateness, millisSincePrevious(event.arrival));
    long upToEvent = Saturating.subtract(event.time, watermark);
    return Math.min(upToEvent, Math.max(usualStep, afterPause));
  }

  private long millisSincePrevious(long arrival) {
    return arrival == BudgetEvent.UNKNOWN
        ? Long.MAX_VALUE
        : Saturating.subtract(arrival, previousArrival);
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeLong(previousArrival);
    out.writeDouble(meanStep);
  }

  void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    previousArrival = in.readLong();
    meanStep = in.readDouble();
  }
}
