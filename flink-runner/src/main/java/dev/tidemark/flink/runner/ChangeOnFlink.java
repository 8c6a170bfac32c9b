package dev.tidemark.flink.runner;

import dev.tidemark.engine.internal.change.JobChange;
import dev.tidemark.engine.internal.change.Refusal;
import dev.tidemark.engine.internal.checkpoint.ChangeReport;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.flink.runner.io.TableOperator;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.runtime.internal.cluster.Inheritance;
import dev.tidemark.runtime.internal.connect.DescribedOutput;
import dev.tidemark.runtime.internal.connect.OutputChanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a changed job to Flink's latest checkpoint. An operator keeps its state by keeping its id,
 * and one that must start afresh gets an id that no earlier form of the job has had.
 */
final class ChangeOnFlink {
  private final JobChange change;
  private final SavedOnFlink saved;
  private final Routes routes;
  private final @Nullable FlinkCheckpoint checkpoint;
  private final Map<String, String> operatorIds = new TreeMap<>();
  private @Nullable OutputChanges outputs;

  /**
   * @throws Refusal if Flink could not restore such a job
   */
  ChangeOnFlink(JobChange change, Routes routes, @Nullable FlinkCheckpoint checkpoint) {
    this.change = change;
    this.saved = (SavedOnFlink) change.saved();
    this.routes = routes;
    this.checkpoint = checkpoint;
    List<String> inputs = routes.plan().inputs().stream().map(Node::id).toList();
    if (!saved.streams().subList(0, inputs.size()).equals(inputs)) {
      throw new Refusal("it had its inputs in another order", "put them back in that order");
    }
    if (!saved.streams().equals(streams())) {
      refuseIfPartlyFinished();
    }
    operatorIds.put("ledger", newId("ledger"));
    change.migration().stages().forEach(this::placeStage);
  }

  private List<String> streams() {
    return IntStream.range(0, routes.streams()).mapToObj(each -> routes.node(each).id()).toList();
  }

  /** Flink cannot chain an operator without state to one that has finished. */
  private void refuseIfPartlyFinished() {
    if (checkpoint != null && checkpoint.hasFinishedOperators()) {
      throw new Refusal(
          "one of its inputs has ended, after which Flink lets no operator come or go", "");
    }
  }

  private String newId(String usual) {
    return usual + " since change " + (saved.history().changes().size() + 1);
  }

  private void placeStage(String id, Migration.SavedStage origin) {
    String usual = "stage " + id;
    operatorIds.put(
        usual, origin.id() == null ? newId(usual) : saved.operatorId("stage " + origin.id()));
  }

  /**
   * Matches the outputs, and changes nothing.
   *
   * @throws Refusal if one cannot go on
   */
  void matchOutputs(JobDescription now, Path checkpoints) {
    if (checkpoint == null) {
      return;
    }
    List<DescribedOutput> before = DescribedOutput.allOf(saved.description());
    Map<DescribedOutput, byte[]> positions = new LinkedHashMap<>();
    for (DescribedOutput output : before) {
      String uid = saved.operatorId("table " + positions.size());
      positions.put(
          output, checkpoint.bytesOf(uid, TableOperator.STATE).orElseGet(output::newPosition));
    }
    OutputChanges matched = new OutputChanges(positions, now, checkpoints, change.report());
    List<DescribedOutput> after = DescribedOutput.allOf(now);
    for (int index = 0; index < after.size(); index++) {
      String usual = "table " + index;
      operatorIds.put(
          usual,
          matched
              .originOf(after.get(index))
              .map(origin -> saved.operatorId("table " + before.indexOf(origin)))
              .orElse(newId(usual)));
    }
    if (before.size() != after.size()) {
      refuseIfPartlyFinished();
    }
    for (DescribedOutput dropped : matched.dropped()) {
      if (dropped.isTopic() && !checkpoint.isSavepoint()) {
        throw new Refusal(
            "rows from before the checkpoint may have yet to appear as " + dropped,
            "resume the job unchanged, which writes them, and stop it with Ctrl-C");
      }
    }
    outputs = matched;
  }

  ChangeReport report() {
    return change.report();
  }

  /** Without a checkpoint the job begins again, and all its windows are whole. */
  JobHistory history() {
    JobHistory history = change.history(operatorIds);
    return checkpoint != null ? history : new JobHistory(history.changes(), Map.of(), Map.of());
  }

  Inheritance inheritance(JobHistory history) {
    Migration whole = change.migration();
    List<Optional<String>> origins = new ArrayList<>();
    for (String id : streams()) {
      origins.add(
          whole.inputs().containsKey(id)
              ? Optional.of(id)
              : Optional.ofNullable(whole.stages().get(id)).map(Migration.SavedStage::id));
    }
    return new Inheritance(
        history,
        new Migration(whole.inputs(), whole.stages(), history.aggregates(), 0, 0),
        saved.accountFor(origins));
  }

  /** Runs once nothing can be refused any more. */
  void accept() {
    if (outputs != null) {
      outputs.accept();
    }
  }
}
