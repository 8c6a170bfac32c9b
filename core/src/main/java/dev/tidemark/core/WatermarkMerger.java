package dev.tidemark.core;

import dev.tidemark.core.Partition.State;
import dev.tidemark.core.internal.EventRun;
import dev.tidemark.core.internal.MinTree;
import dev.tidemark.core.internal.PassesHighestTime;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.PolicyFactory;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partitions' watermarks into one that never falls. It is a plain data structure: it
 * reads no clock and emits nothing.
 *
 * <p>Silence is measured in <i>listening time</i>, which starts at the first event and passes only
 * when the owner says so. Time in which the owner could not have heard an event is left out.
 */
final class WatermarkMerger {
  /** A shorter silence is just the gap between two events. */
  static final long QUIET_AFTER_MILLIS = 1_000;

  private final GeneratorSettings settings;
  private final PolicyFactory policies;

  /** Whether a proposal may be above the highest event time. */
  private final boolean isUncapped;

  private final PartitionIndex partitions = new PartitionIndex();
  private final MinTree holding = new MinTree();
  private final SilenceQueue silent = new SilenceQueue();
  private int holdingCount;
  private int pausedCount;
  private int finishedCount;

  private long watermark = Long.MIN_VALUE;
  private long highestPartitionWatermark = Long.MIN_VALUE;
  private long highestTimestamp = Long.MIN_VALUE;
  private boolean started;
  private long listeningTime;

  /** Listening time since the last event, without time in which a partition was paused. */
  private long quietTime;

  /** The watermark as events and idleness left it, from which quiet advance counts. */
  private long quietBase = Long.MIN_VALUE;

  WatermarkMerger(GeneratorSettings settings) {
    this.settings = settings;
    this.policies = settings.strategy().newPolicies();
    this.isUncapped = policies instanceof PassesHighestTime;
  }

  long watermark() {
    return watermark;
  }

  long highestPartitionWatermark() {
    return highestPartitionWatermark;
  }

  long listeningTime() {
    return listeningTime;
  }

  long quietTime() {
    return quietTime;
  }

  PartitionIndex partitions() {
    return partitions;
  }

  /** The partition with the lowest watermark among those that hold it, if any does. */
  @Nullable Partition holder() {
    if (holdingCount == 0) {
      return null;
    }
    Partition lowest = partitions.atSlot(holding.slotOfMin());
    return lowest.state.holdsWatermark() ? lowest : null;
  }

  void onEvent(Observation event) {
    Partition partition = partitions.find(event.partition());
    if (partition == null || partition.state != State.ACTIVE) {
      partition = admit(event.partition());
    }
    started = true;
    take(partition, event);
    endQuiet();
  }

  /**
   * {@link #listen} and {@link #onEvent} for each event of a run, as far as listening changes
   * nothing but the time.
   *
   * @return the clock's time when the watermark last rose
   */
  long onEvents(EventRun run, ReusedObservation event) {
    long[] timestamps = run.timestamps;
    long[] clockTimes = run.clockTimes;
    long[] deadlines = run.deadlines;
    long[] senders = run.senders;
    long clock = run.clock;
    long clockLimit = Saturating.add(clock, uneventfulMillis());
    long clockAtListeningZero = clock - listeningTime;
    long lastRiseAt = clock;
    int behind = 0;
    int end = started && run.watermark < run.watermarkLimit ? run.end : run.next;
    int next = run.next;
    event.marker = false;
    for (; next < end; next++) {
      long timestamp = timestamps[next];
      long arrival = clockTimes == null ? clock : Math.max(clock, clockTimes[next]);
      Partition partition = partitions.find(run.partitions[next]);
      if (partition == null
          || !partition.isHolding
          || arrival > clockLimit
          || settings.isAheadOf(arrival, timestamp)) {
        break;
      }
      clock = arrival;
      listeningTime = clock - clockAtListeningZero;
      behind += timestamp < run.watermark ? 1 : 0;
      event.timestamp = timestamp;
      event.partition = partition.id;
      event.sender = senders == null ? Observation.NO_SENDER : senders[next];
      event.arrival = settings.clockGivesArrivals() ? clock : Observation.NO_ARRIVAL;
      event.deadline = deadlines == null ? Saturating.add(timestamp, 1) : deadlines[next];
      event.lost = event.deadline <= watermark;
      if (take(partition, event)) {
        lastRiseAt = clock;
        run.watermark = Math.max(run.watermark, watermark);
        end = run.watermark < run.watermarkLimit ? end : next + 1;
      }
    }
    if (next > run.next) {
      endQuiet();
    }
    run.next = next;
    run.behind += behind;
    run.clock = clock;
    return lastRiseAt;
  }

  /** How long it can listen before a partition may go idle, or the input count as quiet. */
  private long uneventfulMillis() {
    long millis = Long.MAX_VALUE - listeningTime;
    Partition longestSilent = silent.longestSilent();
    if (longestSilent != null) {
      millis = Math.min(millis, settings.idleMillis() - longestSilent.silence(listeningTime));
    }
    if (settings.advanceWhenQuiet()) {
      millis = Math.min(millis, QUIET_AFTER_MILLIS - quietTime);
    }
    return Math.max(0, millis);
  }

  /** Returns whether the watermark rose. */
  private boolean take(Partition partition, Observation event) {
    partition.hasSpoken = true;
    hear(partition);
    highestTimestamp = Math.max(highestTimestamp, event.timestamp());
    return propose(partition, partition.policy.onEvent(event));
  }

  private void endQuiet() {
    quietTime = 0;
    quietBase = watermark;
  }

  private Partition admit(int id) {
    Partition known = partitions.find(id);
    if (known != null && known.state == State.FINISHED) {
      throw new IllegalStateException(
          "partition " + id + " has finished; call addPartition first if it has more events");
    }
    return add(id);
  }

  private void hear(Partition partition) {
    // Whether the clock has moved is hard to predict, so it is asked only if idleness needs it.
    boolean movesInQueue = canGoIdle(partition) && partition.heardAt != listeningTime;
    partition.heardAt = listeningTime;
    partition.pausedAt = listeningTime;
    if (movesInQueue) {
      silent.remove(partition);
      silent.insert(partition);
    }
  }

  /** Returns whether the watermark rose. */
  private boolean propose(Partition partition, long proposal) {
    long capped = isUncapped ? proposal : Math.min(proposal, highestTimestamp);
    if (capped <= partition.watermark) {
      return false;
    }
    long before = watermark;
    partition.watermark = capped;
    highestPartitionWatermark = Math.max(highestPartitionWatermark, capped);
    holding.set(partition.slot, capped);
    merge();
    return watermark > before;
  }

  void tickPolicies(long now) {
    for (Partition partition : partitions.all()) {
      if (partition.state.holdsWatermark()) {
        propose(partition, partition.policy.onTick(now));
      }
    }
  }

  /** Lets listening time pass without an event. */
  void listen(long millis) {
    if (!started) {
      return;
    }
    listeningTime = Saturating.add(listeningTime, millis);
    if (pausedCount == 0) {
      quietTime = Saturating.add(quietTime, millis);
    }
    for (Partition partition;
        (partition = silent.longestSilent()) != null
            && partition.silence(listeningTime) > settings.idleMillis(); ) {
      change(partition, State.IDLE);
      merge();
    }
    if (settings.advanceWhenQuiet()
        && pausedCount == 0
        && quietTime > QUIET_AFTER_MILLIS
        && quietBase != Long.MIN_VALUE) {
      watermark = Math.max(watermark, Saturating.add(quietBase, quietTime));
    }
  }

  /** Makes the partition hold the watermark, whether it is new, idle or finished. */
  Partition add(int id) {
    Partition partition = partitions.find(id);
    if (partition == null) {
      partition = create(id);
    }
    if (!partition.state.holdsWatermark()) {
      partition.heardAt = listeningTime;
      change(partition, State.ACTIVE);
    }
    return partition;
  }

  private Partition create(int id) {
    Partition partition = new Partition(id, policies.create(settings.partitionNames().apply(id)));
    partitions.add(partition);
    return partition;
  }

  /**
   * @param reason paused or backlogged; a pause outranks a backlog
   */
  void stopHearing(Partition partition, State reason) {
    if (partition.state == State.ACTIVE || partition.state == State.IDLE) {
      partition.pausedAt = listeningTime;
      change(partition, reason);
    } else if (partition.state == State.BACKLOGGED) {
      change(partition, reason);
    }
  }

  void hearAgain(Partition partition, State reason) {
    if (partition.state == reason) {
      partition.heardAt += listeningTime - partition.pausedAt;
      change(partition, State.ACTIVE);
    }
  }

  void finish(Partition partition) {
    change(partition, State.FINISHED);
    merge();
    if (finishedCount == partitions.all().size()) {
      watermark = Long.MAX_VALUE;
    }
  }

  void remove(Partition partition) {
    change(partition, State.IDLE);
    holding.clear(partitions.all().size() - 1);
    partitions.remove(partition);
    highestPartitionWatermark = Long.MIN_VALUE;
    for (Partition remaining : partitions.all()) {
      highestPartitionWatermark = Math.max(highestPartitionWatermark, remaining.watermark);
      updateTree(remaining);
    }
    merge();
  }

  private void change(Partition partition, State state) {
    if (canGoIdle(partition)) {
      silent.remove(partition);
    }
    tally(partition.state, -1);
    partition.state = state;
    partition.isHolding = state.holdsWatermark();
    tally(state, 1);
    updateTree(partition);
    if (canGoIdle(partition)) {
      silent.insert(partition);
    }
  }

  private boolean canGoIdle(Partition partition) {
    return settings.idleMillis() != GeneratorSettings.NEVER && partition.state == State.ACTIVE;
  }

  private void tally(State state, int change) {
    holdingCount += state.holdsWatermark() ? change : 0;
    pausedCount += state.isUnheard() ? change : 0;
    finishedCount += state == State.FINISHED ? change : 0;
  }

  private void updateTree(Partition partition) {
    if (partition.state.holdsWatermark()) {
      holding.set(partition.slot, partition.watermark);
    } else {
      holding.clear(partition.slot);
    }
  }

  private void merge() {
    // The highest, when none holds, makes the result independent of the order they went idle in.
    long merged = holdingCount > 0 ? holding.min() : highestPartitionWatermark;
    watermark = Math.max(watermark, merged);
    quietBase = Math.max(quietBase, merged);
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeLong(highestTimestamp);
    out.writeBoolean(started);
    out.writeLong(listeningTime);
    out.writeLong(quietTime);
    out.writeLong(quietBase);
    policies.save(out);
    out.writeInt(partitions.all().size());
    for (Partition partition : partitions.all()) {
      out.writeInt(partition.id);
      out.writeUTF(partition.state.name());
      out.writeBoolean(partition.hasSpoken);
      out.writeLong(partition.watermark);
      out.writeLong(partition.heardAt);
      out.writeLong(partition.pausedAt);
      partition.policy.save(out);
    }
  }

  /** For a merger that has no partitions yet. */
  void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    highestTimestamp = in.readLong();
    started = in.readBoolean();
    listeningTime = in.readLong();
    quietTime = in.readLong();
    quietBase = in.readLong();
    policies.restore(in);
    for (int left = in.readInt(); left > 0; left--) {
      Partition partition = create(in.readInt());
      State state = State.valueOf(in.readUTF());
      partition.hasSpoken = in.readBoolean();
      partition.watermark = in.readLong();
      partition.heardAt = in.readLong();
      partition.pausedAt = in.readLong();
      partition.policy.restore(in);
      highestPartitionWatermark = Math.max(highestPartitionWatermark, partition.watermark);
      change(partition, state);
    }
  }

  /** For a merger that has no partitions yet: takes all from another but its policies' state. */
  void takeOver(WatermarkMerger earlier) {
    watermark = earlier.watermark;
    highestTimestamp = earlier.highestTimestamp;
    highestPartitionWatermark = earlier.highestPartitionWatermark;
    started = earlier.started;
    listeningTime = earlier.listeningTime;
    quietTime = earlier.quietTime;
    quietBase = earlier.quietBase;
    for (Partition saved : earlier.partitions.all()) {
      Partition partition = create(saved.id);
      partition.hasSpoken = saved.hasSpoken;
      partition.watermark = saved.watermark;
      partition.heardAt = saved.heardAt;
      partition.pausedAt = saved.pausedAt;
      change(partition, saved.state);
    }
  }
}
