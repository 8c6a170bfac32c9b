package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Job;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Feeds an engine rows, and writes down all that it produces as lines of text. */
final class TestRun implements Sink {
  /** A value of null is missing. */
  record Row(long time, long arrival, String partition, String key, BigDecimal value) {}

  static final List<AggregateSpec> ALL_AGGREGATES =
      Stream.of("count", "sum:x", "min:x", "max:x", "avg:x").map(AggregateSpec::parse).toList();

  final List<String> lines = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final Engine engine;
  private final PartitionTable partitions = new PartitionTable();
  private final EventBatch batch = new EventBatch(Schema.ofFields(List.of("key"), List.of("x")));

  TestRun(Job job) {
    this(job, Long.MAX_VALUE);
  }

  TestRun(Job job, long stateLimit) {

    engine = new Engine(job, partitions, this, stateLimit);
  }

  TestRun feed(List<Row> rows) {
    fill(batch, rows, partitions);
    engine.process(0, batch, 0, batch.size());
    return this;
  }

  static void fill(EventBatch batch, List<Row> rows, PartitionTable partitions) {
    batch.clear();
    for (Row given : rows) {
      int row = batch.startRow();
      batch.setTime(row, given.time());
      batch.setArrival(row, given.arrival());
      batch.setPartition(row, partitions.slotOf(given.partition()));
      batch.texts(0).set(row, given.key());
      if (given.value() == null) {
        batch.decimals(1).setNull(row);
      } else {
        batch.decimals(1).set(row, given.value());
      }
      batch.endRow(EventBatch.Kind.EVENT);
    }
  }

  /** Each is {@code time}, {@code time@arrival} or {@code time@arrival/partition}, in seconds. */
  TestRun feed(String... events) {
    for (String event : events) {
      String[] parts = event.split("[@/]", -1);
      long arrival = parts.length > 1 ? 1000 * Long.parseLong(parts[1]) : EventBatch.NO_ARRIVAL;
      feed(
          List.of(
              new Row(
                  1000 * Long.parseLong(parts[0]),
                  arrival,
                  parts.length > 2 ? parts[2] : "p0",
                  "",
                  null)));
    }
    return this;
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
    lines.add(row.reason().label() + " " + row.number());
  }

  @Override
  public void warning(String message) {
    warnings.add(message);
  }
}
