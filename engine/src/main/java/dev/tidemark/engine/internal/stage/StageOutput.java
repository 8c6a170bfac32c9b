package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Where the rows and the watermark of an input or a stage go. */
public final class StageOutput {
  private final String name;
  private final RowOutcome ownRows = new RowOutcome();
  private final Selection ownRun = new Selection();
  private final BitSet ownFailing = new BitSet();
  private final Selection branchRows = new Selection();
  private final Selection countedRows = new Selection();
  private Stage[] stages = {};
  private int[] ports = {};
  private long watermark = Long.MIN_VALUE;
  private long sent;

  public StageOutput(String name) {
    this.name = name;
    ownRows.isResult = true;
  }

  public String name() {
    return name;
  }

  void connect(Stage stage, int port) {
    stages = Arrays.copyOf(stages, stages.length + 1);
    ports = Arrays.copyOf(ports, stages.length);
    stages[stages.length - 1] = stage;
    ports[stages.length - 1] = port;
  }

  /** This stream as it is now, with only some of its readers. */
  StageOutput only(Predicate<Stage> isKept) {
    StageOutput part = new StageOutput(name);
    part.watermark = watermark;
    for (int i = 0; i < stages.length; i++) {
      if (isKept.test(stages[i])) {
        part.connect(stages[i], ports[i]);
      }
    }
    return part;
  }

  public List<Stage> readers() {
    return List.of(stages);
  }

  public long watermark() {
    return watermark;
  }

  public long sent() {
    return sent;
  }

  /** Passes a row on, to be judged by all that read this stream. */
  public Fate send(Batch batch, int row, RowOutcome outcome) {
    sent++;
    if (stages.length == 1) {
      return stages[0].receive(ports[0], batch, row, outcome);
    }
    outcome.isSole = false;
    Fate fate = Fate.FILTERED;
    for (int i = 0; i < stages.length; i++) {
      fate = fate.and(stages[i].receive(ports[i], batch, row, outcome));
    }
    return fate;
  }

  /**
   * Passes on a row that the stage made or held, and that is at or above this watermark. In the
   * Java API only rows of the inputs can be set aside, so one that a later stage cannot read ends
   * the run.
   */
  public Fate emit(Batch batch, int row, boolean isSole) {
    ownRows.start(isSole);
    Fate fate = send(batch, row, ownRows);
    if (fate == Fate.MALFORMED || fate == Fate.PARTIAL) {
      throw new TidemarkException(
          "stage "
              + Texts.quote(ownRows.missedBy().name())
              + " cannot read a row from "
              + Texts.quote(name)
              + ": "
              + ownRows.cause(Fate.MALFORMED, batch.time(row))
              + "; filter such rows out before it");
    }
    return fate;
  }

  /**
   * Passes on a row that the stage made from the one that it is taking, which is late if this one
   * is. If an expression fails on it, that is a failed result, and if a filter removes it, it
   * stands as counted.
   */
  Fate sendResult(Batch batch, int row, RowOutcome outcome) {
    boolean wasResult = outcome.isResult;
    boolean wasPair = outcome.isPair;
    outcome.isResult = true;
    outcome.isSole = false;
    outcome.isPair = true;
    Fate fate = send(batch, row, outcome);
    outcome.isResult = wasResult;
    outcome.isPair = wasPair;
    return fate;
  }

  /** The lowest {@link Stage#steadyBelow} of the readers. */
  public long steadyBelow() {
    long lowest = Long.MAX_VALUE;
    for (Stage stage : stages) {
      lowest = Math.min(lowest, stage.steadyBelow());
    }
    return lowest;
  }

  /** The lowest {@link Stage#nextDue} of the readers. */
  long nextDue() {
    long lowest = Long.MAX_VALUE;
    for (Stage stage : stages) {
      lowest = Math.min(lowest, stage.nextDue());
    }
    return lowest;
  }

  /** The highest {@link Stage#onTimeFrom} of the readers. */
  public long onTimeFrom() {
    long highest = Long.MIN_VALUE;
    for (Stage stage : stages) {
      highest = Math.max(highest, stage.onTimeFrom());
    }
    return highest;
  }

  /** As {@link Stage#prepareRuns}, which must come before any run and its deadlines. */
  public void prepareRuns(Batch batch, Selection rows, BitSet failing) {
    for (Stage stage : stages) {
      stage.prepareRuns(batch, rows, failing);
    }
  }

  /** As {@link Stage#limitDeadlines}. It leaves the selection as it is. */
  public boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    for (Stage stage : stages) {
      if (!stage.limitDeadlines(batch, rows, deadlinesByRow)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Passes a run on, and removes from the selection the rows that every reader filters out.
   *
   * @param highestTime of the selected rows
   */
  public void sendRun(Batch batch, Selection rows, long highestTime) {
    sent += rows.size();
    if (stages.length == 1) {
      stages[0].receiveRun(batch, rows, highestTime);
      return;
    }
    countedRows.clear();
    for (Stage stage : stages) {
      stage.receiveRun(batch, branchRows.setTo(rows), highestTime);
      countedRows.addAll(branchRows);
    }
    rows.setTo(countedRows);
  }

  /** Passes on all rows of a batch that the stage made. */
  void emitAll(Batch batch) {
    ownRun.setRange(0, batch.size());
    ownFailing.clear();
    if (watermark < steadyBelow() && batch.lowestTime(ownRun) >= onTimeFrom()) {
      prepareRuns(batch, ownRun, ownFailing);
      if (ownFailing.isEmpty()) {
        sendRun(batch, ownRun, batch.highestTime(ownRun));
        return;
      }
    }
    for (int row = 0; row < batch.size(); row++) {
      emit(batch, row, false);
    }
  }

  public void advance(long newWatermark) {
    if (newWatermark > watermark) {
      watermark = newWatermark;
      for (Stage stage : stages) {
        stage.onInputAdvanced();
      }
    }
  }

  /** The longest window that this stream feeds, or 0. */
  public long windowSpanMillis() {
    long longest = 0;
    for (Stage stage : stages) {
      longest = Math.max(longest, stage.windowSpanMillis());
    }
    return longest;
  }

  /** The end of the next window to fire among those that this stream feeds. For messages only. */
  public long nextWindowEnd() {
    long next = Long.MAX_VALUE;
    for (Stage stage : stages) {
      next = Math.min(next, stage.nextWindowEnd());
    }
    return next;
  }

  public void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeLong(sent);
  }

  void restoreWatermark(long restored) {
    watermark = restored;
  }

  public void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    sent = in.readLong();
  }
}
