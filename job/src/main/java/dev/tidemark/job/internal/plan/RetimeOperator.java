package dev.tidemark.job.internal.plan;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.expr.UnreadableRowException;

/** Gives rows another event time. */
final class RetimeOperator implements StatelessOperator {
  private final StatelessNode.Retime node;
  private final Batch result;
  private long[] times = {};

  RetimeOperator(StatelessNode.Retime node) {
    this.node = node;
    result = new Batch(node.schema());
  }

  @Override
  public Batch apply(int port, Batch batch, Selection rows) {
    if (times.length < batch.capacity()) {
      times = new long[batch.capacity()];
    }
    LongVector column = batch.longs(node.column());
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      if (column.isNull(row)) {
        throw new UnreadableRowException(
            Texts.quote(node.schema().column(node.column()).name())
                + " is null, and the next step needs it as the event time");
      }
      times[row] =
          node.clockChange().timeOf(Saturating.subtract(column.get(row), node.offsetMillis()));
    }
    result.showRowsOf(batch, times);
    return result;
  }
}
