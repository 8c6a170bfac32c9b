package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import java.util.function.Consumer;

/**
 * Passes on the results of a window that gives early ones. If the window is both written and read
 * by later stages, those get just what they would get without early results.
 */
final class EarlyReaders implements Consumer<Batch> {
  private final StageOutput out;

  EarlyReaders(StageOutput out) {
    this.out = out;
  }

  @Override
  public void accept(Batch results) {
    StageOutput outputs = out.only(OutputStage.class::isInstance);
    StageOutput stages = out.only(reader -> !(reader instanceof OutputStage));
    if (outputs.readers().isEmpty() || stages.readers().isEmpty()) {
      out.emitAll(results);
      return;
    }
    outputs.emitAll(results);
    if (!results.isEarly()) {
      for (int row = 0; row < results.size(); row++) {
        results.setChange(row, Change.INSERT);
      }
      stages.emitAll(results);
    }
  }
}
