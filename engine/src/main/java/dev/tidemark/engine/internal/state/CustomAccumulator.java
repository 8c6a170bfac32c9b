package dev.tidemark.engine.internal.state;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Aggregator;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.ResultRow;

/** Runs a user's {@link Aggregator} on the events attached to a batch. */
@SuppressWarnings("unchecked") // The typed API attaches only events of the aggregator's type.
final class CustomAccumulator<E, A, R> implements Accumulator {
  private final Aggregator<E, A, R> aggregator;
  private final int index;

  CustomAccumulator(Aggregator<E, A, R> aggregator, int index) {
    this.aggregator = aggregator;
    this.index = index;
  }

  @Override
  public void add(Cells cells, int cell, EventBatch batch, int row) {
    store(
        cells, cell, aggregator.add(load(cells, cell), (E) requireNonNull(batch.attachment(row))));
  }

  @Override
  public void merge(Cells cells, int cell, Cells fromCells, int from) {
    store(cells, cell, aggregator.merge(load(cells, cell), load(fromCells, from)));
  }

  @Override
  public void writeResult(Cells cells, int cell, ResultRow result) {
    result.setObject(index, aggregator.result(load(cells, cell)));
  }

  private A load(Cells cells, int cell) {
    Object held = cells.object(cell, index);
    return held == null ? aggregator.create() : (A) held;
  }

  private void store(Cells cells, int cell, A accumulator) {
    cells.setObject(cell, index, requireNonNull(accumulator, "an Aggregator returned null"));
  }
}
