package dev.tidemark.bench;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.time.Duration;
import java.util.Arrays;

/** Replays one trace in tumbling windows under different watermarks. */
final class Simulation {
  /**
   * @param loss the share of events whose window had closed
   * @param meanLagMillis how far the watermark trailed the highest event time, on average
   */
  record Score(double loss, double meanLagMillis) {}

  private final Trace trace;
  private final double budget;
  private final long[] deadlines;
  private final long[] highest;

  Simulation(Trace trace, long windowMillis, double budget) {
    this.trace = trace;
    this.budget = budget;
    int size = trace.events().size();
    deadlines = new long[size];
    highest = new long[size];
    for (int i = 0; i < size; i++) {
      long time = trace.events().get(i).time();
      deadlines[i] = time - Math.floorMod(time, windowMillis) + windowMillis;
      highest[i] = i == 0 ? time : Math.max(highest[i - 1], time);
    }
  }

  /** The least fixed delay that keeps to the budget over the first events. */
  WatermarkStrategy bestFixedDelay(int events) {
    long[] needed = delaysNeeded(events);
    Arrays.sort(needed);
    return WatermarkStrategy.bounded(
        Duration.ofMillis(needed[events - 1 - (int) Shares.of(budget, events)]));
  }

  private long[] delaysNeeded(int events) {
    long[] needed = new long[events];
    for (int i = 1; i < events; i++) {
      needed[i] = Math.max(0, highest[i - 1] - deadlines[i] + 1);
    }
    return needed;
  }

  Score run(WatermarkStrategy strategy) {
    return run(strategy, false);
  }

  /** The same for a strategy that is told each event's sender. */
  Score runWithSenders(WatermarkStrategy strategy) {
    return run(strategy, true);
  }

  private Score run(WatermarkStrategy strategy, boolean tellsSenders) {
    ManualClock clock = new ManualClock(Long.MIN_VALUE);
    WatermarkGenerator generator = WatermarkGenerator.builder(strategy).clock(clock).build();
    long[] after = new long[deadlines.length];
    for (int i = 0; i < after.length; i++) {
      Trace.Event event = trace.events().get(i);
      clock.advanceTo(trace.hasArrivals() ? event.arrival() : event.time());
      long sender = tellsSenders ? event.sender() : Observation.NO_SENDER;
      generator.observe(event.time(), 0, deadlines[i], false, sender);
      after[i] = generator.currentWatermark().timestamp();
    }
    return score(after);
  }

  /**
   * A watermark that knows the future. It gives up the events that the best fixed delay loses, and
   * stays just below the deadlines of all others still to come. A better choice of events to give
   * up may exist, so this bounds the optimum from above.
   */
  Score clairvoyant() {
    long fixed = bestFixedDelay(deadlines.length).maxDelay().orElseThrow().toMillis();
    long[] needed = delaysNeeded(deadlines.length);
    long[] after = new long[deadlines.length];
    long markLimit = Long.MAX_VALUE;
    for (int i = after.length - 1; i >= 0; i--) {
      after[i] = Math.min(highest[i], markLimit);
      markLimit = needed[i] > fixed ? markLimit : Math.min(markLimit, deadlines[i] - 1);
    }
    return score(after);
  }

  /** Until there is a watermark, lag counts from where the best fixed delay would have started. */
  private Score score(long[] after) {
    long start = highest[0] - bestFixedDelay(after.length).maxDelay().orElseThrow().toMillis();
    long lost = 0;
    double lag = 0;
    for (int i = 0; i < after.length; i++) {
      lost += i > 0 && deadlines[i] <= after[i - 1] ? 1 : 0;
      lag += (double) (highest[i] - (after[i] == Long.MIN_VALUE ? start : after[i]));
    }
    return new Score((double) lost / after.length, lag / after.length);
  }
}
