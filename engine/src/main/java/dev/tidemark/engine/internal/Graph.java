package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.stage.FailedExpressions;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.ArrayList;
import java.util.List;

/** The inputs and stages of one run. A stage follows all that it reads. */
public final class Graph {
  record Input(
      Node.Input node, PartitionTable partitions, StageOutput out, List<EarlyTimer> earlyTimers) {
    InputSpec spec() {
      return node.spec();
    }
  }

  final List<Input> inputs = new ArrayList<>();
  final List<Stage> stages = new ArrayList<>();

  /**
   * What runs after each step, in order. A step is one row with the watermark that it causes, or a
   * rise of the watermark without a row.
   */
  final List<Runnable> afterEachStep = new ArrayList<>();

  final FailedExpressions failures;

  Graph(FailedExpressions failures) {
    this.failures = failures;
  }

  StageOutput addInput(Node.Input node, PartitionTable partitions) {
    StageOutput out = new StageOutput(node.name());
    inputs.add(new Input(node, partitions, out, new ArrayList<>()));
    return out;
  }

  /** Has the clocks of the window's inputs run that action whenever its early results are due. */
  void addEarlyTimer(WindowNode window, Runnable onTick) {
    EarlyTimer timer = new EarlyTimer(requireNonNull(window.firing().early()).toMillis(), onTick);
    for (Input input : inputs) {
      if (window.upstream().anyMatch(node -> node.id().equals(input.node().id()))) {
        input.earlyTimers().add(timer);
      }
    }
  }

  /** Returns the stage's own stream. */
  StageOutput addStage(Stage stage, List<StageOutput> from) {
    stages.add(stage);
    stage.reportFailuresTo(failures);
    return stage.reading(from);
  }
}
