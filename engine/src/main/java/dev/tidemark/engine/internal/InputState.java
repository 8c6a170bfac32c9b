package dev.tidemark.engine.internal;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.engine.internal.checkpoint.JobState;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a checkpoint holds of one input. The input's {@link InputOperator} changes it. */
final class InputState {
  final InputSpec spec;
  final PartitionTable partitions;
  final StageOutput out;
  final ManualClock clock = new ManualClock(Long.MIN_VALUE);
  final WatermarkGenerator generator;
  final InputClock rowClock;
  final InputLedger ledger;
  final RowCounts counts;
  final LossProfile losses;
  final OrderWatch order;

  /** Null unless the input names its senders. */
  final @Nullable SenderColumn senders;

  /** Null without a budget. */
  final @Nullable BudgetWatch budget;

  /** Null unless the future guard must look at later rows. */
  final @Nullable FutureLookahead lookahead;

  boolean ended;

  /** The last before the input ended, if it has. */
  long watermark = Long.MIN_VALUE;

  /** The highest event time that has passed the future guard. */
  long highestAccepted = Long.MIN_VALUE;

  /** Null unless its saved state is from an earlier form of the job. */
  private Migration.@Nullable SavedInput earlier;

  /**
   * @param released takes the rows that the {@link #lookahead} lets go
   */
  InputState(
      Graph.Input input,
      Sink sink,
      Consumer<String> warnings,
      boolean strict,
      FutureLookahead.Downstream released) {
    spec = input.spec();
    partitions = input.partitions();
    out = input.out();
    generator = Generators.of(spec, partitions, clock);
    rowClock = new InputClock(spec, clock, generator);
    ledger = new InputLedger(spec.name(), partitions, clock, sink, strict);
    counts = ledger.counts;
    WatermarkSettings settings = spec.watermarks();
    losses = new LossProfile(settings.strategy(), partitions);
    order = new OrderWatch(settings.between() == null ? warnings : orderIsFree -> {}, losses);
    senders = SenderColumn.of(input.node());
    OptionalDouble share = settings.strategy().lossBudget();
    boolean namesRows = spec.timeBase() != TimeBase.WALL_CLOCK;
    budget =
        share.isEmpty() ? null : new BudgetWatch(share.getAsDouble(), losses, senders, namesRows);
    Duration maxFuture = settings.maxFuture();
    lookahead =
        maxFuture == null || rowClock.guardsFuture()
            ? null
            : new FutureLookahead(maxFuture, input.node().schema(), released);
  }

  /** Earlier releases stored only the first part. */
  Map<String, JobState.Part> parts() {
    Map<String, JobState.Part> parts = new LinkedHashMap<>();
    parts.put(spec.name(), new JobState.Part(this::save, this::restore));
    parts.put(
        spec.name() + "/lost times",
        new JobState.Part(ledger.lostTimes::save, ledger.lostTimes::restore));
    if (budget != null) {
      parts.put(spec.name() + "/budget", new JobState.Part(budget::save, budget::restore));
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

  private void restore(DataInput in) throws IOException {
    List<String> names = Stored.readTexts(in);
    for (int slot = 0; slot < names.size(); slot++) {
      if (partitions.slotOf(names.get(slot)) != slot) {
        throw new IOException("partition " + Texts.quote(names.get(slot)) + " has another place");
      }
    }
    long savedClock = in.readLong();
    // A wall clock has gone on, or even back, since; the first reading of the new run sets it.
    if (spec.timeBase() != TimeBase.WALL_CLOCK) {
      clock.advanceTo(savedClock);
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
