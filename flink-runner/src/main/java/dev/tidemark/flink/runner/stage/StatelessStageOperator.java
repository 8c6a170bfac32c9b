package dev.tidemark.flink.runner.stage;

import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.StatelessOperator;
import dev.tidemark.job.internal.rules.ClockChange;

/** Runs the operator of any {@link StatelessNode}. */
final class StatelessStageOperator extends StageOperator {
  private static final long serialVersionUID = 1;

  @Opened private transient StatelessOperator operator;
  @Opened private transient ClockChange clockChange;
  @Opened private transient Selection rows;

  StatelessStageOperator(Routes routes, int stream) {
    super(routes, stream);
  }

  @Override
  public void open() throws Exception {
    super.open();
    operator = ((StatelessNode) node()).newOperator();
    clockChange = ((StatelessNode) node()).clockChange();
    rows = new Selection();
  }

  @Override
  long advance() {
    return clockChange.watermarkFor(watermark());
  }

  @Override
  void accept(Element.Row row, Batch batch) {
    Batch result;
    try {
      result = operator.apply(row.port(), batch, rows.setRow(0));
    } catch (UnreadableRowException e) {
      failed(row, batch, e.problem());
      return;
    }
    if (rows.isEmpty()) {
      books.book(row.ledgerShare(), Fate.FILTERED, null);
    } else {
      out.send(result, 0, row.ledgerShare());
    }
  }
}
