package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The rows of all its inputs. A column that is an event time or a window's bound in each input
 * stays one.
 */
public final class UnionStep extends Step {
  private static final int NONE = -1;

  private final List<List<Slot>> columnsByInput;
  private final List<Slot> columns = new ArrayList<>();
  private @Nullable Slot time;

  private UnionStep(
      SqlParserPos place, List<Step> inputs, List<List<Slot>> columnsByInput, List<String> names) {
    super(inputs.get(0).slots, place, inputs);
    this.columnsByInput = columnsByInput;
    for (Slot first : columnsByInput.get(0)) {
      columns.add(newSlot(names.get(columns.size()), first.type()));
    }
  }

  /**
   * Its event time is the rows' own if each input has that in one column, and otherwise their
   * window's.
   *
   * @param columnsByInput their types are the same for each input
   */
  public static UnionStep of(
      SqlParserPos place, List<Step> inputs, List<List<Slot>> columnsByInput, List<String> names) {
    boolean hasWindows = firstColumn(inputs, columnsByInput, UnionStep::isWindowEnd) != NONE;
    int ownTime =
        firstColumn(
            inputs,
            columnsByInput,
            (input, slot) -> isExactTime(input, slot) && !(hasWindows && slot.bound != null));
    int time =
        ownTime != NONE ? ownTime : firstColumn(inputs, columnsByInput, UnionStep::isWindowEnd);
    List<Step> timed = new ArrayList<>();
    for (Step input : inputs) {
      timed.add(time == NONE ? input : input.timedBy(columnsByInput.get(timed.size()).get(time)));
    }
    UnionStep union = new UnionStep(place, timed, columnsByInput, names);
    if (time != NONE) {
      union.time = union.columns.get(time);
      union.time.time = new Slot.TimeAttribute(union.time, 0, null);
    }
    int end = firstColumn(timed, columnsByInput, UnionStep::isWindowEnd);
    if (end != NONE) {
      union.keepBounds(end);
    }
    return union;
  }

  private void keepBounds(int endColumn) {
    Slot end = columns.get(endColumn);
    for (int column = 0; column < columns.size(); column++) {
      Set<Slot.@Nullable Bound> bounds = new HashSet<>();
      Set<Slot.@Nullable TimeAttribute> times = new HashSet<>();
      for (List<Slot> ofInput : columnsByInput) {
        Slot slot = ofInput.get(column);
        bounds.add(slot.isOfWindowOf(ofInput.get(endColumn)) ? slot.bound : null);
        times.add(
            slot.time == null
                ? null
                : new Slot.TimeAttribute(end, slot.time.offsetMillis(), slot.time.localZone()));
      }
      if (bounds.size() == 1 && !bounds.contains(null)) {
        Slot kept = columns.get(column);
        kept.window = end;
        kept.bound = bounds.iterator().next();
        // Starts do not tell the end if the inputs' windows differ in size.
        kept.time = times.size() == 1 ? times.iterator().next() : null;
      }
    }
  }

  /** The first that passes the test in every input, or {@link #NONE}. */
  private static int firstColumn(
      List<Step> inputs, List<List<Slot>> columnsByInput, BiPredicate<Step, Slot> test) {
    return IntStream.range(0, columnsByInput.get(0).size())
        .filter(
            column ->
                IntStream.range(0, inputs.size())
                    .allMatch(
                        port -> test.test(inputs.get(port), columnsByInput.get(port).get(column))))
        .findFirst()
        .orElse(NONE);
  }

  private static boolean isWindowEnd(Step input, Slot slot) {
    return slot.bound == Slot.Bound.END && input.isTime(slot);
  }

  private static boolean isExactTime(Step input, Slot slot) {
    return input.isTime(slot) && requireNonNull(slot.time).offsetMillis() == 0;
  }

  public List<Slot> columns() {
    return columns;
  }

  @Override
  Rows build(Demand demand, PlanBuilder plan) {
    List<Node> nodes = new ArrayList<>();
    List<List<Expression>> expressions = new ArrayList<>();
    for (Step input : inputs) {
      List<Slot> used =
          positions(demand.slots(), columns).stream()
              .map(columnsByInput.get(nodes.size())::get)
              .toList();
      Rows rows = input.build(demand.only(used), plan);
      nodes.add(rows.node());
      expressions.add(used.stream().map(rows::valueOf).toList());
    }
    Schema schema =
        new Schema(
            demand.slots().stream()
                .map(slot -> Column.nullable(slot.name(), slot.type()))
                .toList());
    return Rows.of(
        plan.add("union", id -> new StatelessNode.Union(id, nodes, schema, expressions)),
        demand.slots());
  }

  @Override
  @Nullable Object eventTime() {
    return time;
  }

  @Override
  boolean passesChangesOn() {
    return true;
  }
}
