package dev.tidemark.engine.internal;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.engine.internal.window.ResultEmitter;
import dev.tidemark.engine.internal.window.SessionWindowOperator;
import dev.tidemark.engine.internal.window.WindowOperator;
import dev.tidemark.engine.internal.window.WindowOperator.Joined;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.TimeBase;
import dev.tidemark.job.internal.WatermarkSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job: judges each row against the watermark, keeps the windows and accounts for every
 * row. It is driven by its caller on one thread, reads no clock, and allocates nothing per event.
 * Its results do not depend on how the rows are cut into batches.
 */
public final class Engine {
  /** The rest of the heap is for growing the tables, assembling a window and reading ahead. */
  private static final double HEAP_SHARE_FOR_STATE = 0.55;

  private final Job job;
  private final PartitionTable partitions;
  private final Sink sink;
  private final ManualClock clock = new ManualClock(Long.MIN_VALUE);
  private final WatermarkGenerator generator;
  private final KeyTable keys = new KeyTable();
  private final ResultEmitter results;
  private final WindowOperator windows;
  private final Tally tally = new Tally();
  private final LossProfile losses;
  private final StallWatch stalls;
  private final OrderWatch order;
  private final @Nullable FutureLookahead lookahead;
  private final boolean clockMovesWatermark;
  private final boolean guardsByClock;
  private final long stateLimit;

  private long watermark = Long.MIN_VALUE;
  private long highestAccepted = Long.MIN_VALUE;

  public Engine(Job job, PartitionTable partitions, Sink sink) {
    this(job, partitions, sink, (long) (HEAP_SHARE_FOR_STATE * Runtime.getRuntime().maxMemory()));
  }

  /** An engine that refuses to keep more than that many bytes of window state. */
  public Engine(Job job, PartitionTable partitions, Sink sink, long stateLimit) {
    this.job = job;
    this.partitions = partitions;
    this.sink = sink;
    this.stateLimit = stateLimit;
    WatermarkSettings settings = job.watermarks();
    generator = Generators.of(job, partitions, clock);
    results = new ResultEmitter(keys, new Aggregates(job), sink);
    windows = WindowOperator.of(job, results);
    losses = new LossProfile(settings.strategy(), partitions);
    stalls = new StallWatch(job, generator, windows, sink);
    order = new OrderWatch(sink);
    clockMovesWatermark = settings.idleTimeout() != null || settings.advanceWhenQuiet();
    Duration maxFuture = settings.maxFuture();
    guardsByClock = maxFuture != null && job.timeBase() != TimeBase.EVENT_TIME;
    lookahead =
        maxFuture == null || guardsByClock
            ? null
            : new FutureLookahead(maxFuture, job.valueColumns().size(), this::judge);
  }

  /** Takes the next rows. The batch may be reused when this returns. */
  public void process(EventBatch batch) {
    if (lookahead == null) {
      judge(batch, batch.size());
    } else {
      lookahead.process(batch);
    }
    checkStateLimit();
  }

  /**
   * On live input, moves the clock before the next rows, or when there are none.
   *
   * @param silentMillis how much of the time since the last call the input was caught up and silent
   */
  public void passTime(long now, long silentMillis) {
    clock.advanceTo(now - silentMillis);
    generator.excuseSilence();
    clock.advanceTo(now);
    advance(generator.advanceClock());
  }

  /** On live input, lets policies that follow the clock propose. Costs O(partitions). */
  public void periodicCheck() {
    generator.onPeriodicCheck().ifPresent(emitted -> advance(emitted.timestamp()));
    stalls.onPeriodicCheck(highestAccepted);
  }

  /** Ends the input, which closes every window. */
  public RunReport finish() {
    if (lookahead != null) {
      lookahead.finish();
    }
    WatermarkStatus status = generator.status();
    windows.advance(Long.MAX_VALUE);
    order.onEnd(tally);
    boolean anyReadable = tally.read > tally.malformed;
    return new RunReport(
        tally.ledger(),
        anyReadable ? OptionalLong.of(tally.earliest) : OptionalLong.empty(),
        anyReadable ? OptionalLong.of(tally.latest) : OptionalLong.empty(),
        status,
        status.holder().isPresent() && partitions.size() > 0
            ? Optional.of(partitions.name(status.holder().getAsInt()))
            : Optional.empty(),
        partitions.size(),
        results.emitted(),
        job.watermarks().strategy().lossBudget().stream()
            .mapToObj(budget -> losses.judge(budget, tally.ledger()))
            .findAny());
  }

  public Ledger ledger() {
    return tally.ledger();
  }

  /** For queries only. */
  public WatermarkGenerator generator() {
    return generator;
  }

  /** The highest event time that has passed the future guard. */
  public long highestTime() {
    return highestAccepted;
  }

  /** The most sessions that have been open at once; 0 for fixed windows. */
  public long peakSessions() {
    return windows instanceof SessionWindowOperator sessions ? sessions.peak() : 0;
  }

  int liveKeys() {
    return keys.size();
  }

  private void judge(EventBatch batch, int rows) {
    for (int row = 0; row < rows; row++) {
      if (batch.isEvent(row)) {
        onEvent(batch, row);
      } else {
        onOtherRow(batch, row);
      }
    }
  }

  private void onEvent(EventBatch batch, int row) {
    long time = batch.time(row);
    if (job.timeBase() != TimeBase.WALL_CLOCK) {
      clock.advanceTo(job.timeBase() == TimeBase.ARRIVAL ? batch.arrival(row) : time);
      if (clockMovesWatermark) {
        advance(generator.advanceClock());
      }
    }
    if (guardsByClock && generator.isFutureEvent(time)) {
      onFuture(batch, row);
      return;
    }
    tally.readEvent(time);
    highestAccepted = Math.max(highestAccepted, time);
    tally.behind += time < watermark ? 1 : 0;
    Joined joined = windows.add(batch, row);
    if (joined == Joined.ALL) {
      tally.counted++;
    } else {
      onMissedWindows(joined, batch, row);
    }
    boolean marker = batch.kind(row) == EventBatch.Kind.MARKER;
    advance(generator.observe(time, batch.partition(row), windows.lastDeadline(), marker));
    stalls.onEvent(time, batch.partition(row), watermark);
    order.onEvent(time, tally);
  }

  private void onMissedWindows(Joined joined, EventBatch batch, int row) {
    if (joined == Joined.NONE) {
      tally.late++;
      losses.onLate(
          tally.read,
          batch.partition(row),
          batch.time(row),
          windows.lastDeadline(),
          highestAccepted);
      setAside(SetAsideReason.LATE, windows.lastDeadline(), batch, row);
    } else {
      tally.counted++;
      tally.partial++;
      setAside(SetAsideReason.PARTIAL, windows.lastDeadline(), batch, row);
    }
  }

  private void onOtherRow(EventBatch batch, int row) {
    switch (batch.kind(row)) {
      case FUTURE -> onFuture(batch, row);
      case MALFORMED -> onMalformed(batch, row);
      default ->
          generator
              .finishPartition(batch.partition(row))
              .ifPresent(emitted -> advance(emitted.timestamp()));
    }
  }

  private void onFuture(EventBatch batch, int row) {
    tally.readEvent(batch.time(row));
    tally.future++;
    setAside(SetAsideReason.FUTURE, clock.millis(), batch, row);
  }

  private void onMalformed(EventBatch batch, int row) {
    tally.read++;
    tally.malformed++;
    SetAsideRow malformed = setAside(SetAsideReason.MALFORMED, 0, batch, row);
    if (job.strict()) {
      throw new TidemarkException(
          malformed.detail() + "; mend the row, or leave out --strict to set such rows aside");
    }
  }

  private SetAsideRow setAside(SetAsideReason reason, long bound, EventBatch batch, int row) {
    SetAsideRow setAside =
        new SetAsideRow(tally.read, reason, watermark, bound, partitions, batch, row);
    sink.setAside(setAside);
    return setAside;
  }

  private void advance(long emitted) {
    if (emitted != WatermarkGenerator.NOT_EMITTED) {
      watermark = emitted;
      windows.advance(emitted);
      sink.watermark(tally.read, emitted);
    }
  }

  private void checkStateLimit() {
    if (windows.estimatedBytes() + keys.estimatedBytes() > stateLimit) {
      throw new TidemarkException(
          "after "
              + Texts.count(tally.read, "row")
              + " the open windows, with "
              + Texts.count(keys.size(), "key")
              + ", pass the limit of "
              + (stateLimit >> 20)
              + " MiB for window state"
              + (partitions.size() > 1 ? " (the watermark is " + generator.status() + ")" : "")
              + "; close windows sooner with a shorter delay, lateness or window or with an idle"
              + " timeout, or give Java a larger heap (-Xmx)");
    }
  }
}
