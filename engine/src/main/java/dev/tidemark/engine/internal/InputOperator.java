package dev.tidemark.engine.internal;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.engine.internal.checkpoint.JobState;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.stage.RowOutcome;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.StageReport;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One input of a job: it keeps the input's clock and watermark, sends each row to the stages, and
 * books what became of it.
 */
final class InputOperator {
  final StageOutput out;
  final RowCounts counts;

  private final InputSpec spec;
  private final TimeBase timeBase;
  private final PartitionTable partitions;
  private final InputLedger ledger;
  private final Runnable onAdvance;
  private final Runnable[] afterEachStep;
  private final ManualClock clock = new ManualClock(Long.MIN_VALUE);
  private final WatermarkGenerator generator;
  private final @Nullable SenderColumn senders;
  private final RowOutcome outcome = new RowOutcome();
  private final LossProfile losses;

  /** Null without a budget. */
  private final @Nullable WaitProfile waits;

  private final StallWatch stalls;
  private final InputSilence silence;
  private final OrderWatch order;
  private final @Nullable FutureLookahead lookahead;
  private final InputClock rowClock;
  private final EarlyTicks earlyTicks;

  /** Null if the sink must hear of every rise of the watermark, which a run would skip. */
  private final @Nullable RunFinder runs;

  private final RunBackoff backoff = new RunBackoff();
  private final Selection runRows = new Selection();

  /** Null unless its saved state is from an earlier form of the job. */
  private Migration.@Nullable SavedInput earlier;

  private boolean ended;
  private long watermark = Long.MIN_VALUE;
  private long highestAccepted = Long.MIN_VALUE;

  /**
   * @param warnings hears what the user should know about this input
   * @param onAdvance runs when the watermark has risen and the stages have acted on it
   */
  InputOperator(
      Graph.Input input,
      Sink sink,
      Consumer<String> warnings,
      boolean strict,
      Runnable onAdvance,
      List<Runnable> afterEachStep) {
    this.out = input.out();
    this.spec = input.spec();
    this.timeBase = spec.timeBase();
    this.partitions = input.partitions();
    ledger = new InputLedger(spec.name(), partitions, clock, sink, strict);
    counts = ledger.counts;
    senders = SenderColumn.of(input.node());
    this.onAdvance = onAdvance;
    this.afterEachStep = afterEachStep.toArray(new Runnable[0]);
    WatermarkSettings settings = spec.watermarks();
    generator = Generators.of(spec, partitions, clock);
    losses = new LossProfile(settings.strategy(), partitions);
    waits = settings.strategy().lossBudget().isPresent() ? new WaitProfile(senders) : null;
    stalls = new StallWatch(settings, generator, out, warnings);
    silence = new InputSilence(settings, warnings);
    order = new OrderWatch(settings.between() == null ? warnings : orderIsFree -> {});
    rowClock = new InputClock(spec, clock, generator);
    earlyTicks = new EarlyTicks(spec.name(), input.earlyTimers());
    runs =
        sink.needsEveryWatermark() ? null : new RunFinder(spec, out, generator, rowClock, senders);
    Duration maxFuture = settings.maxFuture();

    lookahead =
        maxFuture == null || rowClock.guardsFuture()
            ? null
            : new FutureLookahead(maxFuture, input.node().schema(), this::judge);
  }

  void process(EventBatch batch, int from, int to) {
    if (ended) {
      passOnChanges(batch, from, to);
    } else if (lookahead == null) {
      judge(batch, from, to);
    } else {
      lookahead.process(batch, from, to);
    }
  }

  /**
   * The ledger has a refreshed table's rows once, so a change is booked only if it is malformed.
   */
  private void passOnChanges(EventBatch batch, int from, int to) {
    for (int row = from; row < to; row++) {
      if (batch.isEvent(row)) {
        out.emit(batch, row, false);
      } else {
        onOtherRow(batch, row);
      }
    }
  }

  void passTime(long now, long silentMillis) {
    clock.advanceTo(now - silentMillis);
    generator.excuseSilence();
    clock.advanceTo(now);
    advance(generator.advanceClock());
    earlyTicks.onClock(clock.millis());
    silence.listen(silentMillis);
  }

  void checkSilence(InputOperator[] all) {
    if (!ended && hasEventTime()) {
      advance(silence.check(this, all));
    }
  }

  void periodicCheck() {
    generator.onPeriodicCheck().ifPresent(emitted -> advance(emitted.timestamp()));
    if (hasEventTime()) {
      stalls.onPeriodicCheck(highestAccepted);
    }
  }

  void end() {
    if (ended) {
      return;
    }
    ended = true;
    if (lookahead != null) {
      lookahead.finish();
    }
    out.advance(Long.MAX_VALUE);
    endStep();
    order.onEnd(counts);
  }

  boolean hasEnded() {
    return ended;
  }

  private void judge(EventBatch batch, int from, int to) {
    RunFinder finder = to - from < RunBackoff.SHORTEST_USEFUL_RUN ? null : runs;
    if (finder != null) {
      finder.startBatch();
    }
    for (int row = from; row < to; ) {
      int end = finder != null && backoff.isDue() ? judgeRun(finder, batch, row, to) : row;
      if (end == row) {
        judgeRow(batch, end++);
      }
      row = end;
    }
  }

  /** Does for a run what {@link #onEvent} does for one row, and returns where the run ends. */
  private int judgeRun(RunFinder finder, EventBatch batch, int from, int to) {
    int limit = from + order.eventsBeforeLook(Math.min(to - from, backoff.longestRun()));
    if (waits != null) {
      limit = (int) Math.min(limit, from + waits.rowsBeforeSample(counts.read()));
    }
    limit = earlyTicks.firstDueRow(rowClock.timesOf(batch), from, limit);
    int end = finder.find(batch, from, limit, stalls.nextLook(), watermark);
    backoff.onRun(end - from);
    if (end > from) {
      counts.addRead(end - from);
      counts.addBehind(finder.rowsBehind());
      long highest = ledger.times.include(batch.times(), from, end);
      if (waits != null && senders != null) {
        waits.onRun(batch, from, end, finder.senderNumbers(), highestAccepted);
      }
      highestAccepted = Math.max(highestAccepted, highest);
      // The last row's step includes the rise of the watermark, so the others' must end before it.
      int last = afterEachStep.length == 0 ? from : end - 1;
      if (last > from) {
        sendRun(batch, from, last, batch.highestTime(runRows.setRange(from, last)));
        endStep();
      }
      sendRun(batch, last, end, highest);
      stalls.onRun(batch.partition(end - 1));
      order.onRun(batch.times(), from, end);
    }
    advance(finder.watermark());
    endStep();
    return end;
  }

  private void sendRun(EventBatch batch, int from, int to, long highestTime) {
    out.sendRun(batch, runRows.setRange(from, to), highestTime);
    counts.book(Fate.FILTERED, to - from - runRows.size());
  }

  private void judgeRow(EventBatch batch, int row) {
    if (batch.isEvent(row)) {
      onEvent(batch, row);
    } else {
      onOtherRow(batch, row);
    }
  }

  private void onEvent(EventBatch batch, int row) {
    long time = batch.time(row);
    advance(rowClock.moveTo(batch, row));
    earlyTicks.onClock(clock.millis());
    if (rowClock.isFuture(time)) {
      ledger.onFuture(batch, row, watermark);
      return;
    }
    counts.addRead(1);
    ledger.times.include(time);
    highestAccepted = Math.max(highestAccepted, time);
    counts.addBehind(time < watermark ? 1 : 0);
    outcome.start(true);
    Fate fate = out.send(batch, row, outcome);
    long deadline = outcome.deadline(time);
    if (fate == Fate.LATE) {
      losses.onLate(
          counts.read(), batch.partition(row), time, deadline, highestAccepted, watermark);
    }
    if (fate != Fate.COUNTED) {
      ledger.book(fate, outcome, batch, row);
    }
    long sender = senders == null ? Observation.NO_SENDER : senders.numberAt(batch, row);
    boolean marker = batch.kind(row) == EventBatch.Kind.MARKER;
    advance(generator.observe(time, batch.partition(row), deadline, marker, sender));
    endStep();
    if (waits != null) {
      waits.countSender(batch, row, sender, highestAccepted, fate == Fate.LATE);
      waits.afterRow(counts.read(), highestAccepted, watermark);
    }
    stalls.onEvent(time, batch.partition(row), watermark);
    order.onEvent(time, counts);
  }

  private void onOtherRow(EventBatch batch, int row) {
    switch (batch.kind(row)) {
      case FUTURE -> ledger.onFuture(batch, row, watermark);
      case MALFORMED -> ledger.onMalformed(batch, row, watermark);
      default -> onNotice(batch.kind(row), batch.partition(row));
    }
  }

  private void onNotice(EventBatch.Kind notice, int partition) {
    silence.setBacklog(partition, notice == EventBatch.Kind.BACKLOG);
    generator.setBacklog(partition, notice == EventBatch.Kind.BACKLOG);
    Optional<Watermark> emitted = Optional.empty();
    switch (notice) {
      case PARTITION_ADDED -> generator.addPartition(partition);
      case PARTITION_REMOVED -> emitted = generator.removePartition(partition);
      case PARTITION_END -> emitted = generator.finishPartition(partition);
      default -> {}
    }
    emitted.ifPresent(risen -> advance(risen.timestamp()));
  }

  /** The generator is behind the input's watermark if that has followed other inputs. */
  private void advance(long emitted) {
    if (emitted > watermark) {
      watermark = emitted;
      out.advance(emitted);
      onAdvance.run();
      endStep();
    }
  }

  private void endStep() {
    for (Runnable listener : afterEachStep) {
      listener.run();
    }
  }

  WatermarkGenerator generator() {
    return generator;
  }

  /** The last before the input ended, if it has. */
  long watermark() {
    return watermark;
  }

  boolean hasEventTime() {
    return spec.hasEventTime();
  }

  boolean hasHadEvent() {
    return highestAccepted != Long.MIN_VALUE;
  }

  long highestAccepted() {
    return highestAccepted;
  }

  InputReport report() {
    WatermarkStatus status = generator.status();
    return new InputReport(
        spec,
        counts.copy(),
        ledger.times.earliest(),
        ledger.times.latest(),
        ledger.lostTimes.copy(),
        Watermark.of(TimeBase.shown(Math.max(watermark, status.watermark().timestamp()))),
        Optional.of(status),
        status.holder().isPresent() && partitions.size() > 0 && hasEventTime()
            ? Optional.of(partitions.name(status.holder().getAsInt()))
            : Optional.empty(),
        partitions.size(),
        out.windowSpanMillis(),
        Optional.ofNullable(waits).map(this::judgeBudget));
  }

  private BudgetOutcome judgeBudget(WaitProfile waited) {
    double budget = spec.watermarks().strategy().lossBudget().orElseThrow();
    List<BudgetOutcome.Sender> lateSenders = waited.lateSenders();
    Optional<String> whyMissed = losses.whyMissed(budget, counts, lateSenders);
    return new BudgetOutcome(
        budget,
        whyMissed,
        whyMissed.isEmpty() ? List.of() : lateSenders,
        waited.longWait(out.windowSpanMillis(), counts.read()));
  }

  List<PartitionReport> partitions() {
    Set<Integer> idle = generator.idlePartitions();
    List<PartitionReport> reports = new ArrayList<>();
    for (String name : partitions.names()) {
      long own = TimeBase.shown(generator.partitionWatermark(reports.size()).timestamp());
      reports.add(new PartitionReport(name, Watermark.of(own), idle.contains(reports.size())));
    }
    return reports;
  }

  StageStatus status() {
    return new StageReport(
        spec.name(),
        "input",
        Watermark.of(TimeBase.shown(watermark)),
        Watermark.of(TimeBase.shown(watermark)),
        Optional.empty(),
        StageReport.highMark(highestAccepted),
        counts.read(),
        out.sent(),
        counts.late(),
        0,
        0);
  }

  /** Earlier releases stored only the first part. */
  Map<String, JobState.Part> parts() {
    Map<String, JobState.Part> parts = new LinkedHashMap<>();
    parts.put(spec.name(), new JobState.Part(this::save, this::restore));
    parts.put(
        spec.name() + "/lost times",
        new JobState.Part(ledger.lostTimes::save, ledger.lostTimes::restore));
    if (waits != null) {
      parts.put(spec.name() + "/waits", new JobState.Part(waits::save, waits::restore));
    }
    return parts;
  }

  /** If a checkpoint has lost rows but not their times, any of the times so far may be theirs. */
  void afterRestore() {
    if (counts.late() + counts.partial() > 0 && ledger.lostTimes.earliest().isEmpty()) {
      ledger.lostTimes.include(ledger.times);
    }
  }

  private void save(DataOutput target) throws IOException {
    Stored.writeTexts(partitions.names(), target);
    target.writeLong(clock.millis());
    Stored.writeBytes(generator.snapshot(), target);
    target.writeBoolean(ended);
    target.writeLong(watermark);
    target.writeLong(highestAccepted);
    out.save(target);
    counts.save(target);
    ledger.times.save(target);
    losses.save(target);
    order.save(target);
    if (lookahead != null) {
      lookahead.save(target);
    }
  }

  /** Reads the start of what {@link #save} wrote. */
  static long savedHighestTime(DataInput in) throws IOException {
    Stored.readTexts(in);
    in.readLong();
    Stored.readBytes(in);
    in.readBoolean();
    in.readLong();
    return in.readLong();
  }

  void expect(Migration.SavedInput saved) {
    earlier = saved;
  }

  void restore(DataInput in) throws IOException {
    List<String> names = Stored.readTexts(in);
    for (int slot = 0; slot < names.size(); slot++) {
      if (partitions.slotOf(names.get(slot)) != slot) {
        throw new IOException("partition " + Texts.quote(names.get(slot)) + " has another place");
      }
    }
    long savedClock = in.readLong();
    // A wall clock has gone on, or even back, since; the first reading of the new run sets it.
    if (timeBase != TimeBase.WALL_CLOCK) {
      clock.advanceTo(savedClock);
      earlyTicks.resumeAt(savedClock);
    }
    if (earlier == null) {
      generator.restore(Stored.readBytes(in));
    } else {
      generator.takeOver(Stored.readBytes(in));
    }
    ended = in.readBoolean();
    watermark = in.readLong();
    highestAccepted = in.readLong();
    out.restore(in);
    counts.restore(in);
    ledger.times.restore(in);
    losses.restore(in);
    order.restore(in);
    restoreLookahead(in);
  }

  private void restoreLookahead(DataInput in) throws IOException {
    boolean isSaved = earlier == null ? lookahead != null : earlier.hadLookahead();
    if (isSaved && lookahead != null && (earlier == null || earlier.hasSameColumns())) {
      lookahead.restore(in);
      return;
    }
    if (isSaved) {
      FutureLookahead.skipIfEmpty(in);
    }
    if (lookahead != null) {
      lookahead.startAt(highestAccepted);
    }
  }
}
