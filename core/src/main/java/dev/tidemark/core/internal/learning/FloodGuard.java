package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Keeps one partition's watermark from leaping over a flood. While a host floods in its backlog,
 * its events are in order and the learned delay is short. One prompt event from another host would
 * then carry the watermark past all of the backlog that is still to come, and no forecast could
 * have seen that.
 *
 * <p>So the watermark gathers speed over a number of events, and an event never moves it past that
 * event's own time. If the flood goes on, its events hold the watermark.
 */
final class FloodGuard {
  /** Evenly random events make a step of this many mean steps once in 3,000 times. */
  private static final double MOST_MEAN_STEPS = 8;

  private static final double STEP_MEMORY_EVENTS = 32;

  /** In units of the typical lateness: how far it holds back a leap that may be a real pause. */
  private static final int FURTHEST_HELD = 2;

  private long watermark = Long.MIN_VALUE;
  private long previousArrival;
  private double meanStep;

  /**
   * The watermark after this event, which is as near to the wanted one as is safe.
   *
   * @param millisPerEvent the stream's pace, at which the watermark starts
   */
  long limit(long wanted, Observation event, long typicalLateness, double millisPerEvent) {
    if (watermark == Long.MIN_VALUE) {
      watermark = wanted;
      meanStep = millisPerEvent;
    } else {
      long step = wanted > watermark ? safeStep(wanted, event, typicalLateness) : 0;
      watermark += step;
      // The addend keeps a long standstill from making the mean denormal, and so slow.
      meanStep += ((double) step - meanStep) / STEP_MEMORY_EVENTS + 1e-30;
    }
    previousArrival = event.arrival();
    return watermark;
  }

  private long safeStep(long wanted, Observation event, long typicalLateness) {
    long wantedStep = Saturating.subtract(wanted, watermark);
    long usualStep =
        Math.min(
            (long) (1 + MOST_MEAN_STEPS * meanStep),
            Saturating.subtract(event.timestamp(), watermark));
    // A leap in event time is a pause only as far as the arrival time leapt too.
    long pause =
        Math.min(
            wantedStep - FURTHEST_HELD * typicalLateness, millisSincePrevious(event.arrival()));
    return Math.max(0, Math.min(wantedStep, Math.max(usualStep, pause)));
  }

  private long millisSincePrevious(long arrival) {
    return arrival == Observation.NO_ARRIVAL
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
