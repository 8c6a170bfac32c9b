package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.sql.aggregate.AggregateBinder;
import dev.tidemark.sql.aggregate.BoundAggregate;
import dev.tidemark.sql.expr.ExpressionBinder;
import dev.tidemark.sql.syntax.SqlMistake;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row the bounds of its window, and repeats it if it has several. Where only an
 * aggregation uses the bounds, that takes over, and adds each row to one slice of time.
 */
public final class WindowStep extends Step {
  /** Each row of a sliding window that is not aggregated at once is repeated at most this often. */
  private static final long MAX_WINDOWS_PER_ROW = 100_000;

  final WindowShape shape;

  /** The keys whose rows form sessions. */
  private final List<Slot> partition;

  private final List<Slot> bounds;
  private boolean isTakenOver;

  /**
   * @param time must pass {@link Step#isTime}
   */
  public WindowStep(
      SqlParserPos place, Step input, Slot time, WindowShape shape, List<Slot> partition) {
    super(place, onClockOf(shape, input.timedBy(time), time));
    this.shape = shape;
    this.partition = partition;
    bounds = shape.newBounds(this);
  }

  private static Step onClockOf(WindowShape shape, Step timed, Slot time) {
    ZoneId zone = shape.localZone();
    return zone == null ? timed : new RetimeStep(timed, time, new ClockChange.ToLocal(zone));
  }

  /** The start, the end and the time. */
  public List<Slot> bounds() {
    return bounds;
  }

  /**
   * Leaves the windows to an aggregation, if that is possible.
   *
   * @param aggregated its input
   * @param keys its keys apart from the bounds
   */
  boolean handOver(Step aggregated, List<Slot> keys, List<Slot> arguments) {
    if (shape.isSession() && !Set.copyOf(partition).equals(Set.copyOf(keys))) {
      return false;
    }
    List<Slot> read = new ArrayList<>(concat(keys, arguments));
    for (Step step = aggregated; !equals(step); step = step.input()) {
      if (step instanceof FilterStep filter) {
        read.addAll(slots.in(filter.conditions));
      } else if (step instanceof UnnestStep unnest) {
        read.add(unnest.array);
      } else if (!(step instanceof ComputeStep)) {
        return false;
      }
    }
    isTakenOver = !dependOnBounds(read);
    return isTakenOver;
  }

  private boolean dependOnBounds(List<Slot> read) {
    Set<Slot> seen = new HashSet<>(read);
    for (Deque<Slot> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      Expression definition = open.pop().definition;
      if (definition != null) {
        slots.in(definition).stream().filter(seen::add).forEach(open::push);
      }
    }
    return bounds.stream().anyMatch(seen::contains);
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    Demand before = demand.from(input());
    if (shape.isSession() && !isTakenOver) {
      return rowsOfSessions(before, plan);
    }
    Rows rows = input().build(before, plan);
    if (isTakenOver) {
      return rows;
    }
    checkRepeats();
    Slot end = bounds.get(1);
    Expression time = new Expression.EventTime(DataType.TIMESTAMP);
    if (shape.isTumbling()) {
      rows = rows.with(end, shape.call(WindowFunction.Kind.WINDOW_END, time));
    } else {
      rows =
          repeated(rows, before.slots(), shape.call(WindowFunction.Kind.WINDOW_ENDS, time), plan);
    }
    return rows.with(bounds.get(0), shape.call(WindowFunction.Kind.WINDOW_START, rows.valueOf(end)))
        .with(bounds.get(2), shape.call(WindowFunction.Kind.WINDOW_TIME, rows.valueOf(end)));
  }

  /** A session's bounds are known only when it ends, so its rows are gathered until then. */
  private Rows rowsOfSessions(Demand kept, PlanBuilder plan) {
    Demand before = kept.plus(partition);
    Rows rows = input().build(before, plan);
    BoundAggregate.Part gathering =
        AggregateBinder.arrayOfRows(kept.slots().stream().map(rows::valueOf).toList());
    Expression element = requireNonNull(gathering.argument());
    Slot packed = newSlot("row", element.dataType());
    List<Slot> key = partition.stream().distinct().toList();
    List<Slot> columns = concat(key, List.of(packed));
    Node input = rows.with(packed, element).project(columns, plan);
    List<AggregateCall> calls = List.of(new AggregateCall(gathering.spec(), key.size()));
    Node sessions =
        plan.addStateful(
            place,
            id ->
                shape.aggregation(
                    id, input, positions(key, columns), calls, plan.firingOf(this, kept)));

    Slot array = newSlot("rows", gathering.spec().resultColumn().dataType());
    List<Slot> ofSession = concat(bounds, List.of(array));
    Rows ended =
        new Rows(
            sessions,
            Map.of(
                array,
                Expression.column(sessions.schema(), WindowNode.FIRST_KEY_COLUMN + key.size())));
    for (int i = 0; i < bounds.size(); i++) {
      ended = ended.with(bounds.get(i), shape.boundsIn(sessions).get(i));
    }
    Node arrays = ended.project(ofSession, plan);
    Node elements =
        plan.addStateful(place, id -> new Node.Unnest(id, arrays, bounds.size(), false));

    Expression row = Expression.column(elements.schema(), ofSession.size());
    Rows result = Rows.of(elements, bounds);
    for (int i = 0; i < kept.slots().size(); i++) {
      result = result.with(kept.slots().get(i), ExpressionBinder.member(row, i));
    }
    return result;
  }

  @Override
  @Nullable Object eventTime() {
    return shape.isSession() ? bounds.get(1) : super.eventTime();
  }

  @Override
  TimeUse timeUse(Slot slot) {
    return shape.isSession() && !bounds.contains(slot) ? TimeUse.IMPOSSIBLE : super.timeUse(slot);
  }

  private void checkRepeats() {
    if (shape.windows() instanceof Windows.Fixed fixed
        && fixed.size().dividedBy(fixed.slide()) > MAX_WINDOWS_PER_ROW) {
      throw new SqlMistake(
          place,
          "each row would be repeated for more than the limit of "
              + Texts.count(MAX_WINDOWS_PER_ROW, "window")
              + "; aggregate it with GROUP BY window_start, window_end, or take longer steps");
    }
  }

  private Rows repeated(Rows rows, List<Slot> kept, Expression allEnds, PlanBuilder plan) {
    Slot ends = newSlot("window_end", allEnds.dataType());
    List<Slot> columns = concat(kept, List.of(ends));
    Node input = rows.with(ends, allEnds).project(columns, plan);
    return Rows.of(
        plan.addStateful(place, id -> new Node.Unnest(id, input, kept.size(), false)),
        concat(columns, List.of(bounds.get(1))));
  }
}
