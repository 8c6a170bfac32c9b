package dev.tidemark.job.internal.range;

import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.UniqueKey;
import dev.tidemark.job.internal.plan.WindowNode;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** Tells how recomputed results can replace those that a table already has. */
public final class ResultKeys {
  /** The positions of a session's start and end among an output's columns. */
  public record SessionBounds(int start, int end) implements Serializable {}

  private ResultKeys() {}

  /** Empty unless the output has both bounds of sessions. */
  public static Optional<SessionBounds> sessionBoundsIn(Node.Output output) {
    Node.Output unchecked = withoutChecks(output);
    int start = columnFromSession(unchecked, WindowNode.START_COLUMN);
    int end = columnFromSession(unchecked, WindowNode.END_COLUMN);
    return start < 0 || end < 0 ? Optional.empty() : Optional.of(new SessionBounds(start, end));
  }

  /** A key's columns are checked for nulls, which would hide where their values come from. */
  private static Node.Output withoutChecks(Node.Output output) {
    if (!(output.input() instanceof StatelessNode.Project select)) {
      return output;
    }
    List<Expression> values = select.expressions().stream().map(ResultKeys::withoutCheck).toList();
    Node input = new StatelessNode.Project(select.id(), select.input(), select.schema(), values);
    return new Node.Output(
        output.id(), input, output.index(), output.schema(), output.expressions());
  }

  private static Expression withoutCheck(Expression value) {
    return value instanceof Expression.Call call && call.function().isCheckOnly()
        ? call.arguments().get(0)
        : value;
  }

  private static int columnFromSession(Node.Output output, int bound) {
    for (int column = 0; column < output.schema().size(); column++) {
      Lineage.Origin origin = Lineage.originOf(output, column);
      if (Lineage.isSession(origin.node()) && origin.column() == bound) {
        return column;
      }
    }
    return -1;
  }

  /**
   * Whether further input rows may take one of the output's results away. No recomputed result then
   * replaces it, as a longer session replaces a shorter one.
   */
  public static boolean mayLoseResults(Node.Output output) {
    Node last = beforeProjections(output);
    return mayLoseRows(Lineage.isSession(last) ? last.inputs().get(0) : last);
  }

  /** Whether the results are sessions, of which a bound is left out or converted. */
  public static boolean hidesSessionBounds(Node.Output output) {
    return Lineage.isSession(beforeProjections(output)) && sessionBoundsIn(output).isEmpty();
  }

  private static Node beforeProjections(Node.Output output) {
    Node last = output.input();
    while (last instanceof StatelessNode.Project || last instanceof StatelessNode.Retime) {
      last = last.inputs().get(0);
    }
    return last;
  }

  private static boolean mayLoseRows(Node stream) {
    return Lineage.isSession(stream)
        || stream instanceof KeyedNode.TopN
        || (stream instanceof KeyedNode.OfPairs join
            && join.pairing().type() == KeyedNode.JoinType.ANTI)
        || (stream instanceof StatelessNode.Filter filter && mayChangeValues(filter.input()))
        || stream.inputs().stream().anyMatch(ResultKeys::mayLoseRows);
  }

  /** An outer join's row without a partner changes when the partner comes. */
  private static boolean mayChangeValues(Node stream) {
    return stream instanceof WindowNode
        || stream instanceof KeyedNode.Over
        || (stream instanceof Node.Join join && join.rule().keepsUnmatchedLeft())
        || (stream instanceof KeyedNode.IntervalJoin join
            && join.pairing().type() != KeyedNode.JoinType.INNER)
        || stream.inputs().stream().anyMatch(ResultKeys::mayChangeValues);
  }

  /**
   * Whether a result that is upserted by those columns replaces the earlier one for its window, and
   * none for another window.
   */
  public static boolean replacesOwnWindow(Node.Output output, List<Integer> key) {
    Node.Output unchecked = withoutChecks(output);
    if (UniqueKey.of(unchecked).isEmpty()) {
      return false;
    }
    return key.stream()
        .map(column -> Lineage.originOf(unchecked, column))
        .anyMatch(
            origin ->
                origin.node() instanceof WindowNode
                    && origin.column() < WindowNode.FIRST_KEY_COLUMN
                    && (!Lineage.isSession(origin.node()) || sessionBoundsIn(output).isPresent()));
  }
}
