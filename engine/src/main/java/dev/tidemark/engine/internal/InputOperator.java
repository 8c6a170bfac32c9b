package dev.tidemark.engine.internal;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.engine.internal.stage.RowOutcome;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.InputSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One input of a job: it keeps the input's clock and watermark, sends each row to the stages, and
 * books what became of it.
 */
final class InputOperator {
  final InputState state;
  final InputReporter reporter;
  final StageOutput out;
  final RowCounts counts;

  private final WatermarkGenerator generator;
  private final Runnable onAdvance;
  private final Runnable[] afterEachStep;
  private final RowOutcome outcome = new RowOutcome();
  private final StallWatch stalls;
  private final InputSilence silence;
  private final EarlyTicks earlyTicks;

  /** Null if the sink must hear of every rise of the watermark, which a run would skip. */
  private final @Nullable RunFinder runs;

  private final RunBackoff backoff = new RunBackoff();
  private final Selection runRows = new Selection();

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
    state = new InputState(input, sink, warnings, strict, this::judge);
    reporter = new InputReporter(state);
    out = state.out;
    counts = state.counts;
    generator = state.generator;
    this.onAdvance = onAdvance;
    this.afterEachStep = afterEachStep.toArray(new Runnable[0]);
    InputSpec spec = state.spec;
    stalls = new StallWatch(spec.watermarks(), generator, out, warnings);
    silence = new InputSilence(spec.watermarks(), warnings);
    earlyTicks = new EarlyTicks(spec.name(), input.earlyTimers());
    runs =
        sink.needsEveryWatermark()
            ? null
            : new RunFinder(spec, out, generator, state.rowClock, state.senders);
  }

  /** Follows the restore of its {@link #state}, before any row. */
  void afterRestore() {
    state.afterRestore();
    earlyTicks.resumeAt(state.clock.millis());
  }

  void process(EventBatch batch, int from, int to) {
    if (state.ended) {
      passOnChanges(batch, from, to);
    } else if (state.lookahead == null) {
      judge(batch, from, to);
    } else {
      state.lookahead.process(batch, from, to);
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
    state.clock.advanceTo(now - silentMillis);
    generator.excuseSilence();
    state.clock.advanceTo(now);
    advance(generator.advanceClock());
    earlyTicks.onClock(state.clock.millis());
    silence.listen(silentMillis);
  }

  void checkSilence(InputOperator[] all) {
    if (!state.ended && hasEventTime()) {
      advance(silence.check(this, all));
    }
  }

  void periodicCheck() {
    generator.onPeriodicCheck().ifPresent(emitted -> advance(emitted.timestamp()));
    if (hasEventTime()) {
      stalls.onPeriodicCheck(state.highestAccepted);
    }
  }

  void end() {
    if (state.ended) {
      return;
    }
    state.ended = true;
    if (state.lookahead != null) {
      state.lookahead.finish();
    }
    out.advance(Long.MAX_VALUE);
    endStep();
    state.order.onEnd(counts);
  }

  boolean hasEnded() {
    return state.ended;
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
    int limit = from + state.order.eventsBeforeLook(Math.min(to - from, backoff.longestRun()));
    if (state.budget != null) {
      limit = (int) Math.min(limit, from + state.budget.longestRunAfter(counts.read()));
    }
    limit = earlyTicks.firstDueRow(state.rowClock.timesOf(batch), from, limit);
    int end = finder.find(batch, from, limit, stalls.nextLook(), state.watermark);
    backoff.onRun(end - from);
    if (end > from) {
      counts.addRead(end - from);
      counts.addBehind(finder.rowsBehind());
      long highest = state.ledger.times.include(batch.times(), from, end);
      if (state.budget != null) {
        state.budget.onRun(batch, from, end, finder, state.highestAccepted);
      }
      state.highestAccepted = Math.max(state.highestAccepted, highest);
      // The last row's step includes the rise of the watermark, so the others' must end before it.
      int last = afterEachStep.length == 0 ? from : end - 1;
      if (last > from) {
        sendRun(batch, from, last, batch.highestTime(runRows.setRange(from, last)));
        endStep();
      }
      sendRun(batch, last, end, highest);
      stalls.onRun(batch.partition(end - 1));
      state.order.onRun(batch.times(), from, end);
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
    advance(state.rowClock.moveTo(batch, row));
    earlyTicks.onClock(state.clock.millis());
    if (state.rowClock.isFuture(time)) {
      state.ledger.onFuture(batch, row, state.watermark);
      return;
    }
    counts.addRead(1);
    state.ledger.times.include(time);
    state.highestAccepted = Math.max(state.highestAccepted, time);
    counts.addBehind(time < state.watermark ? 1 : 0);
    outcome.start(true);
    Fate fate = out.send(batch, row, outcome);
    long deadline = outcome.deadline(time);
    if (fate == Fate.LATE) {
      state.losses.onLate(
          counts.read(),
          batch.partition(row),
          time,
          deadline,
          state.highestAccepted,
          state.watermark);
    }
    if (fate != Fate.COUNTED) {
      state.ledger.book(fate, outcome, batch, row);
    }
    long sender =
        state.senders == null ? Observation.NO_SENDER : state.senders.numberAt(batch, row);
    boolean marker = batch.kind(row) == EventBatch.Kind.MARKER;
    advance(generator.observe(time, batch.partition(row), deadline, marker, sender));
    endStep();
    if (state.budget != null) {
      state.budget.onRow(batch, row, sender, state.highestAccepted, fate == Fate.LATE);
      state.budget.afterRow(counts.read(), state.highestAccepted, state.watermark);
    }
    stalls.onEvent(time, batch.partition(row), state.watermark);
    state.order.onEvent(time, counts);
  }

  private void onOtherRow(EventBatch batch, int row) {
    switch (batch.kind(row)) {
      case FUTURE -> state.ledger.onFuture(batch, row, state.watermark);
      case MALFORMED -> state.ledger.onMalformed(batch, row, state.watermark);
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
    if (emitted > state.watermark) {
      state.watermark = emitted;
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
    return state.watermark;
  }

  boolean hasEventTime() {
    return state.spec.hasEventTime();
  }

  boolean hasHadEvent() {
    return state.highestAccepted != Long.MIN_VALUE;
  }

  long highestAccepted() {
    return state.highestAccepted;
  }
}
