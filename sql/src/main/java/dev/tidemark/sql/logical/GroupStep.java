package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY, in one of three ways:
 *
 * <ul>
 *   <li>by the windows of a {@link WindowStep}, which it takes over;
 *   <li>by the bounds that rows already carry, such as a window's results. Those rows are at their
 *       window's last millisecond, so a window of that one millisecond groups them;
 *   <li>without a window, as running totals.
 * </ul>
 */
public final class GroupStep extends Step {
  private final List<Slot> keys;
  private final List<Slot> results = new ArrayList<>();
  private final Aggregations aggregations;

  /** The key that says when a group is complete; null for running totals. */
  private final @Nullable Slot window;

  /** The input with that key as its event time. */
  private final Step byWindow;

  /**
   * @param keys slots of the input, without repeats
   */
  public GroupStep(SqlParserPos place, ComputeStep input, List<Slot> keys) {
    super(place, input);
    this.keys = keys;
    aggregations = new Aggregations(this, input);
    window = windowAmong(keys, input);
    byWindow = window == null ? input : input.timedBy(window);
    for (Slot key : keys) {
      Slot result = newSlot(key.name(), key.type());
      if (window != null && key.isOfWindowOf(window)) {
        result.takeRolesOf(key);
      }
      results.add(result);
    }
  }

  /**
   * As in Flink, rows that have only been given their windows are grouped by window if both bounds
   * are keys, and are otherwise running totals, for which none is late. A window's results cannot
   * be late, so for them one bound that tells the end will do.
   */
  public static @Nullable Slot windowAmong(List<Slot> keys, Step input) {
    return keys.stream()
        .filter(key -> key.bound != null && input.isTime(key))
        .filter(
            key ->
                !(key.owner instanceof WindowStep assigned)
                    || keys.containsAll(assigned.bounds().subList(0, 2)))
        .min(Comparator.comparing(key -> key.bound != Slot.Bound.END))
        .orElse(null);
  }

  /** For each key, its slot in the results. */
  public List<Slot> keyResults() {
    return results;
  }

  public Aggregations aggregations() {
    return aggregations;
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    if (window == null) {
      return buildTotals(demand, plan);
    }
    List<Slot> others = keys.stream().filter(key -> !key.isOfWindowOf(window)).toList();
    if (window.owner instanceof WindowStep assigned
        && assigned.handOver(input(), others, aggregations.allArguments())) {
      return buildWindows(assigned, others, demand, plan);
    }
    WindowShape lastMillisecond =
        new WindowShape(Windows.tumbling(Duration.ofMillis(1)), WindowAlignment.EPOCH, null);
    return aggregate(byWindow, keys, lastMillisecond, demand, plan);
  }

  private Rows buildTotals(Demand demand, PlanBuilder plan) {
    Demand before = demand.only(concat(keys, aggregations.argumentsFor(demand.slots())));
    Node input = input().build(before, plan).project(before.slots(), plan);
    List<AggregateCall> calls = aggregations.bind(demand.slots(), before.slots());
    Node totals =
        plan.addStateful(
            place,
            id ->
                new KeyedNode.RunningTotals(
                    id,
                    input,
                    positions(keys, before.slots()),
                    calls,
                    emission(demand, plan),
                    plan.firingOf(this, demand).early() != null));
    return Rows.of(totals, concat(results, aggregations.resultsAmong(demand.slots())));
  }

  private Rows buildWindows(
      WindowStep assigned, List<Slot> others, Demand demand, PlanBuilder plan) {
    Rows rows = aggregate(input(), others, assigned.shape, demand, plan);
    List<Expression> bounds = assigned.shape.boundsIn(rows.node());
    for (int i = 0; i < bounds.size(); i++) {
      int key = keys.indexOf(assigned.bounds().get(i));
      rows = key < 0 ? rows : rows.with(results.get(key), bounds.get(i));
    }
    return rows;
  }

  private Rows aggregate(
      Step from, List<Slot> by, WindowShape shape, Demand demand, PlanBuilder plan) {
    Demand before = demand.only(concat(by, aggregations.argumentsFor(demand.slots())));
    Node input = from.build(before, plan).project(before.slots(), plan);
    List<AggregateCall> calls = aggregations.bind(demand.slots(), before.slots());
    Node node =
        plan.addStateful(
            place,
            id ->
                shape.aggregation(
                    id, input, positions(by, before.slots()), calls, plan.firingOf(this, demand)));
    List<Slot> columns =
        concat(
            positions(by, keys).stream().map(results::get).toList(),
            aggregations.resultsAmong(demand.slots()));
    Map<Slot, Expression> values = new HashMap<>();
    Schema schema = node.schema();
    for (int i = 0; i < columns.size(); i++) {
      values.put(columns.get(i), Expression.column(schema, WindowNode.FIRST_KEY_COLUMN + i));
    }
    return new Rows(node, values);
  }

  @Override
  public boolean isKeepable() {
    return window == null || super.isKeepable();
  }

  @Override
  @Nullable Object eventTime() {
    return window == null ? null : requireNonNull(window.time).origin();
  }

  /** The results are on the clock of the rows that were grouped. */
  @Override
  TimeUse timeUse(Slot slot) {
    return slot.time == null
        ? TimeUse.IMPOSSIBLE
        : byWindow.timeUse(keys.get(results.indexOf(slot)));
  }
}
