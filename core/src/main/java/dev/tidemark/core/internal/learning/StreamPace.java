package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Counts a stream's events and measures their pace, and from those says how to sample and forget.
 */
final class StreamPace {
  // Memories, in events for each one that may be lost.
  private static final double LEVEL_MEMORY = 0.4;
  private static final double RECENT_MEMORY = 1;
  private static final double PACE_MEMORY = 10;
  private static final double LONG_MEMORY = 150;

  /** On a fast stream memories also cover part of a delay, or they would hold only noise. */
  private static final double SHORT_MEMORY_IN_DELAYS = 0.3;

  private static final double LONG_MEMORY_IN_DELAYS = 30;

  /** A young stream remembers this share of its events, which is what lets go of a bad start. */
  private static final double YOUNG_MEMORY_SHARE = 0.6;

  /** A fast stream is sampled, as long as each delay still shows this many of the latest events. */
  private static final double TAIL_SAMPLES_PER_DELAY = 8;

  private static final int MOST_EVENTS_PER_SAMPLE = 16;

  /** Its multiples fall evenly, so the samples do not keep step with senders that take turns. */
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final double budget;
  private long events;
  private long highest = Long.MIN_VALUE;
  private long eventsAtUpdate;
  private long highestAtUpdate;
  private double millisPerEvent;
  private double eventsInFlight;
  private int eventsPerSample = 1;

  StreamPace(double budget) {
    this.budget = budget;
  }

  void add(long time) {
    if (events++ == 0) {
      highestAtUpdate = time;
    }
    highest = Math.max(highest, time);
  }

  /** Takes in the events since the last call, of which there must be some. */
  void update(long typicalLateness) {
    double fresh = (double) eventsSinceUpdate();
    millisPerEvent += weightInMeans(fresh) * (millisSinceUpdate() / fresh - millisPerEvent);
    eventsInFlight = eventsAtUpdate == 0 ? fresh : eventsWithin(typicalLateness);
    double spare = budget * eventsInFlight / TAIL_SAMPLES_PER_DELAY;
    eventsPerSample = (int) Math.max(1, Math.min(spare, MOST_EVENTS_PER_SAMPLE));
    eventsAtUpdate = events;
    highestAtUpdate = highest;
  }

  long events() {
    return events;
  }

  /** Whether the latest event is one of those that lateness is learned from. */
  boolean isSample() {
    long fraction = (events * GOLDEN_RATIO) >>> Integer.SIZE;
    return fraction * eventsPerSample < (1L << Integer.SIZE);
  }

  int eventsPerSample() {
    return eventsPerSample;
  }

  long eventsSinceUpdate() {
    return events - eventsAtUpdate;
  }

  double millisSinceUpdate() {
    return (double) highest - (double) highestAtUpdate;
  }

  double millisPerEvent() {
    return millisPerEvent;
  }

  /** How many events come in that much event time; at most as many as there have been. */
  double eventsWithin(long millis) {
    return Math.min((double) events, (double) millis / Math.max(millisPerEvent, Double.MIN_NORMAL));
  }

  /** How many events come within the typical lateness. */
  double eventsInFlight() {
    return eventsInFlight;
  }

  /** The weight that so many new events have in a running mean. */
  double weightInMeans(double fresh) {
    double memory = Math.min(PACE_MEMORY / budget, longMemory());
    return fresh >= (double) events ? 1 : 1 - fading(fresh, memory);
  }

  double levelMemory() {
    return LEVEL_MEMORY / budget + SHORT_MEMORY_IN_DELAYS * eventsInFlight;
  }

  double recentMemory() {
    return RECENT_MEMORY / budget + SHORT_MEMORY_IN_DELAYS * eventsInFlight;
  }

  double longMemory() {
    return Math.min(
        LONG_MEMORY / budget + LONG_MEMORY_IN_DELAYS * eventsInFlight,
        YOUNG_MEMORY_SHARE * (double) events);
  }

  /** The factor by which so many new events make the past fade, in a memory of so many events. */
  static double fading(double fresh, double memory) {
    return StrictMath.exp(-fresh / memory);
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(events);
    out.writeLong(highest);
    out.writeLong(eventsAtUpdate);
    out.writeLong(highestAtUpdate);
    out.writeDouble(millisPerEvent);
    out.writeDouble(eventsInFlight);
    out.writeInt(eventsPerSample);
  }

  void restore(DataInput in) throws IOException {
    events = in.readLong();
    highest = in.readLong();
    eventsAtUpdate = in.readLong();
    highestAtUpdate = in.readLong();
    millisPerEvent = in.readDouble();
    eventsInFlight = in.readDouble();
    eventsPerSample = in.readInt();
  }
}
