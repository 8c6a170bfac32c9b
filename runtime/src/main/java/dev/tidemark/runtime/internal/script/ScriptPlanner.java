package dev.tidemark.runtime.internal.script;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.PlanDescriber;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.formats.DebeziumMetadata;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.formats.records.Format;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.JobDefinition;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.run.Planner;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.sql.CompiledScript;
import dev.tidemark.sql.ScriptSource;
import dev.tidemark.sql.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Plans a script. */
record ScriptPlanner(
    ScriptSource source, CompiledScript script, WindowFiring firing, List<RunRequest.Out> outputs)
    implements Planner {
  /** A cluster compiles the script again, since a plan cannot be sent there. */
  private record Definition(
      ScriptSource source, List<InputSpec> inputs, boolean isStrict, WindowFiring firing)
      implements JobDefinition {
    @Override
    public Plan bind() {
      return bind(CompiledScript.of(source));
    }

    Plan bind(CompiledScript script) {
      Plan plan = script.plan(inputs, isStrict, firing);
      if (firing.perKey() != null
          && plan.steps().stream()
              .noneMatch(step -> step.hasKeyWatermarks() || step.isLimitedToRange())) {
        throw new UsageException(
            Setting.PER_KEY
                + " has no effect on this script; it needs a window aggregation that also groups by a key, and that does not follow a join");
      }
      return new Plan(plan.inputs(), plan.steps(), isStrict, Optional.of(this), plan.uses());
    }
  }

  @Override
  public Plan plan(List<InputSpec> inputs, boolean isStrict) {
    return new Definition(source, List.copyOf(inputs), isStrict, firing).bind(script);
  }

  @Override
  public Projection projection(RunRequest.In input, Plan plan) {
    SourceTable table =
        script.sources().stream()
            .filter(each -> each.name().equals(input.name()))
            .findFirst()
            .orElseThrow();
    Map<String, String> askedBy = new HashMap<>();
    if (!table.options().isEmpty()) {
      for (DeclaredRows.Field field : table.rows().fields()) {
        askedBy.put(field.name(), source.text().place(table.place()));
      }
    }
    String marker = input.watermarks().strategy().markerColumn().orElse(null);
    DeclaredRows rows =
        input.reading().format == Format.DEBEZIUM
            ? DebeziumMetadata.resolve(table.rows(), script.zone())
            : table.rows();
    return Projection.of(rows, marker, askedBy);
  }

  @Override
  public TableContents contents(int output, Plan plan, UnaryOperator<String> labels) {
    Node.Output node = plan.outputs().get(output);
    return new TableContents.Rows(
        output,
        node.emitsChanges() || plan.writesEarlyRows(node),
        script.sinks().get(output).primaryKey());
  }

  @Override
  public boolean isGraph() {
    return true;
  }

  @Override
  public Optional<String> explanation(Supplier<Plan> plan) {
    return script.isExplain() ? Optional.of(script.explain(plan.get())) : Optional.empty();
  }

  @Override
  public JobDescription describe(Plan plan) {
    JobDescription job =
        PlanDescriber.describe(plan)
            .with(Subject.JOB, Map.of("table.local-time-zone", script.zone().normalized()));
    for (SourceTable table : script.sources()) {
      DeclaredRows rows = table.rows();
      job =
          job.with(
              Subject.input(table.name()),
              Map.of(
                  "declared-columns", rows.columns(),
                  "declared-fields", rows.fields().stream().map(ScriptPlanner::describe).toList(),
                  "declared-time", describe(rows.time())));
    }
    return job;
  }

  private static String describe(DeclaredRows.Field field) {
    return field.name()
        + " "
        + field.type()
        + (field.isNullable() ? "" : " NOT NULL")
        + (field.isMetadata() ? " METADATA" : "");
  }

  private static String describe(DeclaredRows.RowTime time) {
    if (time instanceof DeclaredRows.ComputedTime computed) {
      return computed.expression().toString();
    }
    return time instanceof DeclaredRows.TimeField column ? describe(column.field()) : "none";
  }
}
