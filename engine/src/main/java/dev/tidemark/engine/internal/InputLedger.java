package dev.tidemark.engine.internal;

import dev.tidemark.engine.internal.stage.RowOutcome;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.ledger.TimeRange;
import java.time.InstantSource;
import java.util.function.Supplier;

/** Books the rows of one input that are not simply counted, and gives them to the side output. */
final class InputLedger {
  final RowCounts counts = new RowCounts();

  /** The event times of all readable rows. */
  final TimeRange times = new TimeRange();

  /** Those of the late and the partial rows. */
  final TimeRange lostTimes = new TimeRange();

  private final String input;
  private final PartitionTable partitions;
  private final InstantSource clock;
  private final Sink sink;
  private final boolean strict;

  InputLedger(
      String input, PartitionTable partitions, InstantSource clock, Sink sink, boolean strict) {
    this.input = input;
    this.partitions = partitions;
    this.clock = clock;
    this.sink = sink;
    this.strict = strict;
  }

  /** For a row that has been booked as read, and has been through the stages. */
  void book(Fate fate, RowOutcome outcome, EventBatch batch, int row) {
    counts.book(fate, 1);
    switch (fate) {
      case MALFORMED -> setAsideByStage(SetAsideReason.MALFORMED, fate, outcome, batch, row);
      case LATE -> onLost(SetAsideReason.LATE, fate, outcome, batch, row);
      case PARTIAL -> onLost(SetAsideReason.PARTIAL, fate, outcome, batch, row);
      default -> {}
    }
    if (strict && outcome.failure().isPresent()) {
      String place = batch.records().place(row);
      throw SetAsideRow.strictFailure(
          (place.isEmpty() ? "" : place + ": ") + outcome.failure().get());
    }
  }

  private void onLost(
      SetAsideReason reason, Fate fate, RowOutcome outcome, EventBatch batch, int row) {
    lostTimes.include(batch.time(row));
    setAsideByStage(reason, fate, outcome, batch, row);
  }

  private void setAsideByStage(
      SetAsideReason reason, Fate fate, RowOutcome outcome, EventBatch batch, int row) {
    Supplier<String> cause = () -> outcome.cause(fate, batch.time(row));
    setAside(outcome.missedBy().name(), reason, outcome.watermarkMet(), cause, batch, row);
  }

  void onFuture(EventBatch batch, int row, long watermark) {
    counts.addRead(1);
    counts.book(Fate.FUTURE, 1);
    times.include(batch.time(row));
    setAsideAtInput(SetAsideReason.FUTURE, watermark, batch, row);
  }

  void onMalformed(EventBatch batch, int row, long watermark) {
    counts.addRead(1);
    counts.book(Fate.MALFORMED, 1);
    SetAsideRow malformed = setAsideAtInput(SetAsideReason.MALFORMED, watermark, batch, row);
    if (strict) {
      throw SetAsideRow.strictFailure(malformed.detail());
    }
  }

  private SetAsideRow setAsideAtInput(
      SetAsideReason reason, long watermark, EventBatch batch, int row) {
    Supplier<String> cause = () -> SetAsideRow.usualCause(reason, clock.millis(), batch, row);
    return setAside("", reason, watermark, cause, batch, row);
  }

  private SetAsideRow setAside(
      String stage,
      SetAsideReason reason,
      long watermark,
      Supplier<String> cause,
      EventBatch batch,
      int row) {
    SetAsideRow setAside =
        new SetAsideRow(
            input, stage, counts.read(), reason, watermark, cause, partitions, batch, row);
    sink.setAside(setAside);
    return setAside;
  }
}
