package dev.tidemark.core.strategy;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Replays generated streams in tumbling windows, and judges them in hindsight. */
final class Replays {
  record Event(long time, long arrival, int partition, long sender) {
    Event(long time, long arrival, int partition) {
      this(time, arrival, partition, Observation.NO_SENDER);
    }

    Event withoutSender() {
      return new Event(time, arrival, partition);
    }
  }

  record Outcome(double loss, double meanLag, long lastLag) {}

  private Replays() {}

  static List<Event> inArrivalOrder(Stream<Event> events) {
    return events.sorted(Comparator.comparingLong(Event::arrival)).toList();
  }

  private static long deadline(Event event, long window) {
    return event.time() - Math.floorMod(event.time(), window) + window;
  }

  static Outcome replay(
      List<Event> events, WatermarkStrategy strategy, long window, boolean withArrivals) {
    ManualClock clock = new ManualClock(Long.MIN_VALUE);
    GeneratorBuilder<WatermarkGenerator> builder = WatermarkGenerator.builder(strategy);
    WatermarkGenerator generator = (withArrivals ? builder.clock(clock) : builder).build();
    long highest = Long.MIN_VALUE;
    long lost = 0;
    long lag = 0;
    double lagSum = 0;
    for (Event event : events) {
      clock.advanceTo(event.arrival());
      lost += generator.currentWatermark().isBefore(deadline(event, window)) ? 0 : 1;
      generator.observe(
          event.time(), event.partition(), deadline(event, window), false, event.sender());
      highest = Math.max(highest, event.time());
      lag =
          generator.currentWatermark().isMin()
              ? 0
              : highest - generator.currentWatermark().timestamp();
      lagSum += (double) lag;
    }
    return new Outcome((double) lost / events.size(), lagSum / events.size(), lag);
  }

  static long hindsightDelay(List<Event> events, double budget, long window) {
    long[] needed = new long[events.size()];
    long highest = events.get(0).time();
    for (int i = 0; i < needed.length; i++) {
      needed[i] = Math.max(0, highest - deadline(events.get(i), window) + 1);
      highest = Math.max(highest, events.get(i).time());
    }
    Arrays.sort(needed);
    return needed[needed.length - 1 - (int) (budget * needed.length)];
  }
}
