package dev.tidemark.flink.runner.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.RowValues;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.range.RangePlan;
import dev.tidemark.job.internal.rules.DedupRule;
import java.io.IOException;
import org.apache.flink.api.common.state.ValueState;

/**
 * Passes a row on unless one with its id was passed at most {@code within} before or after it. A
 * row without an id is no row's twin.
 */
final class DedupOperator extends KeyedStageOperator {
  private static final long serialVersionUID = 1;

  private final DedupRule rule;
  @Opened private transient ValueState<Timeline> passed;
  @Opened private transient NeededRows needed;

  DedupOperator(Routes routes, int stream, DedupRule rule) {
    super(routes, stream);
    this.rule = rule;
  }

  @Override
  public void open() throws Exception {
    super.open();
    passed = valueState("passed", Timeline.Format.class);
    needed = RangePlan.of(routes.plan()).of(node());
  }

  @Override
  void accept(Element.Row row, Batch batch) throws IOException {
    byte[] id = row.key().getBytes(ISO_8859_1);
    if (!DedupRule.hasId(id, 0, id.length)) {
      if (!turnsDownIfBehind(row)) {
        out.send(batch, 0, row.ledgerShare());
      }
      return;
    }
    Timeline times = Timeline.in(passed);
    long last = rule.lastDuplicateTime(row.time());
    if (!times.between(rule.firstDuplicateTime(row.time()), last).isEmpty()) {
      books.book(
          row.ledgerShare(), needed.hasTime(row.time()) ? Fate.DUPLICATE : Fate.FILTERED, null);
    } else if (!turnsDownIfBehind(row)) {
      times.add(new Timeline.Kept(row.time(), 0, RowValues.EMPTY, null));
      times.putInto(passed);
      timers.registerEventTimeTimer(row.time(), last);
      countEntries(1);
      out.send(batch, 0, row.ledgerShare());
    }
  }

  @Override
  void onPassed(long last, long rowTime, String key) throws IOException {
    countEntries(-Timeline.removeAt(rowTime, passed).size());
  }
}
