package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a plan as data, with the settings of each node. How inputs are read and outputs are
 * written is not in a plan, so a front end adds that.
 *
 * <p>Hidden steps are described as part of the node that they feed. Their ids are not stored, so a
 * later release may arrange them differently.
 */
public final class PlanDescriber implements NodeVisitor<Map<String, ?>> {
  private final Plan plan;

  private PlanDescriber(Plan plan) {
    this.plan = plan;
  }

  public static JobDescription describe(Plan plan) {
    PlanDescriber describer = new PlanDescriber(plan);
    JobDescription job = JobDescription.EMPTY;
    ScriptNotes scriptNotes = new ScriptNotes();
    for (Node.Input input : plan.inputs()) {
      job = job.with(Subject.input(input.id()), input.accept(describer));
    }
    for (Node step : plan.steps()) {
      if (!step.kind().isEmpty()) {
        Subject stage = Subject.stage(step.id());
        List<String> from = step.inputs().stream().map(Node::name).toList();
        job = job.with(stage, Map.of("kind", step.kind(), "from", from));
        job = describer.addSettings(job, stage, step);
        if (plan.isScript()) {
          job = job.withNotes(stage, scriptNotes.of(step));
        }
        if (step instanceof WindowNode window && window.firing().retractsEarly()) {
          job = job.withNotes(stage, scriptNotes.ofEarlyRetractions(window, plan));
        }
        if (step instanceof KeyedNode.TableJoin join) {
          job = job.withNotes(stage, ScriptNotes.ofTableJoin(join));
        }
      }
    }
    // The outputs of the Java API are callbacks, and a checkpoint holds nothing of them.
    if (plan.job().isPresent()) {
      for (Node.Output output : plan.outputs()) {
        job = describer.addSettings(job, Subject.output(output.name()), output);
      }
    }
    return job;
  }

  private JobDescription addSettings(JobDescription job, Subject subject, Node node) {
    return job.with(subject, node.accept(this))
        .with(subject, Map.of("computed-before", computedBefore(node)));
  }

  /** What the hidden steps between a node and the streams that it reads compute. */
  private static List<String> computedBefore(Node node) {
    List<String> computed = new ArrayList<>();
    for (Node input : node.inputs()) {
      if (input.kind().isEmpty() && input instanceof StatelessNode hidden) {
        computed.addAll(computedBefore(hidden));
        computed.addAll(
            hidden instanceof StatelessNode.Retime retime
                ? List.of(described(retime))
                : computed(hidden.expressions(), hidden.schema()));
      }
    }
    return computed;
  }

  static String described(StatelessNode.Retime retime) {
    return "event time "
        + retime.expressions().get(0)
        + (retime.offsetMillis() == 0 ? "" : " less " + signed(retime.offsetMillis()))
        + (retime.clockChange().equals(ClockChange.NONE) ? "" : " " + retime.clockChange());
  }

  /** Leaves out columns that are only passed on, and user functions, of which nothing is known. */
  private static List<String> computed(List<Expression> expressions, Schema result) {
    List<String> computed = new ArrayList<>();
    for (int i = 0; i < expressions.size(); i++) {
      Expression expression = expressions.get(i);
      boolean isPassedOn =
          expression instanceof Expression.ColumnRef read
              && read.column().name().equals(result.column(i % result.size()).name());
      if (!isPassedOn && !(expression instanceof Expression.UserFunction)) {
        computed.add(expression.toString());
      }
    }
    return computed;
  }

  @Override
  public Map<String, ?> visitInput(Node.Input input) {
    WatermarkSettings watermarks = input.spec().watermarks();
    Map<String, Object> settings = new HashMap<>();
    settings.put("watermark", watermarks.strategy());
    settings.put("partitions", watermarks.partitions());
    settings.put("advance-when-quiet", watermarks.advanceWhenQuiet());
    settings.put(
        "clock",
        switch (input.spec().timeBase()) {
          case WALL_CLOCK -> "wall";
          case ARRIVAL -> "arrival";
          case EVENT_TIME -> "event-time";
        });
    if (watermarks.idleTimeout() != null) {
      settings.put("idle", Durations.format(watermarks.idleTimeout().toMillis()));
    }
    if (watermarks.sender() != null) {
      settings.put("sender", watermarks.sender());
    }
    if (watermarks.between() != null) {
      settings.put("between", watermarks.between().toString());
    }
    if (watermarks.maxFuture() != null) {
      settings.put("max-future", Durations.format(watermarks.maxFuture().toMillis()));
      settings.put("stored-columns", storedColumns(input.schema()));
    }
    return settings;
  }

  @Override
  public Map<String, ?> visitStateless(StatelessNode stateless) {
    return specOf(stateless) instanceof StageSpec.Filter filter
        ? Map.of("filter", filter.conditions())
        : Map.of("computed", computed(stateless.expressions(), stateless.schema()));
  }

  @Override
  public Map<String, ?> visitUnnest(Node.Unnest unnest) {
    return Map.of(
        "array", unnest.input().schema().column(unnest.arrayColumn()).name(),
        "keeps-empty", unnest.keepsEmpty());
  }

  @Override
  public Map<String, ?> visitDedup(Node.Dedup dedup) {
    List<String> key = specOf(dedup) instanceof StageSpec.Dedup spec ? spec.key() : keyOf(dedup, 0);
    return Map.of("key", key, "within", Durations.format(dedup.rule().withinMillis()));
  }

  @Override
  public Map<String, ?> visitReorder(Node.Reorder reorder) {
    return Map.of("stored-columns", storedColumns(reorder.schema()));
  }

  @Override
  public Map<String, ?> visitKeyed(KeyedNode keyed) {
    Map<String, Object> settings = new HashMap<>(KeyedSettings.of(keyed));
    settings.put("key", keyOf(keyed, 0));
    if (keyed instanceof KeyedNode.OfPairs) {
      settings.put("right-key", keyOf(keyed, 1));
    }
    settings.put(
        "stored-columns",
        keyed.schema().columns().stream()
            .map(column -> column.name() + " " + column.dataType())
            .toList());
    return settings;
  }

  @Override
  public Map<String, ?> visitJudge(Node.Judge judge) {
    return Map.of();
  }

  @Override
  public Map<String, ?> visitJoin(Node.Join join) {
    JoinRule rule = join.rule();
    StageSpec.Join spec = (StageSpec.Join) specOf(join);
    return Map.of(
        "join", rule.keepsUnmatchedLeft() ? "left" : "inner",
        "between", List.of(signed(rule.lowerMillis()), signed(rule.upperMillis())),
        "key", spec != null ? spec.leftKey() : keyOf(join, 0),
        "right-key", spec != null ? spec.rightKey() : keyOf(join, 1),
        "stored-columns", storedColumns(join.schema()));
  }

  private static String signed(long millis) {
    return (millis < 0 ? "-" : "") + Durations.format(Math.abs(millis));
  }

  @Override
  public Map<String, ?> visitWindow(WindowNode window) {
    WindowLateness lateness = window.lateness();
    WindowAlignment alignment = window.alignment();
    boolean feedsStages =
        plan.readersOf(window).stream().anyMatch(reader -> !(reader.node() instanceof Node.Output));
    return Map.of(
        "window", window.windows(),
        "key", window.keyNames(),
        "agg", window.aggregates().stream().map(AggregateCall::spec).toList(),
        "lateness", Durations.format(lateness.allowedMillis() + lateness.heldBackMillis()),
        "early", unlessOff(window.firing().early()),
        "per-key", unlessOff(window.firing().perKey()),
        "feeds-stages", feedsStages,
        "offset", alignment.offsetMillis() == 0 ? List.of() : signed(alignment.offsetMillis()),
        "cumulative", alignment.isCumulative(),
        "stored-columns", plan.isScript() ? keyAndArguments(window) : List.of());
  }

  private static List<String> unlessOff(@Nullable Duration duration) {
    return duration == null ? List.of() : List.of(Durations.format(duration.toMillis()));
  }

  /** SQL's aggregates do not name their columns, and its keys have types. */
  private static List<String> keyAndArguments(WindowNode window) {
    List<Integer> columns = new ArrayList<>(window.key());
    window.aggregates().stream()
        .map(AggregateCall::column)
        .filter(column -> column != Schema.ABSENT)
        .forEach(columns::add);
    return columns.stream()
        .map(window.input().schema()::column)
        .map(column -> column.name() + " " + column.dataType())
        .toList();
  }

  @Override
  public Map<String, ?> visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
    return Map.of();
  }

  /** The index counts, because the sink saves the positions of all outputs together, in order. */
  @Override
  public Map<String, ?> visitOutput(Node.Output output) {
    return Map.of(
        "index", output.index(),
        "columns", output.schema().names(),
        "computed", computed(output.expressions(), output.schema()));
  }

  /**
   * Null in the Java API. Conditions and keys are described as the user wrote them, so that a
   * refusal shows them in that form.
   */
  private @Nullable StageSpec specOf(Node node) {
    return plan.job().orElse(null) instanceof Job job ? job.stage(node.id()).orElse(null) : null;
  }

  private static List<String> keyOf(Node node, int port) {
    return node.inputs().get(port).schema().select(node.keyOf(port)).names();
  }

  /** Rows are saved without their columns' names, so a resumed job must have the same layout. */
  private static List<String> storedColumns(Schema schema) {
    return schema.columns().stream().map(column -> column.name() + " " + column.type()).toList();
  }

  /** Reads back what {@link #storedColumns} gave for the rows of a job file. */
  static Schema schemaOf(List<String> storedColumns) {
    List<Column> columns = new ArrayList<>();
    for (String column : storedColumns) {
      int space = column.lastIndexOf(' ');
      columns.add(
          Column.nullable(column.substring(0, space), Type.valueOf(column.substring(space + 1))));
    }
    return new Schema(columns);
  }
}
