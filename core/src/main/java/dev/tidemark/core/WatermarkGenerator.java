package dev.tidemark.core;

import dev.tidemark.core.internal.EventRun;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Turns the events of a partitioned stream into one watermark that never falls: the minimum over
 * the watermarks of the partitions that are neither idle nor finished.
 *
 * <pre>{@code
 * WatermarkGenerator generator =
 *     WatermarkGenerator.builder(WatermarkStrategy.bounded(Duration.ofSeconds(5)))
 *         .partitions(0, 1, 2)
 *         .idleTimeout(Duration.ofMinutes(1))
 *         .build();
 *
 * boolean late = generator.isLateEvent(timestamp);
 * generator.onEvent(timestamp, partition).ifPresent(windows::closeUpTo);
 * }</pre>
 *
 * <p>An event costs O(log partitions). No watermark is emitted twice.
 *
 * <p><b>Threads.</b> One thread at a time owns a generator. Any other thread may call only {@link
 * #currentWatermark}, {@link #isLateEvent} and {@link #getLateness}.
 */
public sealed class WatermarkGenerator
    permits BoundedOutOfOrdernessWatermark, PeriodicWatermark, PunctuatedWatermark {

  /** What the allocation-free methods return when they emit no watermark. */
  public static final long NOT_EMITTED = Long.MIN_VALUE;

  private static final long UNKNOWN_TIME = Long.MIN_VALUE;

  private final GeneratorSettings settings;
  private final ReusedObservation observation = new ReusedObservation();
  private final AtomicLong current = new AtomicLong(Long.MIN_VALUE);
  private WatermarkMerger merger;
  private long now;
  private long emitted = Long.MIN_VALUE;
  private long emittedAt;
  private long futureEvents;

  WatermarkGenerator(GeneratorSettings settings) {
    this.settings = settings;
    merger = newMerger();
    now = settings.clock().millis();
    emittedAt = now;
  }

  /** A generator with that strategy and no options. */
  public static WatermarkGenerator of(WatermarkStrategy strategy) {
    return builder(strategy).build();
  }

  /** Starts a generator with that strategy. */
  public static GeneratorBuilder<WatermarkGenerator> builder(WatermarkStrategy strategy) {
    return new GeneratorBuilder<>(strategy, WatermarkGenerator::new);
  }

  /**
   * Takes an event, and returns the new watermark if one is emitted. Ask {@link #isLateEvent}
   * first: an event is judged against the watermark from before it arrived.
   *
   * @throws IllegalStateException if the partition has finished
   */
  public final Optional<Watermark> onEvent(long timestamp, int partition) {
    return optional(observe(timestamp, partition));
  }

  /** Like {@link #onEvent}, for an event that a marker strategy takes as a marker. */
  public final Optional<Watermark> onMarker(long timestamp, int partition) {
    return optional(observe(timestamp, partition, Saturating.add(timestamp, 1), true));
  }

  /** {@link #onEvent} without allocation: returns the new watermark or {@link #NOT_EMITTED}. */
  public final long observe(long timestamp, int partition) {
    return observe(timestamp, partition, Saturating.add(timestamp, 1), false);
  }

  /**
   * {@link #observe(long, int)} for callers that keep windows.
   *
   * @param deadline the watermark at which this event is lost: its last window's end plus the
   *     allowed lateness
   * @param marker whether the event is a marker
   */
  public final long observe(long timestamp, int partition, long deadline, boolean marker) {
    return observe(timestamp, partition, deadline, marker, Observation.NO_SENDER);
  }

  /**
   * {@link #observe(long, int, long, boolean)} for callers that know who sent the event. A budget
   * then waits only for the senders that may still owe events. Senders are not partitions: they
   * come and go, may number millions, and none holds the watermark for ever.
   *
   * @param sender any number that stands for the device or host that stamped the event, such as a
   *     hash of its name, and is the same after a restart; or {@link Observation#NO_SENDER}
   */
  public final long observe(
      long timestamp, int partition, long deadline, boolean marker, long sender) {
    readClock();
    if (isAheadOfClock(timestamp)) {
      futureEvents++;
    } else {
      observation.timestamp = timestamp;
      observation.partition = partition;
      observation.sender = sender;
      observation.arrival = settings.clockGivesArrivals() ? now : Observation.NO_ARRIVAL;
      observation.deadline = deadline;
      observation.lost = deadline <= merger.watermark();
      observation.marker = marker;
      merger.onEvent(observation);
    }
    return afterChange();
  }

  /**
   * For Tidemark's own engine, and no part of the API. Does what {@link #observe} would do for each
   * event, and stops before any that needs more: one from the future or from a partition that does
   * not hold the watermark, or one that moves the clock far enough for silence to matter.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc allows it on methods.
  public final void observeAll(EventRun run) {
    run.clock = now;
    if (now == UNKNOWN_TIME || merger.watermark() > emitted || !settings.emitPerEvent()) {
      return;
    }
    long lastRiseAt = merger.onEvents(run, observation);
    now = run.clock;
    if (afterChange() != NOT_EMITTED) {
      emittedAt = lastRiseAt;
    }
  }

  /**
   * Lets the time that has passed take effect, and emits the watermark if it has risen since it was
   * last emitted. Call it regularly, and above all when no events come. Costs O(partitions).
   */
  public final Optional<Watermark> onPeriodicCheck() {
    readClock();
    merger.tickPolicies(now);
    publish();
    boolean due = Saturating.subtract(now, emittedAt) >= settings.emitIntervalMillis();
    return optional(due ? emit() : NOT_EMITTED);
  }

  /**
   * Applies idleness and quiet advance up to the clock's time, cheaply enough to call before
   * judging each event. Returns the new watermark or {@link #NOT_EMITTED}.
   */
  public final long advanceClock() {
    readClock();
    return afterChange();
  }

  /**
   * Says that the time since the last call was not silence, because the caller was blocked or had
   * unread input. Call it first on coming back, or partitions go idle through no fault of theirs.
   */
  public final void excuseSilence() {
    now = Math.max(now, settings.clock().millis());
  }

  /** The watermark now, which may be above the last one emitted. Any thread may call this. */
  public final Watermark currentWatermark() {
    return new Watermark(current.getAcquire());
  }

  /** One partition's own watermark: {@code MIN} until it has one, {@code MAX} once it finished. */
  public final Watermark partitionWatermark(int partition) {
    Partition known = merger.partitions().find(partition);
    if (known == null) {
      return Watermark.MIN;
    }
    return known.state == Partition.State.FINISHED ? Watermark.MAX : new Watermark(known.watermark);
  }

  /** Whether that time is below the current watermark. Any thread may call this. */
  public final boolean isLateEvent(long timestamp) {
    return timestamp < current.getAcquire();
  }

  /** How many milliseconds that time is below the watermark, or 0. Any thread may call this. */
  public final long getLateness(long timestamp) {
    return Math.max(0, Saturating.subtract(current.getAcquire(), timestamp));
  }

  /** Whether the future guard would ignore an event with that time. */
  public final boolean isFutureEvent(long timestamp) {
    catchUp();
    return isAheadOfClock(timestamp);
  }

  /** Makes a partition hold the watermark from now on. It cannot lower it. */
  public final void addPartition(int partition) {
    catchUp();
    merger.add(partition);
  }

  /** Says that a partition is not being read: it holds the watermark, and cannot go idle. */
  public final void pausePartition(int partition) {
    merger.stopHearing(known(partition), Partition.State.PAUSED);
  }

  /** Ends a pause. The partition's silence counts on from where the pause stopped it. */
  public final void resumePartition(int partition) {
    merger.hearAgain(known(partition), Partition.State.PAUSED);
  }

  /**
   * Says whether the partition has events that have not been read, for whatever reason. While it
   * has, it holds the watermark and cannot go idle, and the input is not quiet. This reads no
   * clock, so it also holds for the time since the last call. An unknown partition is added.
   */
  public final void setBacklog(int partition, boolean hasBacklog) {
    Partition found = merger.partitions().find(partition);
    Partition known = found != null ? found : merger.add(partition);
    if (hasBacklog) {
      merger.stopHearing(known, Partition.State.BACKLOGGED);
    } else {
      merger.hearAgain(known, Partition.State.BACKLOGGED);
    }
  }

  /** Says that a partition has no more events. When all have finished, the watermark is MAX. */
  public final Optional<Watermark> finishPartition(int partition) {
    merger.finish(known(partition));
    return optional(afterChange());
  }

  /** Forgets a partition that is now read elsewhere. Unlike finishing, it never ends the stream. */
  public final Optional<Watermark> removePartition(int partition) {
    merger.remove(known(partition));
    return optional(afterChange());
  }

  /** The partitions that hold the watermark, paused ones included, in rising order. */
  public final Set<Integer> activePartitions() {
    return partitionsWhere(Partition.State::holdsWatermark);
  }

  /** The partitions that have been silent for more than the idle timeout, in rising order. */
  public final Set<Integer> idlePartitions() {
    return partitionsWhere(state -> state == Partition.State.IDLE);
  }

  /** Which partition holds the watermark, and why. */
  public final WatermarkStatus status() {
    catchUp();
    return WatermarkStatus.of(merger, settings.partitionNames(), futureEvents);
  }

  /** Goes back to the state just after construction, with the declared partitions only. */
  public final void reset() {
    install(new Saved(newMerger(), Long.MIN_VALUE, 0, 0));
  }

  /** The generator's state in a versioned, checksummed format. Options are not part of it. */
  public final byte[] snapshot() {
    catchUp();
    return SnapshotFormat.write(
        settings.strategy(),
        out -> {
          merger.save(out);
          out.writeLong(emitted);
          out.writeLong(Saturating.subtract(now, emittedAt));
          out.writeLong(futureEvents);
        });
  }

  /**
   * Continues from a snapshot. The time since it was taken does not count as silence. Declared
   * partitions that it does not know are added.
   *
   * @throws IllegalArgumentException if the snapshot is damaged, from a newer release or from
   *     another strategy; the generator is then unchanged
   */
  public final void restore(byte[] snapshot) {
    install(
        SnapshotFormat.read(
            snapshot,
            settings.strategy(),
            in -> {
              WatermarkMerger restored = new WatermarkMerger(settings);
              restored.restore(in);
              return new Saved(withDeclared(restored), in.readLong(), in.readLong(), in.readLong());
            }));
  }

  /**
   * For Tidemark's own engine, and no part of the API. Like {@link #restore}, but the snapshot may
   * be from any strategy that has a text form. The watermarks and the partitions are then kept, and
   * this generator's policies start afresh.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc allows it on methods.
  public final void takeOver(byte[] snapshot) {
    String savedStrategy = SnapshotFormat.strategyOf(snapshot);
    if (savedStrategy.equals(settings.strategy().toString())) {
      restore(snapshot);
      return;
    }
    WatermarkGenerator earlier =
        builder(WatermarkStrategy.parse(savedStrategy))
            .partitionNames(settings.partitionNames())
            .build();
    earlier.restore(snapshot);
    WatermarkMerger successor = new WatermarkMerger(settings);
    successor.takeOver(earlier.merger);
    install(new Saved(withDeclared(successor), earlier.emitted, 0, earlier.futureEvents));
  }

  private record Saved(WatermarkMerger merger, long emitted, long sinceEmit, long futureEvents) {}

  private void install(Saved saved) {
    merger = saved.merger();
    now = settings.clock().millis();
    emitted = saved.emitted();
    emittedAt = Saturating.subtract(now, saved.sinceEmit());
    futureEvents = saved.futureEvents();
    publish();
  }

  private WatermarkMerger newMerger() {
    return withDeclared(new WatermarkMerger(settings));
  }

  private WatermarkMerger withDeclared(WatermarkMerger target) {
    for (int id : settings.declaredPartitions()) {
      if (target.partitions().find(id) == null) {
        target.add(id);
      }
    }
    return target;
  }

  private Partition known(int id) {
    catchUp();
    Partition partition = merger.partitions().find(id);
    if (partition == null) {
      throw new IllegalArgumentException(
          "partition " + id + " is unknown; declare it, or call addPartition first");
    }
    return partition;
  }

  private Set<Integer> partitionsWhere(Predicate<Partition.State> wanted) {
    catchUp();
    Set<Integer> ids = new TreeSet<>();
    for (Partition partition : merger.partitions().all()) {
      if (wanted.test(partition.state)) {
        ids.add(partition.id);
      }
    }
    return Collections.unmodifiableSet(ids);
  }

  private boolean isAheadOfClock(long timestamp) {
    return now != UNKNOWN_TIME && settings.isAheadOf(now, timestamp);
  }

  /** For queries, which emit nothing: an advance that they cause is emitted by the next call. */
  private void catchUp() {
    readClock();
    publish();
  }

  private void readClock() {
    long reading = settings.clock().millis();
    if (reading > now) {
      if (now != UNKNOWN_TIME) {
        merger.listen(Saturating.subtract(reading, now));
      }
      now = reading;
    }
  }

  private long afterChange() {
    publish();
    return settings.emitPerEvent() ? emit() : NOT_EMITTED;
  }

  private void publish() {
    current.setRelease(merger.watermark());
  }

  private long emit() {
    if (merger.watermark() <= emitted) {
      return NOT_EMITTED;
    }
    emitted = merger.watermark();
    emittedAt = now;
    return emitted;
  }

  static Optional<Watermark> optional(long watermark) {
    return watermark == NOT_EMITTED ? Optional.empty() : Optional.of(new Watermark(watermark));
  }
}
