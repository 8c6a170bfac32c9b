package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.internal.checkpoint.CheckpointStore;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.MemoryStore;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a job row by row, and writes down all that it produces as lines of text. It can replace its
 * engine after every row with a new one, restored from the old one's snapshot.
 */
final class GraphRun implements Sink {
  /** A row has the text columns id, k and p, where p is its partition, and the number v. */
  record Event(int input, int id, long time, long arrival, String k, String p, BigDecimal v) {
    String text(String column) {
      return switch (column) {
        case "id" -> Integer.toString(id);
        case "k" -> k;
        default -> p;
      };
    }
  }

  final List<String> lines = new ArrayList<>();
  Engine engine;
  private final Plan plan;
  private final boolean restarts;
  private List<PartitionTable> partitions;

  GraphRun(Job job, boolean restartsAfterEachRow) {
    plan = Plan.of(job);
    restarts = restartsAfterEachRow;
    newEngine();
  }

  /** Runs the job both ways, which must agree in everything, and returns the lines. */
  static List<String> bothWays(Job job, List<Event> events) {
    GraphRun straight = new GraphRun(job, false).feed(events);
    GraphRun restarted = new GraphRun(job, true).feed(events);
    RunReport report = straight.engine.finish();
    RunReport afterRestarts = restarted.engine.finish();
    assertThat(restarted.lines).isEqualTo(straight.lines);
    assertThat(account(afterRestarts)).isEqualTo(account(report));
    Ledger ledger = report.ledger();
    assertThat(
            ledger.counted()
                + ledger.late()
                + ledger.future()
                + ledger.malformed()
                + ledger.duplicate()
                + ledger.filtered())
        .isEqualTo(ledger.read())
        .isEqualTo(events.size());
    return straight.lines.stream().filter(line -> !line.startsWith("watermark")).toList();
  }

  private static List<Object> account(RunReport report) {
    List<Object> account = new ArrayList<>(List.of(report.ledger()));
    report
        .stages()
        .forEach(
            stage ->
                account.add(List.of(stage.toString(), stage.highMark(), stage.outputWatermark())));
    report
        .inputs()
        .forEach(
            input ->
                account.add(
                    List.of(
                        input.status().toString(),
                        input.budget(),
                        input.earliest(),
                        input.latest())));
    return account;
  }

  private void newEngine() {
    partitions = Stream.generate(PartitionTable::new).limit(plan.inputs().size()).toList();
    engine = new Engine(Wiring.of(plan, partitions, this), this, false);
  }

  GraphRun feed(List<Event> events) {
    for (Event event : events) {
      engine.process(event.input(), batchOf(event), 0, 1);
      if (restarts) {
        CheckpointStore saved = save();
        newEngine();
        checkpointer(saved).start(List.of());
      }
    }
    return this;
  }

  /** A run of another job that starts from this one's state, with no check of what has changed. */
  GraphRun resumeAs(Job changed) {
    GraphRun next = new GraphRun(changed, false);
    next.checkpointer(save()).start(List.of());
    return next;
  }

  private CheckpointStore save() {
    MemoryStore store = new MemoryStore(new byte[0], plan, List.of(), true);
    checkpointer(store).save(List.of());
    return store;
  }

  private Checkpointer checkpointer(CheckpointStore store) {
    return new Checkpointer(store, JobDescription.EMPTY, engine, List.of(), this);
  }

  private EventBatch batchOf(Event event) {
    Schema schema = plan.inputs().get(event.input()).schema();
    EventBatch batch = new EventBatch(schema);
    batch.setTime(batch.startRow(), event.time());
    batch.setArrival(0, event.arrival());
    batch.setPartition(0, partitions.get(event.input()).slotOf(event.p()));
    for (int column : schema.indexesOf(Type.TEXT)) {
      batch.texts(column).set(0, event.text(schema.column(column).name()));
    }
    for (int column : schema.indexesOf(Type.NUMBER)) {
      if (event.v() == null) {
        batch.vector(column).setNull(0);
      } else {
        batch.decimals(column).set(0, event.v());
      }
    }
    batch.records().text().append(event.text("id"));
    batch.records().set(0, 0, 0, batch.records().text().length());
    batch.endRow(EventBatch.Kind.EVENT);
    return batch;
  }

  @Override
  public void write(int output, Batch batch, Selection rows) {
    boolean isWindow = plan.outputs().get(output).input() instanceof WindowNode;
    for (int i = 0; i < rows.size(); i++) {
      lines.add(
          isWindow ? RowLines.ofResult(batch, rows.row(i)) : RowLines.ofRow(batch, rows.row(i)));
    }
  }

  @Override
  public void setAside(SetAsideRow row) {
    lines.add(row.reason().label() + " " + row.record());
  }

  @Override
  public boolean needsEveryWatermark() {
    return true;
  }

  @Override
  public void watermark(long rows, long watermark) {
    lines.add("watermark " + watermark + " after " + rows);
  }
}
