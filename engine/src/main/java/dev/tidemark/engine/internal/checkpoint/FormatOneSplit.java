package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.StatelessNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads what the file source of Tidemark 0.1 kept in Flink's checkpoints: the state as in {@link
 * FormatOne}, and then each input's position. There is no header, so the positions are known only
 * after {@link #restore}.
 */
final class FormatOneSplit implements SavedState {
  private final CheckpointBytes bytes;
  private final List<String> inputIds;
  private final List<String> steps;
  private final List<byte[]> positions = new ArrayList<>();

  /**
   * @param hasStages whether the source ran the plan's stages too
   */
  FormatOneSplit(CheckpointBytes bytes, Plan plan, List<String> inputIds, boolean hasStages) {
    this.bytes = bytes;
    this.inputIds = inputIds;
    steps = new ArrayList<>(inputIds);
    if (hasStages) {
      addStages(plan);
    }
    // For each input, a hidden step handed the rows to Flink.
    steps.addAll(inputIds);
  }

  /** Hidden steps gave a union's inputs the union's columns, and wrote rows other than results. */
  private void addStages(Plan plan) {
    Job job = (Job) plan.job().orElseThrow();
    for (StageSpec spec : job.stages()) {
      if (plan.node(spec.name()) instanceof StatelessNode.Union union) {
        union.inputs().stream()
            .filter(input -> !fieldsOf(input).equals(fieldsOf(union)))
            .forEach(input -> steps.add(input.name()));
      }
      steps.add(spec.name());
    }
    job.outputs().stream()
        .filter(output -> !output.columns().isEmpty())
        .forEach(output -> steps.add(output.stream()));
  }

  private static List<List<String>> fieldsOf(Node node) {
    return List.of(node.schema().namesOf(Type.TEXT), node.schema().namesOf(Type.NUMBER));
  }

  @Override
  public Map<String, byte[]> positions(List<String> names) {
    return FormatOne.named(positions, names);
  }

  @Override
  public String transaction() {
    return "";
  }

  @Override
  public void restore(JobState state) {
    bytes.restore(
        0,
        bytes.size(),
        in -> {
          FormatOne.readSteps(steps, state, in);
          for (int input = 0; input < inputIds.size(); input++) {
            positions.add(Stored.readBytes(in));
          }
        });
  }
}
