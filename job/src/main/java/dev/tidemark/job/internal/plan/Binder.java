package dev.tidemark.job.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes a {@link Plan} of a {@link Job} in two passes. First each stage and output says which
 * columns it needs, which settles what the inputs must deliver. Then each stage makes its node.
 */
public final class Binder {
  private final Job job;
  private final Map<String, StreamColumns> columns = new HashMap<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Map<String, Use>> uses = new HashMap<>();

  Binder(Job job) {
    this.job = job;
  }

  Plan bind() {
    JobCheck.checkStreams(job);
    List<DemandedColumns> inputColumns = resolveColumns();
    List<Node.Input> inputs = new ArrayList<>();
    for (InputSpec spec : job.inputs()) {
      DemandedColumns demanded = inputColumns.get(inputs.size());
      Node.Input input = new Node.Input(spec, demanded.schema());
      inputs.add(input);
      nodes.put(input.id(), input);
      uses.put(input.id(), demanded.uses());
    }
    List<Node> steps = new ArrayList<>();
    for (StageSpec spec : job.stages()) {
      Node stage = spec.bind(this);
      steps.add(stage);
      nodes.put(stage.id(), stage);
    }
    for (int index = 0; index < job.outputs().size(); index++) {
      OutputSpec spec = job.outputs().get(index);
      String id = NodeIds.derive(spec.stream(), "output", nodes.keySet());
      Node output = spec.bind(id, index, this);
      steps.add(output);
      nodes.put(id, output);
    }
    return new Plan(inputs, steps, job.strict(), Optional.of(job), Map.copyOf(uses));
  }

  /** Returns the columns of the inputs, in their order. */
  private List<DemandedColumns> resolveColumns() {
    List<DemandedColumns> inputColumns = new ArrayList<>();
    for (InputSpec input : job.inputs()) {
      DemandedColumns demanded = new DemandedColumns(List.of());
      inputColumns.add(demanded);
      columns.put(input.name(), demanded);
    }
    for (StageSpec stage : job.stages()) {
      columns.put(stage.name(), stage.resolveColumns(this));
    }
    for (OutputSpec output : job.outputs()) {
      output.resolveColumns(this);
    }
    for (InputSpec input : job.inputs()) {
      String sender = input.watermarks().sender();
      if (sender != null) {
        columns(input.name()).require(sender, Type.TEXT, new Use(input.name(), "sender"));
      }
    }
    return inputColumns;
  }

  /** The columns of an input, or of a stage that stands before the one in hand. */
  StreamColumns columns(String stream) {
    return requireNonNull(columns.get(stream));
  }

  /** The same for its node, in the second pass. */
  Node node(String stream) {
    return requireNonNull(nodes.get(stream));
  }

  /** A column that was required in the first pass. */
  Expression column(String stream, String column, Type type) {
    return Expression.column(node(stream).schema(), columns(stream).indexOf(column, type));
  }

  boolean isReadByStage(String stream) {
    return job.isRead(stream);
  }
}
