package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.stage.ClockChangeStage;
import dev.tidemark.engine.internal.stage.DedupStage;
import dev.tidemark.engine.internal.stage.FailedExpressions;
import dev.tidemark.engine.internal.stage.JoinStage;
import dev.tidemark.engine.internal.stage.JudgeStage;
import dev.tidemark.engine.internal.stage.KeyedStage;
import dev.tidemark.engine.internal.stage.OutputStage;
import dev.tidemark.engine.internal.stage.ProcessStage;
import dev.tidemark.engine.internal.stage.RangeStage;
import dev.tidemark.engine.internal.stage.ReorderStage;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.StatelessStage;
import dev.tidemark.engine.internal.stage.UnnestStage;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.range.RangePlan;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the engine's stage for each node of a plan, and connects the stages. */
public final class Wiring implements NodeVisitor<Stage> {
  private final Plan plan;
  private final RangePlan range;
  private final Graph graph;
  private final Sink sink;

  private Wiring(Plan plan, Graph graph, Sink sink) {
    this.plan = plan;
    this.range = RangePlan.of(plan);
    this.graph = graph;
    this.sink = sink;
  }

  /**
   * The graph, with its outputs leading to that sink.
   *
   * @param partitions for each input, the table that its source gives slots from
   */
  public static Graph of(Plan plan, List<PartitionTable> partitions, Sink sink) {
    Graph graph = new Graph(FailedExpressions.of(plan, sink));
    Map<String, StageOutput> streams = new HashMap<>();
    for (int i = 0; i < plan.inputs().size(); i++) {
      Node.Input input = plan.inputs().get(i);
      streams.put(input.id(), graph.addInput(input, partitions.get(i)));
    }
    Wiring stages = new Wiring(plan, graph, sink);
    for (Node step : plan.steps()) {
      List<StageOutput> from = new ArrayList<>();
      for (Node input : step.inputs()) {
        StageOutput rows = requireNonNull(streams.get(input.id()));
        NeededRows needed = stages.range.at(step, from.size());
        from.add(
            needed.isAll()
                ? rows
                : graph.addStage(new RangeStage(step, from.size(), needed), List.of(rows)));
      }
      Stage stage = step.accept(stages);
      streams.put(step.id(), graph.addStage(stage, from));
      if (step.hasKeyWatermarks() && stage instanceof WindowStage window) {
        graph.afterEachStep.add(window::endStep);
      }
    }
    return graph;
  }

  @Override
  public Stage visitInput(Node.Input input) {
    throw new IllegalArgumentException("an input is no stage");
  }

  @Override
  public Stage visitStateless(StatelessNode stateless) {
    return stateless.clockChange().equals(ClockChange.NONE)
        ? new StatelessStage(stateless)
        : new ClockChangeStage(stateless);
  }

  @Override
  public Stage visitUnnest(Node.Unnest unnest) {
    return new UnnestStage(unnest);
  }

  @Override
  public Stage visitDedup(Node.Dedup dedup) {
    return new DedupStage(dedup, range.of(dedup));
  }

  @Override
  public Stage visitReorder(Node.Reorder reorder) {
    return new ReorderStage(reorder);
  }

  @Override
  public Stage visitKeyed(KeyedNode keyed) {
    return new KeyedStage(keyed);
  }

  @Override
  public Stage visitJudge(Node.Judge judge) {
    return new JudgeStage(judge);
  }

  @Override
  public Stage visitJoin(Node.Join join) {
    return new JoinStage(join);
  }

  @Override
  public Stage visitWindow(WindowNode window) {
    WindowStage stage = new WindowStage(window);
    stage.limitTo(range.of(window), RangePlan.filtersRowsAtEnd(plan, window));
    stage.earlyResults().ifPresent(early -> graph.addEarlyTimer(window, early::tick));
    return stage;
  }

  @Override
  public Stage visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
    return new ProcessStage<>(process);
  }

  @Override
  public Stage visitOutput(Node.Output output) {
    return new OutputStage(output, sink);
  }
}
