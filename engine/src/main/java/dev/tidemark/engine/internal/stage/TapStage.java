package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Hands an input's rows and watermarks to stages that run somewhere else. */
public final class TapStage extends Stage {
  private final ObjIntConsumer<EventBatch> rows;
  private final LongConsumer watermarks;
  private final @Nullable Deadlines deadlines;
  private final boolean tellsLateRows;

  /**
   * @param deadlines null if the input's other readers tell them
   * @param tellsLateRows whether to call a row late once the watermark has reached its deadline
   */
  public TapStage(
      String name,
      ObjIntConsumer<EventBatch> rows,
      LongConsumer watermarks,
      @Nullable Deadlines deadlines,
      boolean tellsLateRows) {
    super(name + "/tap", name, "", ClockChange.NONE);
    this.rows = rows;
    this.watermarks = watermarks;
    this.deadlines = deadlines;
    this.tellsLateRows = tellsLateRows;
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    // A tap reads an input, whose rows come as its source delivered them.
    rows.accept((EventBatch) batch, row);
    if (deadlines == null) {
      return Fate.COUNTED;
    }
    long deadline = deadlines.of(batch, row);
    outcome.limitDeadline(deadline);
    return tellsLateRows && deadline <= watermark() ? late(deadline, outcome) : Fate.COUNTED;
  }

  @Override
  long advance() {
    watermarks.accept(watermark());
    return watermark();
  }
}
