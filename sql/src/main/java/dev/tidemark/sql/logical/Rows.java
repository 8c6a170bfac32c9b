package dev.tidemark.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of a step in the plan: a node, and how each slot is computed from that node's columns.
 * Computing is put off until something needs a column, so a run of views costs one projection, and
 * a row that a filter removes is spared it.
 */
record Rows(Node node, Map<Slot, Expression> values) {
  /** A larger expression gets a column, so that views upon views do not nest it ever deeper. */
  private static final int MOST_INLINED_PARTS = 50;

  /** The node's columns are those slots. */
  static Rows of(Node node, List<Slot> columns) {
    Map<Slot, Expression> values = new HashMap<>();
    Schema schema = node.schema();
    for (int column = 0; column < columns.size(); column++) {
      values.put(columns.get(column), Expression.column(schema, column));
    }
    return new Rows(node, values);
  }

  Rows with(Slot slot, Expression value) {
    Map<Slot, Expression> more = new HashMap<>(values);
    more.put(slot, value);
    return new Rows(node, more);
  }

  Expression valueOf(Slot slot) {
    return requireNonNull(values.get(slot));
  }

  /** The expression over the node's columns. */
  Expression resolve(Expression overSlots, Slots slots) {
    return overSlots.replace(
        part -> {
          Slot slot = slots.of(part);
          return slot == null ? null : valueOf(slot);
        });
  }

  /**
   * Those of the slots that would be computed more than once if they stayed expressions.
   *
   * @param read by the next expressions, with repeats
   * @param later read after those
   */
  List<Slot> worthColumns(List<Slot> read, List<Slot> later) {
    return read.stream()
        .distinct()
        .filter(slot -> valueOf(slot) instanceof Expression.Call)
        .filter(
            slot ->
                later.contains(slot)
                    || Collections.frequency(read, slot) > 1
                    || partsOf(valueOf(slot)) > MOST_INLINED_PARTS)
        .toList();
  }

  private static int partsOf(Expression expression) {
    return 1 + expression.arguments().stream().mapToInt(Rows::partsOf).sum();
  }

  /** With those slots computed as further columns. All others are still put off. */
  Rows withColumns(List<Slot> computed, PlanBuilder plan) {
    if (computed.isEmpty()) {
      return this;
    }
    Schema schema = node.schema().plus(columnsFor(computed));
    List<Expression> expressions = new ArrayList<>();
    for (int column = 0; column < node.schema().size(); column++) {
      expressions.add(Expression.column(schema, column));
    }
    Map<Slot, Expression> after = new HashMap<>(values);
    for (Slot slot : computed) {
      after.put(slot, Expression.column(schema, expressions.size()));
      expressions.add(valueOf(slot));
    }
    return new Rows(
        plan.add("compute", id -> new StatelessNode.Project(id, node, schema, expressions)), after);
  }

  /**
   * @param conditions over the node's columns
   */
  Rows filter(List<Expression> conditions, PlanBuilder plan) {
    return conditions.isEmpty()
        ? this
        : new Rows(
            plan.add("filter", id -> new StatelessNode.Filter(id, node, List.copyOf(conditions))),
            values);
  }

  private static List<Column> columnsFor(List<Slot> slots) {
    return slots.stream().map(slot -> Column.nullable(slot.name(), slot.type())).toList();
  }

  /** A node with just those columns, in that order. */
  Node project(List<Slot> columns, PlanBuilder plan) {
    List<Expression> expressions = columns.stream().map(this::valueOf).toList();
    Schema schema = new Schema(columnsFor(columns));
    boolean isSame = node.schema().names().equals(schema.names());
    for (int column = 0; isSame && column < columns.size(); column++) {
      isSame =
          expressions.get(column) instanceof Expression.ColumnRef read && read.index() == column;
    }
    return isSame
        ? node
        : plan.add("compute", id -> new StatelessNode.Project(id, node, schema, expressions));
  }
}
