package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;

/**
 * What a {@link StatelessNode} does to rows. The engine and the Flink runner both run it. One
 * thread owns it.
 */
public interface StatelessOperator {
  /**
   * Removes the rows that the stage drops from the selection, and returns a batch of the node's
   * schema in which the others have the same indexes. That batch is valid until the next call.
   *
   * @param port which of the node's inputs the rows are from
   * @throws dev.tidemark.job.internal.expr.UnreadableRowException if a row cannot be computed
   */
  Batch apply(int port, Batch batch, Selection rows);
}
