package dev.tidemark.advisor.findings;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.TimeDirection;
import dev.tidemark.job.internal.PartitionTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Statistics and samples of a stream, of a size that does not grow with it. */
public final class StreamProfile {
  /** Further partitions count towards the curve, but are not examined one by one. */
  private static final int MOST_PARTITIONS = 10_000;

  private static final int SAMPLE_POINTS = 3000;
  private static final int CLOSE_UP_POINTS = 512;
  private static final long LEAST_LULL_MILLIS = 60_000;

  /** A histogram cannot take the whole {@code long} range. */
  private static final long MOST_BEHIND_MILLIS = 1L << 61;

  /**
   * One event.
   *
   * @param frontier what the delay is subtracted from when this event is judged
   * @param need the least delay that keeps it
   * @param behind how far it was below the highest plausible time
   */
  public record Point(long row, long time, long arrival, long frontier, long need, long behind) {}

  /** An event whose successors are not all known yet. Reused. */
  private static final class Waiting {
    long row;
    long time;
    long arrival;
    int partition;
    long frontier;
    long need;
    final List<Integer> partitionsEndingAfter = new ArrayList<>();
  }

  final boolean hasArrivals;
  final long windowMillis;
  final SpikeDetector spikes = new SpikeDetector();
  final PartitionTable names;
  final TimeDirection direction = new TimeDirection();

  /** How far the events were below the highest plausible time. */
  final Histogram behind = new Histogram(3);

  long events;

  /** A ring of the events from {@link #events} to {@link #added}. */
  private final Waiting[] waiting = Stream.generate(Waiting::new).limit(32).toArray(Waiting[]::new);

  private long added;

  private final List<PartitionProfile> partitions = new ArrayList<>();
  private final EvenSample<Point> sample = new EvenSample<>(SAMPLE_POINTS);
  private List<Point> closeUp = List.of();
  private List<Point> nextCloseUp = new ArrayList<>();
  private long outOfOrder;
  private long highest = Long.MIN_VALUE;

  private long clock = Long.MIN_VALUE;
  private long elapsed;
  private long busyTime;

  public StreamProfile(boolean hasArrivals, long windowMillis, PartitionTable names, int declared) {
    this.hasArrivals = hasArrivals;
    this.windowMillis = windowMillis;
    this.names = names;
    for (int slot = 0; slot < Math.min(declared, MOST_PARTITIONS); slot++) {
      partitions.add(new PartitionProfile(names.name(slot), true));
    }
  }

  public void add(long row, long time, long arrival, int partition, long frontier, long need) {
    Waiting event = waiting(added++);
    event.row = row;
    event.time = time;
    event.arrival = arrival;
    event.partition = partition;
    event.frontier = frontier;
    event.need = need;
    if (added - events > SpikeDetector.VOTERS) {
      takeOldest();
    }
  }

  /** Call it after the last event, and before any question. */
  public void finish() {
    while (events < added) {
      takeOldest();
    }
    partitions.forEach(partition -> partition.endSilence(elapsed, busyTime, events + 1));
  }

  private Waiting waiting(long index) {
    return waiting[(int) index & (waiting.length - 1)];
  }

  private long laterTime(int later) {
    return waiting(events + later).time;
  }

  private void takeOldest() {
    Waiting event = waiting(events++);
    long time = event.time;
    direction.add(time);
    outOfOrder += time < highest ? 1 : 0;
    highest = Math.max(highest, time);
    long arrival = hasArrivals ? Math.max(clock, event.arrival) : Long.MIN_VALUE;
    long reference =
        spikes.add(
            event.row, time, arrival, event.partition, (int) (added - events), this::laterTime);
    long millisBehind =
        Math.max(0, Math.min(MOST_BEHIND_MILLIS, Saturating.subtract(reference, time)));
    behind.recordValue(millisBehind);
    tick(hasArrivals ? event.arrival : reference);
    if (event.partition < MOST_PARTITIONS) {
      long offset =
          Saturating.subtract(hasArrivals && clock != Long.MIN_VALUE ? clock : reference, time);
      partition(event.partition).add(time, offset, elapsed, busyTime, events);
    }
    if (!event.partitionsEndingAfter.isEmpty()) {
      event.partitionsEndingAfter.forEach(slot -> partition(slot).holdsWatermark = false);
      event.partitionsEndingAfter.clear();
    }
    // Each power of two starts a run of consecutive events, so the last whole run is well inside.
    boolean inCloseUp =
        events <= CLOSE_UP_POINTS || events - 1 - Long.highestOneBit(events - 1) < CLOSE_UP_POINTS;
    boolean inSample = sample.wantsNext();
    if (inSample || inCloseUp) {
      keep(
          new Point(event.row, time, clock, event.frontier, event.need, millisBehind),
          inSample,
          inCloseUp);
    }
  }

  private void tick(long now) {
    if (now > clock) {
      long gap = clock == Long.MIN_VALUE ? 0 : Saturating.subtract(now, clock);
      elapsed = Saturating.add(elapsed, gap);
      busyTime += Math.min(gap, Math.max(windowMillis, LEAST_LULL_MILLIS));
      clock = now;
    }
  }

  private void keep(Point point, boolean inSample, boolean inCloseUp) {
    if (inSample) {
      sample.keep(point);
    }
    if (inCloseUp && nextCloseUp.add(point) && nextCloseUp.size() == CLOSE_UP_POINTS) {
      closeUp = nextCloseUp;
      nextCloseUp = new ArrayList<>();
    }
  }

  private PartitionProfile partition(int slot) {
    while (slot >= partitions.size()) {
      partitions.add(new PartitionProfile(names.name(partitions.size()), false));
    }
    return partitions.get(slot);
  }

  public void finishPartition(int slot) {
    if (slot >= MOST_PARTITIONS) {
      return;
    }
    if (added == events) {
      partition(slot).holdsWatermark = false;
    } else {
      waiting(added - 1).partitionsEndingAfter.add(slot);
    }
  }

  public long outOfOrder() {
    return outOfOrder;
  }

  /** By slot. Empty if the stream names no partitions. */
  public List<PartitionProfile> partitions() {
    return names.size() == 0 ? List.of() : Collections.unmodifiableList(partitions);
  }

  /** Events spread evenly over the stream. */
  public List<Point> sample() {
    return sample.items();
  }

  /** A run of consecutive events. */
  public List<Point> closeUp() {
    return closeUp.isEmpty() ? nextCloseUp : closeUp;
  }
}
