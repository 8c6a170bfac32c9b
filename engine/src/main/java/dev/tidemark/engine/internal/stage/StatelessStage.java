package dev.tidemark.engine.internal.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.StatelessOperator;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Runs the operator of any {@link StatelessNode}. A dropped row has still moved the watermark. */
public sealed class StatelessStage extends Stage permits ClockChangeStage {
  private final StatelessOperator forOneRow;
  private final Selection rows = new Selection();

  /** Null if it takes no runs. Its results must outlast the single rows between two runs. */
  private final @Nullable StatelessOperator forRuns;

  /** What has become of the rows that were last prepared, and those of them that are passed on. */
  private Batch prepared;

  private final Selection passing = new Selection();

  public StatelessStage(StatelessNode node) {
    super(node);
    forOneRow = node.newOperator();
    // Where inputs meet, their rows must stay in the order in which they came.
    boolean takesRuns =
        node.inputs().size() == 1
            && node.keepsEventTimes()
            && node.expressions().stream().noneMatch(Expression::callsUserCode);
    forRuns = takesRuns ? node.newOperator() : null;
    prepared = new Batch(Schema.EMPTY);
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    Batch result;
    try {
      result = forOneRow.apply(port, batch, rows.setRow(row));
    } catch (UnreadableRowException e) {
      return failed(batch, row, e.problem(), outcome);
    }
    return rows.isEmpty() ? Fate.FILTERED : out.send(result, row, outcome);
  }

  @Override
  long steadyBelow() {
    return forRuns != null ? out.steadyBelow() : NO_RUNS;
  }

  @Override
  long nextDue() {
    return out.nextDue();
  }

  @Override
  long onTimeFrom() {
    return out.onTimeFrom();
  }

  @Override
  final void prepareRuns(Batch batch, Selection candidates, BitSet failing) {
    if (!prepare(batch, passing.setTo(candidates))) {
      markFailing(batch, candidates, failing);
      if (!prepare(batch, passing.setTo(candidates).removeAll(failing))) {
        // An expression with chance in it may fail on other rows each time.
        failing.set(candidates.row(0), candidates.row(candidates.size() - 1) + 1);
        passing.clear();
      }
    }
    if (!passing.isEmpty()) {
      out.prepareRuns(prepared, passing, failing);
    }
  }

  /** Returns false if an expression fails. */
  private boolean prepare(Batch batch, Selection selected) {
    try {
      prepared = selected.isEmpty() ? prepared : requireNonNull(forRuns).apply(0, batch, selected);
      return true;
    } catch (UnreadableRowException e) {
      return false;
    }
  }

  private void markFailing(Batch batch, Selection candidates, BitSet failing) {
    for (int i = 0; i < candidates.size(); i++) {
      try {
        forOneRow.apply(0, batch, rows.setRow(candidates.row(i)));
      } catch (UnreadableRowException e) {
        failing.set(candidates.row(i));
      }
    }
  }

  @Override
  final void acceptRun(Batch batch, Selection run) {
    if (!run.isEmpty() && !run.setToPieceOf(passing).isEmpty()) {
      out.sendRun(prepared, run, prepared.highestTime(run));
    }
  }

  @Override
  boolean limitDeadlines(Batch batch, Selection run, long[] deadlinesByRow) {
    return rows.setTo(run).setToPieceOf(passing).isEmpty()
        || out.limitDeadlines(prepared, rows, deadlinesByRow);
  }
}
