package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.Arrays;

/**
 * A stateless stage whose readers go by another clock. It carries the watermark over to that clock,
 * and carries back all that they say about watermarks.
 */
public final class ClockChangeStage extends StatelessStage {
  private final ClockChange change;
  private long[] readersDeadlines = {};

  public ClockChangeStage(StatelessNode node) {
    super(node);
    change = node.clockChange();
  }

  @Override
  long passedOn(long inputWatermark) {
    return change.watermarkFor(inputWatermark);
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    long ofOtherBranches = outcome.takeDeadline();
    Fate fate = super.accept(port, batch, row, outcome);
    outcome.limitDeadline(change.inputWatermarkFor(outcome.takeDeadline()));
    outcome.limitDeadline(ofOtherBranches);
    return fate;
  }

  @Override
  long steadyBelow() {
    return change.inputWatermarkFor(super.steadyBelow());
  }

  @Override
  long nextDue() {
    return change.inputWatermarkFor(super.nextDue());
  }

  @Override
  long onTimeFrom() {
    return change.inputWatermarkFor(super.onTimeFrom());
  }

  @Override
  boolean limitDeadlines(Batch batch, Selection run, long[] deadlinesByRow) {
    if (readersDeadlines.length < deadlinesByRow.length) {
      readersDeadlines = new long[deadlinesByRow.length];
    }
    Arrays.fill(readersDeadlines, run.row(0), run.row(run.size() - 1) + 1, Deadlines.NONE);
    if (!super.limitDeadlines(batch, run, readersDeadlines)) {
      return false;
    }
    for (int i = 0; i < run.size(); i++) {
      int row = run.row(i);
      deadlinesByRow[row] =
          Math.min(deadlinesByRow[row], change.inputWatermarkFor(readersDeadlines[row]));
    }
    return true;
  }

  @Override
  long nextWindowEnd() {
    return change.inputWatermarkFor(super.nextWindowEnd());
  }
}
