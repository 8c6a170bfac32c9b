package dev.tidemark.engine.internal.stage;

import dev.tidemark.core.Watermark;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.RowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One step of a job. Its watermark is the minimum over its inputs. When that rises, it first emits
 * what has become due and then passes on its output watermark, which no row that it may still emit
 * is below. So nothing that a stage makes is ever late for the next.
 */
public abstract class Stage {
  static final long END = Long.MAX_VALUE;

  /** The {@link #steadyBelow} of a stage that takes its rows one at a time. */
  static final long NO_RUNS = Long.MIN_VALUE;

  final StageOutput out;
  private final String id;
  private final String kind;
  private final ClockChange clock;
  private StageOutput[] inputs = {};
  private FailedExpressions failures = FailedExpressions.NONE;
  private long watermark = Long.MIN_VALUE;
  private long highMark = Long.MIN_VALUE;
  private long received;
  private long late;
  private int holder;

  /** These four stop changing when the input ends, since afterwards they say nothing. */
  private long shownWatermark = Long.MIN_VALUE;

  private long shownOutputWatermark = Long.MIN_VALUE;
  private long shownEntries;
  private long shownBytes;

  Stage(Node node) {
    this(node.id(), node.name(), node.kind(), node.clock());
  }

  /** The arguments are as {@link Node} describes them. */
  Stage(String id, String name, String kind, ClockChange clock) {
    this.clock = clock;
    this.out = new StageOutput(name);
    this.id = id;
    this.kind = kind;
  }

  /** Takes a row from the input with that index, judged against {@link #watermark}. */
  abstract Fate accept(int port, Batch batch, int row, RowOutcome outcome);

  /**
   * While its watermark stays below this, neither this stage nor any after it has a result to emit.
   * Only a stage that overrides this is given runs.
   */
  long steadyBelow() {
    return NO_RUNS;
  }

  /** The same while it is given no row, which may be much later, and holds without runs too. */
  long nextDue() {
    return steadyBelow();
  }

  /** Until then, a row at or after this time is sure to be on time, and to correct no result. */
  long onTimeFrom() {
    return Long.MAX_VALUE;
  }

  /**
   * Computes what it can for rows that may come in runs, and marks those on which an expression
   * fails or that their key's own watermark may turn down, here or further on. Those come alone, so
   * no run fails halfway. It leaves the selection as it is.
   */
  void prepareRuns(Batch batch, Selection rows, BitSet failing) {}

  /**
   * Takes such rows all at once, and removes from the selection those that are filtered out. They
   * are consecutive among the rows that were last prepared.
   */
  void acceptRun(Batch batch, Selection rows) {
    throw new IllegalStateException(name() + " takes no runs");
  }

  /**
   * For a run that is yet to be taken: lowers each row's deadline to the one that it has here.
   *
   * @return false if that cannot be told before the rows are taken
   */
  boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    return false;
  }

  /** Emits what the new {@link #watermark} makes due, and returns the output watermark. */
  long advance() {
    return passedOn(watermark);
  }

  /** The output watermark of the stage while it holds nothing back. */
  long passedOn(long inputWatermark) {
    return inputWatermark;
  }

  /** An input's watermark has risen, but another holds the stage's own where it was. */
  void onOneInputAdvanced() {}

  long entries() {
    return 0;
  }

  public long estimatedBytes() {
    return 0;
  }

  /** Lets the stage's caches take up to that much memory. Returns how much they may need. */
  public long reserveCaches(long spareBytes) {
    return 0;
  }

  /** Says where the stage's warnings go. */
  public void warnTo(Consumer<String> warnings) {}

  void saveState(DataOutput target) throws IOException {}

  /** Reads what {@link #saveState} wrote into a new stage. It emits nothing. */
  void restoreState(DataInput in) throws IOException {}

  /** For a window stage: takes up its history, before any state is restored. */
  public void continueFrom(AggregateHistory history) {}

  /** Says that the state that is about to be restored is from an earlier form of the job. */
  public void expect(Migration.SavedStage saved) {}

  /** Makes the stage read those streams, and returns its own. */
  public final StageOutput reading(List<StageOutput> streams) {
    inputs = streams.toArray(new StageOutput[0]);
    for (int port = 0; port < inputs.length; port++) {
      inputs[port].connect(this, port);
    }
    return out;
  }

  public final void reportFailuresTo(FailedExpressions handler) {
    failures = handler;
  }

  public final String id() {
    return id;
  }

  public final String name() {
    return out.name();
  }

  public final boolean isShown() {
    return !kind.isEmpty();
  }

  public final long watermark() {
    return watermark;
  }

  /** A time or a watermark of this stage as users know it, which is on the inputs' clock. */
  final long onInputClock(long time) {
    return clock.inputWatermarkFor(TimeBase.shown(time));
  }

  /** Users know a hidden step only as a part of the stage that it prepares rows for. */
  final Stage shownAs() {
    return isShown() || out.readers().isEmpty() ? this : out.readers().get(0).shownAs();
  }

  /**
   * Says that an expression failed on the row that is being taken, and returns its fate. An early
   * result is only left out, since its final one may not fail.
   */
  final Fate failed(Batch batch, int row, String problem, RowOutcome outcome) {
    return batch.isEarly() ? Fate.FILTERED : failures.onRow(this, batch, row, problem, outcome);
  }

  /** Sets aside a row that this stage made, such as a pair on which a join's condition fails. */
  final void failedResult(Batch batch, int row, String problem) {
    failures.onResult(this, batch, row, problem);
  }

  final long inputWatermark(int port) {
    return inputs[port].watermark();
  }

  final Fate receive(int port, Batch batch, int row, RowOutcome outcome) {
    received++;
    highMark = Math.max(highMark, batch.time(row));
    Fate fate = accept(port, batch, row, outcome);
    return fate == Fate.FILTERED && outcome.isPair ? Fate.COUNTED : fate;
  }

  final void receiveRun(Batch batch, Selection rows, long highestTime) {
    received += rows.size();
    highMark = Math.max(highMark, highestTime);
    acceptRun(batch, rows);
  }

  /** For a stage that takes nothing below its watermark. Also tells the row's deadline. */
  final boolean isBehind(long time, RowOutcome outcome) {
    outcome.limitDeadline(RowLateness.deadlineOf(time));
    return RowLateness.isLate(time, watermark);
  }

  final Fate late(long deadline, RowOutcome outcome) {
    late++;
    return outcome.missed(this, Fate.LATE, deadline);
  }

  /** The watermark that the last row was judged against. */
  long watermarkMet() {
    return watermark;
  }

  String whyMissed(Fate fate, long deadline, long time) {
    return SetAsideRow.behindCause(kind, onInputClock(watermark), time);
  }

  final void onInputAdvanced() {
    int lowest = 0;
    for (int port = 1; port < inputs.length; port++) {
      lowest = inputs[port].watermark() < inputs[lowest].watermark() ? port : lowest;
    }
    long low = inputs[lowest].watermark();
    if (low == END) {
      updateShown();
    } else {
      holder = lowest;
    }
    if (low > watermark) {
      watermark = low;
      out.advance(advance());
    } else {
      onOneInputAdvanced();
    }
  }

  long windowSpanMillis() {
    return out.windowSpanMillis();
  }

  long nextWindowEnd() {
    return out.nextWindowEnd();
  }

  long emitted() {
    return out.sent();
  }

  private void updateShown() {
    if (watermark != END) {
      shownWatermark = watermark;
      shownOutputWatermark = out.watermark();
      shownEntries = entries();
      shownBytes = estimatedBytes();
    }
  }

  public final StageStatus status() {
    updateShown();
    return new StageReport(
        name(),
        kind,
        Watermark.of(onInputClock(shownWatermark)),
        Watermark.of(onInputClock(shownOutputWatermark)),
        inputs.length > 1 ? Optional.of(inputs[holder].name()) : Optional.empty(),
        StageReport.highMark(onInputClock(highMark)),
        received,
        emitted(),
        late,
        shownEntries,
        shownBytes);
  }

  /** For a stage without saved state in a restored job. It emits nothing and tells no reader. */
  public final void adoptInputWatermark() {
    watermark = Arrays.stream(inputs).mapToLong(StageOutput::watermark).min().orElseThrow();
    out.restoreWatermark(passedOn(watermark));
  }

  /** What the start of a stage's saved state tells without the stage. */
  public record Saved(long watermark, long entries) {
    /** Reads all that comes before the stage's own state. */
    public static Saved read(DataInput in) throws IOException {
      Stage any = new TapStage("", (batch, row) -> {}, watermark -> {}, null, false);
      any.restore(in);
      return new Saved(any.watermark, any.watermark == END ? 0 : any.shownEntries);
    }
  }

  public final void save(DataOutput target) throws IOException {
    updateShown();
    target.writeLong(watermark);
    target.writeLong(highMark);
    target.writeLong(received);
    target.writeLong(late);
    target.writeInt(holder);
    target.writeLong(shownWatermark);
    target.writeLong(shownOutputWatermark);
    target.writeLong(shownEntries);
    target.writeLong(shownBytes);
    out.save(target);
    saveState(target);
  }

  public final void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    highMark = in.readLong();
    received = in.readLong();
    late = in.readLong();
    holder = in.readInt();
    shownWatermark = in.readLong();
    shownOutputWatermark = in.readLong();
    shownEntries = in.readLong();
    shownBytes = in.readLong();
    out.restore(in);
    restoreState(in);
  }
}
