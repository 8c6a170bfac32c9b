package dev.tidemark.runtime.internal.run;

import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.JobMistake;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.Use;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.setting.Placeholders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Plans a job that options or a job file give as stages.
 *
 * @param places says where the user wrote a setting; empty for a job given by options
 */
record StagePlanner(
    List<StageSpec> stages, List<RunRequest.Out> outputs, Optional<Function<Use, String>> places)
    implements Planner {
  @Override
  public Plan plan(List<InputSpec> inputs, boolean isStrict) {
    List<OutputSpec> outputSpecs = new ArrayList<>();
    for (RunRequest.Out output : outputs) {
      outputSpecs.add(output.spec());
    }
    try {
      return Plan.of(new Job(inputs, stages, outputSpecs, isStrict));
    } catch (JobMistake mistake) {
      throw new UsageException(
          places.map(of -> of.apply(mistake.place()) + ": ").orElse("") + mistake.getMessage(),
          mistake);
    }
  }

  @Override
  public Projection projection(RunRequest.In input, Plan plan) {
    Map<String, String> askedBy = new HashMap<>();
    for (Map.Entry<String, Use> use : plan.usesOf(input.name()).entrySet()) {
      askedBy.put(
          use.getKey(),
          places.isPresent()
              ? places.get().apply(use.getValue())
              : Placeholders.of(use.getValue().setting()));
    }
    if (places.isPresent()) {
      input
          .reading()
          .ownColumns()
          .forEach(
              (setting, column) ->
                  askedBy.put(column, places.get().apply(new Use(input.name(), setting))));
    }
    String marker = input.watermarks().strategy().markerColumn().orElse(null);
    Schema schema = plan.node(input.name()).schema();
    return new Projection(schema.namesOf(Type.TEXT), schema.namesOf(Type.NUMBER), marker, askedBy);
  }

  @Override
  public TableContents contents(int output, Plan plan, UnaryOperator<String> labels) {
    RunRequest.Out out = outputs.get(output);
    if (!(plan.node(out.spec().stream()) instanceof WindowNode window)) {
      return new TableContents.Rows(output);
    }
    List<String> keyNames = new ArrayList<>();
    for (String column : window.keyNames()) {
      keyNames.add(labels.apply(column));
    }
    List<String> aggregateNames = new ArrayList<>();
    for (AggregateCall call : window.aggregates()) {
      AggregateSpec aggregate = call.spec();
      aggregateNames.add(
          aggregate instanceof AggregateSpec.OverColumn over
              ? over.function() + "_" + labels.apply(over.column())
              : aggregate.label());
    }
    return new TableContents.Results(output, keyNames, aggregateNames, out.withChange());
  }

  @Override
  public boolean isGraph() {
    return places.isPresent();
  }
}
