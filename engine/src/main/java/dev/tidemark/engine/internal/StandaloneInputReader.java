package dev.tidemark.engine.internal;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.MemoryStore;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.engine.internal.stage.Deadlines;
import dev.tidemark.engine.internal.stage.FailedExpressions;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.TapStage;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads inputs for stages that run somewhere else, in the order and with the guards and watermarks
 * that they have in the engine. One thread owns it.
 */
public final class StandaloneInputReader implements AutoCloseable {
  /** Takes the rows and the watermarks. Inputs are given by their index in the job. */
  public interface Listener {
    /** Takes a row, with its place among its input's data rows, from 1. */
    void event(int input, long number, EventBatch batch, int row);

    /** Takes a change of a refreshed table, which has no entry in the ledger. */
    void change(int input, EventBatch batch, int row);

    void inputWatermark(int input, long watermark);

    /** Where keys have their own watermarks, follows each row and the watermark that it caused. */
    void endStep();

    /** The early results of that window are due. */
    void earlyTick(WindowNode window);
  }

  /** One of the job's inputs, opened. Its source must give bookmarks. */
  public record Opened(int input, Source source, PartitionTable partitions) {}

  private final List<Opened> inputs;
  private final Listener listener;
  private final MemoryStore store;
  private final Runner runner;

  /**
   * Reads nothing until it is started.
   *
   * @param rehearses whether to run the stages here too, only to learn each row's exact deadline;
   *     then {@code inputs} must be all of the job's
   * @param sink hears of warnings, and of rows that are set aside
   * @param saved what {@link #save} gave in an earlier run, or nothing to read from the start
   */
  public StandaloneInputReader(
      Plan plan,
      List<Opened> inputs,
      boolean rehearses,
      Listener listener,
      Sink sink,
      byte[] saved) {
    this(plan, inputs, rehearses, listener, sink, saved, JobHistory.NONE, null);
  }

  /**
   * The same for a job that has changed.
   *
   * @param migration for state that was saved before the last of those changes
   */
  public StandaloneInputReader(
      Plan plan,
      List<Opened> inputs,
      boolean rehearses,
      Listener listener,
      Sink sink,
      byte[] saved,
      JobHistory history,
      @Nullable Migration migration) {
    this.inputs = inputs;
    this.listener = listener;
    Graph graph =
        rehearses
            ? Wiring.of(plan, inputs.stream().map(Opened::partitions).toList(), Sink.NONE)
            : new Graph(FailedExpressions.NONE);
    for (int i = 0; i < inputs.size(); i++) {
      int place = i;
      int input = inputs.get(i).input();
      Node.Input node = plan.inputs().get(input);
      StageOutput out =
          rehearses ? graph.inputs.get(i).out() : graph.addInput(node, inputs.get(i).partitions());
      graph.addStage(
          new TapStage(
              node.name(),
              (batch, row) -> passOn(place, batch, row),
              watermark -> listener.inputWatermark(input, watermark),
              rehearses ? null : Deadlines.of(plan, node),
              node.spec().watermarks().strategy().lossBudget().isPresent()),
          List.of(out));
    }
    if (plan.steps().stream().anyMatch(Node::hasKeyWatermarks)) {
      graph.afterEachStep.add(listener::endStep);
    }
    // A rehearsal needs no early results of its own.
    graph.inputs.forEach(input -> input.earlyTimers().clear());
    for (Node step : plan.steps()) {
      if (step instanceof WindowNode window && window.givesEarlyResults()) {
        graph.addEarlyTimer(window, () -> listener.earlyTick(window));
      }
    }
    List<String> ids = graph.inputs.stream().map(input -> input.spec().name()).toList();
    store = new MemoryStore(saved, plan, ids, rehearses);
    if (migration != null) {
      store.migrate(migration, history);
    }
    JobDescription form =
        history.isEmpty()
            ? JobDescription.EMPTY
            : JobDescription.EMPTY.with(Subject.JOB, Map.of("changes", history.changes().size()));
    Checkpointing checkpointing =
        new Checkpointing(store, CheckpointInterval.NEVER, form, rows -> repeatWatermarks());
    runner =
        new Runner(
            graph,
            plan.isStrict(),
            sink,
            new RunControl(MonotonicClock.INSTANCE, () -> false, checkpointing, engine -> {}));
  }

  private void passOn(int place, EventBatch batch, int row) {
    int input = inputs.get(place).input();
    if (batch.time(row) == TimeBase.NO_EVENT_TIME && runner.engine.hasEnded(place)) {
      listener.change(input, batch, row);
    } else {
      listener.event(input, runner.engine.rowsRead(place), batch, row);
    }
  }

  /** Stages elsewhere may not have kept each input's own watermark. */
  private void repeatWatermarks() {
    for (int i = 0; i < inputs.size(); i++) {
      listener.inputWatermark(inputs.get(i).input(), runner.engine.watermark(i));
    }
  }

  public void start() {
    runner.start(inputs.stream().map(Opened::source).toList());
  }

  /** Takes in about a batch of rows, and returns whether there may be more. */
  public boolean readSome() {
    long enough = runner.engine.rowsRead() + EventBatch.TARGET_ROWS;
    // A step that judges no row has fetched a batch. On quiet live input all steps are such.
    for (int fetches = 0;
        fetches < 2 && runner.hasOpenInputs() && runner.engine.rowsRead() < enough; ) {
      long before = runner.engine.rowsRead();
      runner.step();
      fetches += runner.engine.rowsRead() == before ? 1 : 0;
    }
    return runner.hasOpenInputs();
  }

  /** Once all inputs have ended: passes on tables' changes, and returns whether more may come. */
  public boolean takeRefreshes() {
    return runner.takeRefreshes();
  }

  /** Empty after a source has failed, when its position is not known. */
  public Optional<byte[]> save() {
    return runner.checkpoint() ? Optional.of(store.latest()) : Optional.empty();
  }

  /**
   * In the order of the inputs that were given. The ledgers only estimate what stages do to a row,
   * so that a missed budget can be explained.
   */
  public List<InputReport> reports() {
    return runner.engine.report().inputs();
  }

  @Override
  public void close() {
    runner.close();
    inputs.forEach(input -> input.source().close());
  }
}
