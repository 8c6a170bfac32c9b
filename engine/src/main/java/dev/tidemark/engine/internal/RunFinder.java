package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.internal.EventRun;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.engine.internal.stage.RowOutcome;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.InputSpec;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds an input's next <em>run</em>: consecutive events that are all on time, on which no
 * expression fails, and between which no result becomes due. The stages can take a run a column at
 * a time, and need to hear of the watermark only after it. Whatever ends a run is left to {@link
 * InputOperator}'s code for single rows, which remains the definition.
 *
 * <p>Finding a run also shows its events to the generator, so each row still meets the watermark of
 * the rows before it.
 */
final class RunFinder {
  private final StageOutput stages;
  private final WatermarkGenerator generator;
  private final InputClock clock;
  private final @Nullable SenderColumn senders;
  private final boolean learnsFromDeadlines;
  private final Selection rows = new Selection();

  private final EventRun run = new EventRun();

  /** The stages have prepared the rows up to this one, and their expressions fail on those. */
  private int preparedEnd;

  private final BitSet failing = new BitSet();

  RunFinder(
      InputSpec input,
      StageOutput stages,
      WatermarkGenerator generator,
      InputClock clock,
      @Nullable SenderColumn senders) {
    this.senders = senders;
    this.stages = stages;
    this.generator = generator;
    this.clock = clock;
    learnsFromDeadlines = input.watermarks().strategy().lossBudget().isPresent();
  }

  /** Forgets what was prepared for the rows of an earlier call. */
  void startBatch() {
    preparedEnd = 0;
  }

  /**
   * Returns where the run that starts at {@code from} ends, which is {@code from} if there is none.
   *
   * @param timeLimit no event at or after this time may be in it
   */
  int find(EventBatch batch, int from, int to, long timeLimit, long currentWatermark) {
    run.watermark = currentWatermark;
    run.behind = 0;
    run.watermarkLimit = stages.steadyBelow();
    if (run.watermark >= run.watermarkLimit) {
      return from;
    }
    run.next = from;
    run.end = endOfTimesWithin(batch.times(), from, batch.endOfEvents(from, to), timeLimit);
    run.end = endOfPrepared(batch, from, run.end);
    if (run.end == from) {
      return from;
    }
    if (learnsFromDeadlines && !findDeadlines(batch, from, run.end)) {
      return from;
    }
    run.timestamps = batch.times();
    run.partitions = batch.partitions();
    run.clockTimes = clock.timesOf(batch);
    generator.observeAll(run);
    clock.advanceTo(run.clock);
    return run.next;
  }

  /** A run often ends early, so the rest of its rows stay prepared for the next. */
  private int endOfPrepared(EventBatch batch, int from, int to) {
    if (from >= preparedEnd && from < to) {
      preparedEnd = to;
      failing.clear();
      stages.prepareRuns(batch, rows.setRange(from, to), failing);
      if (senders != null) {
        findSenders(senders, batch, from, to);
      }
    }
    int nextFailing = failing.nextSetBit(from);
    return Math.min(to, nextFailing < 0 ? Math.max(from, preparedEnd) : nextFailing);
  }

  private void findSenders(SenderColumn column, EventBatch batch, int from, int to) {
    long[] numbers = run.senders;
    if (numbers == null || numbers.length < to) {
      numbers = new long[batch.capacity()];
      run.senders = numbers;
    }
    for (int row = from; row < to; row++) {
      numbers[row] = column.numberAt(batch, row);
    }
  }

  /** Returns false if the stages cannot tell them in advance. */
  private boolean findDeadlines(EventBatch batch, int from, int to) {
    long[] deadlines = run.deadlines;
    if (deadlines == null || deadlines.length < to) {
      deadlines = new long[batch.capacity()];
      run.deadlines = deadlines;
    }
    Arrays.fill(deadlines, from, to, Deadlines.NONE);
    if (!stages.limitDeadlines(batch, rows.setRange(from, to), deadlines)) {
      return false;
    }
    for (int row = from; row < to; row++) {
      deadlines[row] = RowOutcome.deadlineOf(batch.time(row), deadlines[row]);
    }
    return true;
  }

  private int endOfTimesWithin(long[] times, int from, int to, long timeLimit) {
    long onTimeFrom = stages.onTimeFrom();
    int row = from;
    while (row < to && times[row] >= onTimeFrom && times[row] < timeLimit) {
      row++;
    }
    return row;
  }

  /** By row, for the last run of an input that names its senders. */
  long[] senderNumbers() {
    return requireNonNull(run.senders);
  }

  /** The input's watermark after the last run. */
  long watermark() {
    return run.watermark;
  }

  /** How many rows of the last run were below the watermark that they met. */
  long rowsBehind() {
    return run.behind;
  }
}
