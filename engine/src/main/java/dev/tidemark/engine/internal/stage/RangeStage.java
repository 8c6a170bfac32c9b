package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.range.NeededRows;
import java.util.BitSet;

/** In a run over one range of windows, filters out the rows that the next stage does not need. */
public final class RangeStage extends Stage {
  private final NeededRows needed;
  private final Selection kept = new Selection();
  private final Selection prepared = new Selection();

  public RangeStage(Node reader, int port, NeededRows needed) {
    super(reader.id() + "/range " + port, reader.inputs().get(port).name(), "", reader.clock());
    this.needed = needed;
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    return needed.hasRow(batch, row) ? out.send(batch, row, outcome) : Fate.FILTERED;
  }

  @Override
  long steadyBelow() {
    return needed.limitsStart() ? NO_RUNS : out.steadyBelow();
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
  void prepareRuns(Batch batch, Selection rows, BitSet failing) {
    if (!narrow(batch, prepared.setTo(rows)).isEmpty()) {
      out.prepareRuns(batch, prepared, failing);
    }
  }

  @Override
  void acceptRun(Batch batch, Selection rows) {
    if (!narrow(batch, rows).isEmpty()) {
      out.sendRun(batch, rows, batch.highestTime(rows));
    }
  }

  private Selection narrow(Batch batch, Selection rows) {
    kept.clear();
    for (int i = 0; i < rows.size(); i++) {
      if (needed.hasTime(batch.time(rows.row(i)))) {
        kept.add(rows.row(i));
      }
    }
    return rows.setTo(kept);
  }
}
