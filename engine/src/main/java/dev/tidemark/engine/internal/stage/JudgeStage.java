package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.internal.EventBatch;

/** Only tells rows that are on time from those below the watermark. It keeps and emits nothing. */
public final class JudgeStage extends Stage {
  public JudgeStage(String name) {
    super(name, "watch");
  }

  @Override
  Fate accept(int port, EventBatch batch, int row, RowOutcome outcome) {
    return isBehind(batch.time(row), outcome) ? late(batch.time(row) + 1, outcome) : Fate.COUNTED;
  }
}
