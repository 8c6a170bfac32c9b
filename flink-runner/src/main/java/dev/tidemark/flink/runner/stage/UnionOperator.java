package dev.tidemark.flink.runner.stage;

import dev.tidemark.engine.internal.stage.ReshapeStage;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.plan.StageSpec;
import java.util.List;

/** Gives the rows of all its inputs the same columns. */
final class UnionOperator extends StageOperator {
  private static final long serialVersionUID = 1;

  @Opened private transient List<ReshapeStage.Reshaping> byPort;
  @Opened private transient EventBatch reshaped;

  UnionOperator(Routes routes, int stream) {
    super(routes, stream);
  }

  @Override
  public void open() throws Exception {
    super.open();
    StageSpec union = routes.stage(address);
    byPort =
        union.from().stream()
            .map(
                part ->
                    ReshapeStage.Reshaping.picking(
                        plan.columnsOf(part), plan.shapeOf(union.name())))
            .toList();
    reshaped = newBatch(union.name());
  }

  @Override
  void accept(Element.Row row, EventBatch batch) {
    reshaped.restartWithRowAt(row.time());
    byPort.get(row.port()).fill(reshaped, batch, 0);
    reshaped.endRow(EventBatch.Kind.EVENT);
    out.send(reshaped, 0, row.ledgerShare());
  }
}
