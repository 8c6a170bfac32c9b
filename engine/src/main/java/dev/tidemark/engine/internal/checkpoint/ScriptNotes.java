package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.engine.internal.state.SavedAggregate;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The notes by which a stage of a script is recognized after the script has been edited. The stages
 * of other jobs need none, since their settings name columns as the user does.
 */
public final class ScriptNotes {
  /** Every stage of a script has this note. */
  public static final String KEY = "key";

  public static final String AGGREGATES = "agg";
  public static final String AGGREGATE_FORMS = "agg-forms";

  /** How the hidden steps before the stage change the event time. */
  public static final String EVENT_TIME = "event-time";

  /** The columns of the rows that a join with a table keeps of the table. */
  public static final String TABLE_COLUMNS = "table-columns";

  /** Only for a window that retracts each early row before the next: what those go through. */
  public static final String EARLY_RETRACTIONS = "early-retractions";

  /** Those of the rows that an interval join holds, as {@link JoinColumns} describes them. */
  public static final String JOIN_COLUMNS = "join-columns";

  private final ValueOrigins origins = new ValueOrigins();

  Map<String, ?> of(Node stage) {
    List<String> key = new ArrayList<>();
    List<String> times = new ArrayList<>();
    for (int port = 0; port < stage.inputs().size(); port++) {
      Node input = stage.inputs().get(port);
      key.add(
          stage.keyOf(port).stream()
              .map(column -> origins.ofKey(input, column))
              .collect(Collectors.joining(", ", "(", ")")));
      times.add(eventTimeOf(input));
    }
    Node input = stage.inputs().get(0);
    List<AggregateCall> calls = aggregatesOf(stage);
    return Map.of(
        KEY,
        key,
        EVENT_TIME,
        times,
        JOIN_COLUMNS,
        stage instanceof KeyedNode.IntervalJoin join ? JoinColumns.of(join) : List.of(),
        AGGREGATES,
        calls.stream().map(call -> origins.ofAggregate(call, input)).toList(),
        AGGREGATE_FORMS,
        calls.stream().map(call -> SavedAggregate.formOf(call, input.schema())).toList());
  }

  Map<String, ?> ofEarlyRetractions(WindowNode window, Plan plan) {
    Set<String> way = new TreeSet<>(Set.of("output"));
    for (Node step : plan.steps()) {
      if (step instanceof StatelessNode.Filter filter
          && filter.upstream().anyMatch(node -> node.id().equals(window.id()))) {
        filter.expressions().forEach(each -> way.add(origins.spell(each, filter.input())));
      }
    }
    return Map.of(EARLY_RETRACTIONS, List.copyOf(way));
  }

  /** For a job of any kind. */
  static Map<String, ?> ofTableJoin(KeyedNode.TableJoin join) {
    return Map.of(
        TABLE_COLUMNS,
        join.pairing().right().schema().columns().stream()
            .map(column -> column.name() + " " + column.dataType())
            .toList());
  }

  private static List<AggregateCall> aggregatesOf(Node stage) {
    if (stage instanceof KeyedNode.Over over) {
      return over.aggregates();
    }
    if (stage instanceof KeyedNode.RunningTotals totals) {
      return totals.aggregates();
    }
    return stage instanceof WindowNode window ? window.aggregates() : List.of();
  }

  private static String eventTimeOf(Node step) {
    if (!step.kind().isEmpty()) {
      return "";
    }
    String before = eventTimeOf(step.inputs().get(0));
    return step instanceof StatelessNode.Retime retime
        ? before + ", by " + PlanDescriber.described(retime)
        : before;
  }
}
