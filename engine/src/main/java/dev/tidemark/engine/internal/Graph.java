package dev.tidemark.engine.internal;

import dev.tidemark.engine.internal.checkpoint.JobIdentity;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.engine.internal.stage.StageOutput;
import dev.tidemark.engine.internal.stage.WindowStage;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The inputs and stages of one run, as they are put together. A stage follows all that it reads.
 */
public final class Graph {
  record Input(InputSpec spec, PartitionTable partitions, RowFormat format, StageOutput out) {}

  final List<Input> inputs = new ArrayList<>();
  final List<Stage> stages = new ArrayList<>();
  private final Map<String, List<String>> settings = new LinkedHashMap<>();

  /** The name under which a job's identity lists the partitions that an input declares. */
  public static String partitionsSetting(String input) {
    return "the partitions of " + Texts.quote(input);
  }

  public StageOutput addInput(InputSpec spec, PartitionTable partitions, RowFormat format) {
    StageOutput out = new StageOutput(spec.name());
    inputs.add(new Input(spec, partitions, format, out));
    describe("the watermark of " + Texts.quote(spec.name()), spec.description());
    settings.put(partitionsSetting(spec.name()), spec.watermarks().partitions());
    return out;
  }

  /**
   * Adds a stage that users know by name, and returns its stream.
   *
   * @param description all that the stage's state depends on, for {@link #identity}
   */
  public StageOutput addStage(Stage stage, String description, List<StageOutput> from) {
    List<String> names = new ArrayList<>();
    for (StageOutput stream : from) {
      names.add(stream.name());
    }
    describe(
        "stage " + Texts.quote(stage.name()), description + " from " + String.join(" and ", names));
    return addStep(stage, from);
  }

  /** Adds a stage that only reshapes or writes rows. */
  public StageOutput addStep(Stage step, List<StageOutput> from) {
    stages.add(step);
    return step.reading(from);
  }

  public StageOutput addWindow(WindowStage stage, StageSpec.Window spec, StageOutput from) {
    return addStage(stage, spec.description(), List.of(from));
  }

  /** Adds a further setting to {@link #identity}. */
  public void describe(String setting, String value) {
    settings.put(setting, List.of(value));
  }

  /** What a checkpoint of this graph is known by. */
  public JobIdentity identity() {
    // State is stored by position, so the order of the stages matters too.
    List<String> order = new ArrayList<>();
    inputs.forEach(input -> order.add(input.spec().name()));
    stages.forEach(stage -> order.add(stage.name()));
    return new JobIdentity(settings).and(Map.of("the order of its steps", order));
  }
}
