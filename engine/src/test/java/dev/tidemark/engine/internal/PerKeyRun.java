package dev.tidemark.engine.internal;

import dev.tidemark.engine.internal.NaivePerKeyWindows.Row;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.MemoryStore;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Feeds a plan rows with the columns k and v, in batches of any size, and writes down what comes
 * out as {@link NaivePerKeyWindows} does.
 */
final class PerKeyRun implements Sink {
  final List<String> lines = new ArrayList<>();
  Engine engine;
  private final Plan plan;
  private final EventBatch batch;
  private PartitionTable partitions;

  PerKeyRun(Plan plan) {
    this.plan = plan;
    batch = new EventBatch(plan.inputs().get(0).schema());
    newEngine();
  }

  private void newEngine() {
    partitions = new PartitionTable();
    engine = new Engine(Wiring.of(plan, List.of(partitions), this), this, false);
  }

  PerKeyRun feed(List<Row> rows, IntSupplier batchSizes) {
    for (int from = 0, to; from < rows.size(); from = to) {
      to = Math.min(rows.size(), from + batchSizes.getAsInt());
      batch.clear();
      rows.subList(from, to).forEach(this::append);
      engine.process(0, batch, 0, batch.size());
    }
    return this;
  }

  PerKeyRun feed(Row row) {
    return feed(List.of(row), () -> 1);
  }

  private void append(Row given) {
    int row = batch.startRow();
    batch.setTime(row, given.time());
    batch.setArrival(row, EventBatch.NO_ARRIVAL);
    batch.setPartition(row, partitions.slotOf("p"));
    batch.texts(0).set(row, given.key());
    batch.decimals(1).set(row, given.value(), 0);
    batch.endRow(EventBatch.Kind.EVENT);
  }

  /** Goes on with a new engine, from a checkpoint of this one. */
  void restart() {
    MemoryStore store = new MemoryStore(new byte[0], plan, List.of(), true);
    new Checkpointer(store, JobDescription.EMPTY, engine, List.of(), this).save(List.of());
    newEngine();
    new Checkpointer(store, JobDescription.EMPTY, engine, List.of(), this).start(List.of());
  }

  List<String> finish() {
    engine.finish();
    return lines;
  }

  @Override
  public void write(int output, Batch results, Selection rows) {
    for (int i = 0; i < rows.size(); i++) {
      lines.add(RowLines.ofResult(results, rows.row(i)));
    }
  }

  @Override
  public void setAside(SetAsideRow row) {
    lines.add(row.reason().label() + " " + row.number() + " at " + row.watermark());
  }
}
