package dev.tidemark.flink.runner.stage;

import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.flink.runner.wire.CodecSerializer;
import dev.tidemark.flink.runner.wire.Dispatcher;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementOperator;
import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.flink.runner.wire.Figures;
import dev.tidemark.flink.runner.wire.LedgerShare;
import dev.tidemark.flink.runner.wire.Miss;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.Watermarks;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.RowText;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.RowLateness;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * One step of a job. When its watermark rises it first emits what has become due, and then passes
 * on its output watermark. Both are in its state, since Flink itself would start them from nothing
 * after a restore, and rows that were late would then reopen their windows.
 */
public abstract class StageOperator extends ElementOperator {
  private static final long serialVersionUID = 1;

  @Opened transient Dispatcher out;
  @Opened private transient Batch[] taken;
  @Opened private transient RowFormat[] takenFormats;
  @Opened private transient ListState<long[]> saved;
  @Opened private transient Counter lateRows;
  @Opened private transient ClockChange clock;

  /** The stream of the stage that users take this one for. */
  private final int shownAs;

  private final long[] inputWatermarks;
  private long watermark = Long.MIN_VALUE;
  private long outputWatermark = Long.MIN_VALUE;
  private long sent = Long.MIN_VALUE;
  private long shownWatermark = Long.MIN_VALUE;
  private long shownOutputWatermark = Long.MIN_VALUE;
  private long arrivals;
  private int holder;

  StageOperator(Routes routes, int stream) {
    super(routes, stream);
    shownAs = routes.stream(routes.plan().shownAs(routes.node(stream)).id());
    inputWatermarks = new long[routes.node(stream).inputs().size()];
    Arrays.fill(inputWatermarks, Long.MIN_VALUE);
  }

  final Node node() {
    return routes.node(address);
  }

  public final boolean isKeyed() {
    return this instanceof KeyedStageOperator;
  }

  /** Takes a row, which is also row 0 of the batch, and closes its share or passes that on. */
  abstract void accept(Element.Row row, Batch batch) throws Exception;

  /** Follows {@link #accept}, whatever became of the row. */
  void afterRow(Element.Row row) throws Exception {}

  void onEarlyTick() throws Exception {}

  /** Emits what the new {@link #watermark} makes due, and returns the output watermark. */
  long advance() throws Exception {
    return watermark;
  }

  /** Only a job that is one chain hears of this. The stage's watermark is up to date. */
  void onOneInputEnded() throws Exception {}

  /** See {@link Element.StepEnd}. */
  void endStep() throws Exception {}

  final boolean hasEnded(int port) {
    return inputWatermarks[port] == Watermarks.END;
  }

  final long watermark() {
    return watermark;
  }

  /** A number that rises with each call, to keep rows with equal times in order of arrival. */
  final long nextArrival() {
    return arrivals++;
  }

  /** After the end of the input the state says nothing, so its emptying is not counted. */
  final void countEntries(long change) {
    if (watermark != Watermarks.END) {
      books.of(address).addStateEntries(change);
    }
  }

  final void counted(Element.Row row) {
    books.book(row.ledgerShare(), Fate.COUNTED, null);
  }

  final void missed(Element.Row row, Fate fate, String cause) {
    missed(row, fate, cause, watermark);
  }

  final void missed(Element.Row row, Fate fate, String cause, long watermarkMet) {
    if (fate == Fate.LATE) {
      books.of(address).rows().book(Fate.LATE, 1);
      lateRows.inc();
    }
    SetAsideReason reason = fate == Fate.LATE ? SetAsideReason.LATE : SetAsideReason.PARTIAL;
    books.book(
        row.ledgerShare(),
        fate,
        new Miss(
            reason,
            routes.name(address),
            onInputClock(row.time()),
            onInputClock(watermarkMet),
            cause));
  }

  /** A time or a watermark of this stage as users know it, which is on the inputs' clock. */
  final long onInputClock(long time) {
    return clock.inputWatermarkFor(TimeBase.shown(time));
  }

  /** Says that an expression failed on the row that is being taken, which is row 0 of the batch. */
  final void failed(Element.Row row, Batch batch, String problem) {
    if (row.isEarly()) {
      // It is only left out, since its final result may not fail.
      return;
    }
    LedgerShare share = row.ledgerShare();
    if (share == null || share.isOfResult()) {
      failedResult(batch, 0, problem);
      counted(row);
    } else if (routes.plan().isStrict()) {
      throw Failures.lasting(SetAsideRow.strictFailure(share.detail(problem)));
    } else {
      books.book(share, Fate.MALFORMED, failure(row.time(), problem));
    }
  }

  /** Sets aside a row that a stage made, such as a pair on which a join's condition fails. */
  final void failedResult(Batch batch, int row, String problem) {
    Miss miss = failure(batch.time(row), problem);
    SetAsideRow result = SetAsideRow.ofResult(miss.stage(), problem, RowText.of(batch, row));
    if (routes.plan().isStrict()) {
      throw Failures.lasting(result.strictResultFailure());
    }
    books.failedResult(shownAs, miss, result);
  }

  private Miss failure(long time, String problem) {
    return new Miss(
        SetAsideReason.MALFORMED,
        routes.name(shownAs),
        onInputClock(time),
        onInputClock(watermark),
        problem);
  }

  /** For a stage that takes nothing below its watermark: books such a row, and says so. */
  final boolean turnsDownIfBehind(Element.Row row) {
    boolean isLate = RowLateness.isLate(row.time(), watermark);
    if (isLate) {
      missed(row, Fate.LATE, SetAsideRow.behindCause(node().kind(), watermark, row.time()));
    }
    return isLate;
  }

  @Override
  public void open() throws Exception {
    super.open();

    out = new Dispatcher(routes, address, books, this::emit);
    List<Schema> schemas = node().inputs().stream().map(Node::schema).toList();
    taken = schemas.stream().map(Batch::new).toArray(Batch[]::new);
    takenFormats = schemas.stream().map(RowFormat::of).toArray(RowFormat[]::new);
    clock = node().clock();
    lateRows = getMetricGroup().counter("numLateRecordsDropped");
  }

  @Override
  protected final void take(Element element) throws Exception {
    if (element instanceof Element.Row row) {
      books.of(address).rows().addRead(1);
      books.of(address).raiseHighMark(row.time());
      row.rowValues().unpack(row.time(), takenFormats[row.port()], taken[row.port()]);
      taken[row.port()].setChange(0, row.change());
      taken[row.port()].setEarly(row.isEarly());
      accept(row, taken[row.port()]);
      afterRow(row);
    } else if (element instanceof Element.EarlyTick) {
      onEarlyTick();
    } else if (element instanceof Element.StepEnd) {
      endStep();
    } else {
      onMark((Element.Mark) element);
    }
  }

  private void onMark(Element.Mark mark) throws Exception {
    inputWatermarks[mark.port()] = mark.watermark();
    int lowest = 0;
    for (int port = 1; port < inputWatermarks.length; port++) {
      lowest = inputWatermarks[port] < inputWatermarks[lowest] ? port : lowest;
    }
    holder = inputWatermarks[lowest] == Watermarks.END ? holder : lowest;
    raiseTo(inputWatermarks[lowest]);
    if (hasEnded(mark.port())) {
      onOneInputEnded();
    }
  }

  @Override
  public final void processWatermark(Watermark mark) throws Exception {
    raiseTo(Watermarks.fromFlink(mark));
    if (routes.isChain()) {
      output.emitWatermark(mark);
    }
  }

  private void raiseTo(long low) throws Exception {
    if (low > watermark) {
      watermark = low;
      outputWatermark = Math.max(outputWatermark, advance());
      if (low != Watermarks.END) {
        shownWatermark = low;
        shownOutputWatermark = outputWatermark;
      }
    }
    if (outputWatermark > sent) {
      sent = outputWatermark;
      if (routes.isChain()) {
        out.mark(sent);
      } else {
        output.emitWatermark(new Watermark(Watermarks.toFlink(sent)));
      }
    }
  }

  @Override
  protected final void beforeReport() {
    String heldBy =
        routes.isChain() && inputWatermarks.length > 1 ? node().inputs().get(holder).name() : "";
    books
        .of(address)
        .setStanding(new Figures.Standing(shownWatermark, shownOutputWatermark, heldBy, 0));
  }

  /**
   * Flink takes no checkpoint while only some subtasks of an operator with union state have
   * finished, as happens to one that is chained to a source. Such a stage judges nothing, and needs
   * no state.
   */
  private boolean keepsWatermarks() {
    return isKeyed() || routes.isChain();
  }

  @Override
  public final void initializeState(StateInitializationContext context) throws Exception {
    if (!keepsWatermarks()) {
      return;
    }
    saved =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>("watermarks", LongPrimitiveArraySerializer.INSTANCE));
    if (!isKeyed() && !routes.cluster().inheritance().history().isEmpty()) {
      // A step with this id may have had another place in the job. Its inputs repeat their
      // watermarks.
      return;
    }
    // Barriers are aligned, so all subtasks had seen the same watermarks.
    for (long[] subtask : saved.get()) {
      LongBuffer in = LongBuffer.wrap(subtask);
      CodecSerializer.checkVersion(in.get());
      watermark = Math.max(watermark, in.get());
      long savedOutput = in.get();
      outputWatermark =
          outputWatermark == Long.MIN_VALUE ? savedOutput : Math.min(outputWatermark, savedOutput);
      shownWatermark = in.get();
      shownOutputWatermark = in.get();
      arrivals = Math.max(arrivals, in.get());
      holder = (int) in.get();
      in.get(inputWatermarks);
    }
  }

  @Override
  public final void snapshotState(StateSnapshotContext context) throws Exception {
    if (keepsWatermarks()) {
      long[] own = {
        CodecSerializer.STATE_VERSION,
        watermark,
        outputWatermark,
        shownWatermark,
        shownOutputWatermark,
        arrivals,
        holder
      };
      saved.update(
          List.of(
              LongBuffer.allocate(own.length + inputWatermarks.length)
                  .put(own)
                  .put(inputWatermarks)
                  .array()));
    }
  }
}
