package dev.tidemark.flink.runner.io;

import dev.tidemark.engine.internal.StandaloneBudgetWatch;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.flink.runner.wire.BudgetReport;
import dev.tidemark.flink.runner.wire.Dispatcher;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.ElementOperator;
import dev.tidemark.flink.runner.wire.Figures;
import dev.tidemark.flink.runner.wire.Miss;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.Watermarks;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.jspecify.annotations.Nullable;

/** Books what a topic's source has read, and addresses its rows. It is chained to the source. */
public final class TopicInputOperator extends ElementOperator {
  private static final long serialVersionUID = 1;

  private final int input;
  private long watermark = Long.MIN_VALUE;

  /** The highest watermark that may be passed on before the end, as the reader last told. */
  private long limit;

  private long passedOn = Long.MIN_VALUE;
  private int malformedNoted;
  @Opened private transient Dispatcher out;
  @Opened private transient Batch batch;
  @Opened private transient RowFormat format;
  @Opened private transient ListState<byte[]> savedBudget;
  private transient @Nullable StandaloneBudgetWatch budget;

  public TopicInputOperator(Routes routes, int input, Boundedness boundedness) {
    super(routes, Routes.TOPIC_INPUT);
    this.input = input;
    // A restored watermark comes before the reader's first limit, and must wait for it.
    limit = boundedness == Boundedness.BOUNDED ? Long.MIN_VALUE : Watermarks.END;
  }

  /**
   * After a change of the parallelism, a subtask goes on with what one earlier subtask had seen.
   */
  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    savedBudget =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>("budget", BytePrimitiveArraySerializer.INSTANCE));
    Node.Input node = routes.plan().inputs().get(input);
    if (node.spec().watermarks().strategy().lossBudget().isPresent()) {
      budget = new StandaloneBudgetWatch(node);
      for (byte[] saved : savedBudget.get()) {
        Stored.fromBytes(saved, budget::restore);
      }
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    savedBudget.update(budget == null ? List.of() : List.of(Stored.toBytes(budget::save)));
  }

  @Override
  public void open() throws Exception {
    super.open();

    out = new Dispatcher(routes, input, books, this::emit);
    batch = new Batch(routes.node(input).schema());
    format = RowFormat.of(batch.schema());
  }

  @Override
  protected void take(Element element) throws Exception {
    if (element instanceof Element.Mark mark) {
      limit = mark.watermark();
      passOn(Math.min(watermark, limit));
      return;
    }
    Figures figures = books.of(input);
    figures.rows().addRead(1);
    if (element instanceof Element.Decoded row) {
      figures.times().include(row.time());
      figures.raiseHighMark(row.time());
      figures.rows().addBehind(row.time() < watermark ? 1 : 0);
      row.rowValues().unpack(row.time(), format, batch);
      if (budget != null) {
        budget.onRow(batch, 0, row.sender(), row.deadline(), watermark);
      }
      out.send(batch, 0, row.ledgerShare());
    } else {
      setAside((Element.Aside) element, figures);
    }
  }

  private void setAside(Element.Aside aside, Figures figures) {
    Miss miss = aside.miss();
    if (miss.reason() == SetAsideReason.FUTURE) {
      figures.times().include(miss.time());
      figures.rows().book(Fate.FUTURE, 1);
    } else {
      figures.rows().book(Fate.MALFORMED, 1);
      String detail = aside.origin().place() + ": " + miss.cause();
      if (routes.plan().isStrict()) {
        throw new SuppressRestartsException(
            new TidemarkException(
                detail + "; leave out " + Setting.STRICT + " to set such rows aside"));
      }
      if (malformedNoted < Element.Note.MOST_MALFORMED_ROWS) {
        malformedNoted++;
        emit(new Element.Note(true, detail));
      }
    }
    books.setAside(
        input, aside.origin(), new Miss(miss.reason(), "", miss.time(), watermark, miss.cause()));
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    if (mark.getTimestamp() == Watermarks.END) {
      passOn(Watermarks.END);
    } else {
      watermark = Watermarks.fromFlink(mark);
      passOn(Math.min(watermark, limit));
    }
  }

  private void passOn(long allowed) throws Exception {
    if (allowed > passedOn) {
      passedOn = allowed;
      super.processWatermark(new Watermark(Watermarks.toFlink(allowed)));
    }
  }

  @Override
  protected void beforeReport() {
    books.of(input).setStanding(new Figures.Standing(watermark, watermark, "", 0));
    if (budget != null) {
      books.reportBudget(input, new BudgetReport(budget.lateRows(), budget.outcome()));
    }
  }
}
