package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.checkpoint.JobIdentity;
import dev.tidemark.engine.internal.stage.DedupStage;
import dev.tidemark.engine.internal.stage.FilterStage;
import dev.tidemark.engine.internal.stage.JoinStage;
import dev.tidemark.engine.internal.stage.JudgeStage;
import dev.tidemark.engine.internal.stage.OutputStage;
import dev.tidemark.engine.internal.stage.ReorderStage;
import dev.tidemark.engine.internal.stage.ReshapeStage;
import dev.tidemark.engine.internal.stage.ResultColumns;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.UnionStage;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.RowTest;
import dev.tidemark.job.internal.plan.Shape;
import dev.tidemark.job.internal.plan.StageSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the graph that a plan describes. */
public final class Wiring {
  private static final int NO_OUTPUT = -1;

  private final Plan plan;
  private final Job job;
  private final Sink sink;
  private final Graph graph = new Graph();
  private final Map<String, StageOutput> streams = new HashMap<>();

  private Wiring(Plan plan, Sink sink) {
    this.plan = plan;
    this.job = plan.job();
    this.sink = sink;
  }

  /**
   * The graph, with its outputs leading to that sink.
   *
   * @param partitions for each input, the table that its source gives slots from
   */
  public static Graph of(Plan plan, List<PartitionTable> partitions, Sink sink) {
    return new Wiring(plan, sink).wire(partitions);
  }

  /** What a checkpoint of the job is known by, apart from how it reads and writes. */
  public static JobIdentity identityOf(Plan plan) {
    return of(
            plan,
            plan.job().inputs().stream().map(input -> new PartitionTable()).toList(),
            result -> {})
        .identity();
  }

  private Graph wire(List<PartitionTable> partitions) {
    for (int i = 0; i < job.inputs().size(); i++) {
      InputSpec input = job.inputs().get(i);
      Shape shape = plan.shapeOf(input.name());
      streams.put(input.name(), graph.addInput(input, partitions.get(i), RowFormat.of(shape)));
    }
    for (StageSpec stage : job.stages()) {
      streams.put(
          stage.name(), stage instanceof StageSpec.Window window ? addWindow(window) : add(stage));
    }
    for (int i = 0; i < job.outputs().size(); i++) {
      addOutput(i, job.outputs().get(i));
    }
    return graph;
  }

  private StageOutput stream(String name) {
    return requireNonNull(streams.get(name));
  }

  private StageOutput addWindow(StageSpec.Window window) {
    int output = NO_OUTPUT;
    for (int i = 0; i < job.outputs().size(); i++) {
      output = job.outputs().get(i).stream().equals(window.name()) ? i : output;
    }
    WindowStage stage =
        new WindowStage(
            window,
            plan.columnsOf(window.input()),
            output,
            output == NO_OUTPUT ? result -> {} : sink::result,
            job.isRead(window.name()) ? new ResultColumns(window) : null);
    return graph.addWindow(stage, window, stream(window.input()));
  }

  private StageOutput add(StageSpec spec) {
    List<StageOutput> from = new ArrayList<>();
    for (String source : spec.from()) {
      from.add(
          spec instanceof StageSpec.Union
              ? reshaped(source, plan.shapeOf(spec.name()))
              : stream(source));
    }
    return graph.addStage(newStage(spec), spec.description(), from);
  }

  private Stage newStage(StageSpec spec) {
    if (spec instanceof StageSpec.Filter filter) {
      return new FilterStage(spec.name(), RowTest.of(filter, plan));
    }
    if (spec instanceof StageSpec.Dedup dedup) {
      return new DedupStage(
          spec.name(),
          plan.columnsOf(dedup.input()).select(dedup.key()),
          dedup.within().toMillis());
    }
    if (spec instanceof StageSpec.Reorder reorder) {
      return new ReorderStage(spec.name(), RowFormat.of(plan.shapeOf(reorder.input())));
    }
    if (spec instanceof StageSpec.Join join) {
      return new JoinStage(
          spec.name(),
          join.rule(),
          side(join.left(), join.leftKey()),
          side(join.right(), join.rightKey()));
    }
    return spec instanceof StageSpec.Judge
        ? new JudgeStage(spec.name())
        : new UnionStage(spec.name());
  }

  private JoinStage.Side side(String stream, List<String> key) {
    return new JoinStage.Side(
        plan.columnsOf(stream).select(key), RowFormat.of(plan.shapeOf(stream)));
  }

  /** The stream with just those columns, in that order. */
  private StageOutput reshaped(String stream, Shape shape) {
    if (plan.shapeOf(stream).equals(shape)) {
      return stream(stream);
    }
    return graph.addStep(
        new ReshapeStage(
            stream,
            shape.values().size(),
            ReshapeStage.Reshaping.picking(plan.columnsOf(stream), shape)),
        List.of(stream(stream)));
  }

  private void addOutput(int index, OutputSpec output) {
    graph.describe("the output of " + Texts.quote(output.stream()), "columns " + output.columns());
    if (!output.columns().isEmpty()) {
      graph.addStep(
          new OutputStage(output.stream(), (batch, row) -> sink.row(index, batch, row)),
          List.of(stream(output.stream())));
    }
  }
}
