package dev.tidemark.engine.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Spells a script's columns as expressions over its inputs' columns. Such a text stays the same
 * when the script gains a filter, an alias or another column, which the names of columns do not.
 */
final class ValueOrigins {
  /** Views upon views can double an expression at each step. */
  private static final int LONGEST = 200;

  private static final int SHOWN_OF_LONG = 40;

  private record Place(String node, int column) {}

  private final Map<Place, String> known = new HashMap<>();

  /** Such as {@code SUM(INT) of "amount"}. */
  String ofAggregate(AggregateCall call, Node input) {
    return call.spec() + (call.column() == Schema.ABSENT ? "" : " of " + of(input, call.column()));
  }

  /** The same for a key's column, whose bytes also depend on its type. */
  String ofKey(Node input, int column) {
    return of(input, column) + " " + input.schema().column(column).dataType();
  }

  private String of(Node node, int column) {
    Place place = new Place(node.id(), column);
    String origin = known.get(place);
    if (origin == null) {
      origin = shortened(trace(node, column));
      known.put(place, origin);
    }
    return origin;
  }

  private static String shortened(String text) {
    return text.length() <= LONGEST
        ? text
        : text.substring(0, SHOWN_OF_LONG) + "... " + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }

  private String trace(Node node, int column) {
    if (node instanceof StatelessNode.Project project) {
      return spell(project.expressions().get(column), project.input());
    }
    if (node instanceof StatelessNode.Union union) {
      return IntStream.range(0, union.inputs().size())
          .mapToObj(
              port -> spell(union.columnsByPort().get(port).get(column), union.inputs().get(port)))
          .distinct()
          .collect(Collectors.joining(" | "));
    }
    if (node instanceof WindowNode window && column >= WindowNode.FIRST_KEY_COLUMN) {
      return ofGroup(window, window.aggregates(), column - WindowNode.FIRST_KEY_COLUMN);
    }
    if (node instanceof KeyedNode.RunningTotals totals) {
      return ofGroup(totals, totals.aggregates(), column);
    }
    if (node instanceof KeyedNode.OfPairs join) {
      int leftColumns = join.pairing().left().schema().size();
      return column < leftColumns
          ? "left " + of(join.pairing().left(), column)
          : "right " + of(join.pairing().right(), column - leftColumns);
    }
    if (node.inputs().size() == 1 && !(node instanceof WindowNode)) {
      return ofPassedOrAdded(node, node.inputs().get(0), column);
    }
    return Expression.column(node.schema(), column).toString();
  }

  private String ofGroup(Node group, List<AggregateCall> calls, int column) {
    Node input = group.inputs().get(0);
    List<Integer> key = group.keyOf(0);
    return column < key.size()
        ? of(input, key.get(column))
        : ofAggregate(calls.get(column - key.size()), input);
  }

  private String ofPassedOrAdded(Node node, Node input, int column) {
    int added = column - input.schema().size();
    if (added < 0) {
      return of(input, column);
    }
    if (node instanceof KeyedNode.Over over && added < over.aggregates().size()) {
      return "over " + ofAggregate(over.aggregates().get(added), input);
    }
    return node instanceof Node.Unnest unnest
        ? "element of " + of(input, unnest.arrayColumn())
        : node.kind() + " " + added + " " + node.schema().column(column).name();
  }

  String spell(Expression expression, Node input) {
    if (expression instanceof Expression.ColumnRef read) {
      return of(input, read.index());
    }
    return expression instanceof Expression.Call call
        ? call.function()
            .describe(call.arguments().stream().map(argument -> spell(argument, input)).toList())
        : expression.toString();
  }
}
