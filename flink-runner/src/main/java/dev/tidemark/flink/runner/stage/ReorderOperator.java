package dev.tidemark.flink.runner.stage;

import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.LedgerShare;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import java.io.IOException;
import org.apache.flink.runtime.state.internal.InternalValueState;

/**
 * Holds each row until the watermark reaches its time. All rows have one key, so one subtask has
 * them.
 */
final class ReorderOperator extends KeyedStageOperator {
  private static final long serialVersionUID = 1;

  @Opened private transient InternalValueState<String, Long, Timeline> byTime;
  @Opened private transient Batch leaving;
  @Opened private transient RowFormat format;

  ReorderOperator(Routes routes, int stream) {
    super(routes, stream);
  }

  @Override
  public void open() throws Exception {
    super.open();
    byTime = stateByTime("waiting", Timeline.Format.class);
    leaving = new Batch(node().schema());
    format = RowFormat.of(node().schema());
  }

  @Override
  void accept(Element.Row row, Batch batch) throws IOException {
    if (turnsDownIfBehind(row)) {
      return;
    }
    // A row that goes nowhere else may still be filtered out when it leaves, so its share stays
    // open.
    LedgerShare ledgerShare =
        row.ledgerShare() != null && row.ledgerShare().isWhole() ? row.ledgerShare() : null;
    if (ledgerShare == null) {
      counted(row);
    }
    if (row.time() == watermark()) {
      out.send(batch, 0, ledgerShare);
      return;
    }
    byTime.setCurrentNamespace(row.time());
    Timeline waiting = Timeline.in(byTime);
    waiting.add(new Timeline.Kept(row.time(), 0, row.rowValues(), ledgerShare));
    waiting.putInto(byTime);
    timers.registerEventTimeTimer(row.time(), row.time() - 1);
    countEntries(1);
  }

  @Override
  void onPassed(long justBefore, long time, String key) throws IOException {
    byTime.setCurrentNamespace(time);
    for (Timeline.Kept row : Timeline.removeAt(time, byTime)) {
      countEntries(-1);
      row.rowValues.unpack(time, format, leaving);
      LedgerShare share = row.ledgerShare;
      if (share != null && share.origin() == null && routes.needsOrigins()) {
        // The job has gained a branch or a side output since the row came.
        books.book(share, Fate.COUNTED, null);
        share = null;
      }
      out.send(leaving, 0, share);
    }
  }
}
