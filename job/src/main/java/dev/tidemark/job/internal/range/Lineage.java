package dev.tidemark.job.internal.range;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowGrid;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Follows a stream's columns and event times back to where they were made. */
final class Lineage {
  /**
   * A column of the node that made it.
   *
   * @param joinReachMillis how far the joins on the way may have moved the row's event time
   */
  record Origin(Node node, int column, long joinReachMillis) {
    /** Empty unless the node computes its columns. */
    Optional<Expression> expression() {
      return node instanceof StatelessNode.Project project
          ? Optional.of(project.expressions().get(column))
          : Optional.empty();
    }
  }

  private Lineage() {}

  static Origin originOf(Node node, int column) {
    List<Expression> expressions =
        node instanceof StatelessNode.Project project
            ? project.expressions()
            : node instanceof Node.Output output ? output.expressions() : null;
    if (expressions != null) {
      return expressions.get(column) instanceof Expression.ColumnRef read
          ? originOf(node.inputs().get(0), read.index())
          : new Origin(node, column, 0);
    }
    if (node instanceof Node.Unnest unnest && column == unnest.input().schema().size()) {
      return originOf(unnest.input(), unnest.arrayColumn());
    }
    if (node instanceof KeyedNode.IntervalJoin join) {
      int leftSize = join.pairing().left().schema().size();
      Origin side =
          column < leftSize
              ? originOf(join.pairing().left(), column)
              : originOf(join.pairing().right(), column - leftSize);
      return new Origin(side.node(), side.column(), side.joinReachMillis() + reachOf(join));
    }
    return keepsColumns(node) && column < node.inputs().get(0).schema().size()
        ? originOf(node.inputs().get(0), column)
        : new Origin(node, column, 0);
  }

  /** Whether its rows begin with the columns of its first input. */
  private static boolean keepsColumns(Node node) {
    return node instanceof StatelessNode.Filter
        || node instanceof StatelessNode.Retime
        || node instanceof Node.Unnest
        || node instanceof Node.Dedup
        || node instanceof Node.Reorder
        || (node instanceof KeyedNode && !(node instanceof KeyedNode.RunningTotals));
  }

  /** The most by which the times of a pair's two rows differ. */
  static long reachOf(KeyedNode.IntervalJoin join) {
    return Math.max(Math.abs(join.lowerMillis()), Math.abs(join.upperMillis()));
  }

  /**
   * The most by which it moves a row's event time on one clock; empty if that is not known. It is
   * known where the new time is that of one side of a join, or the end of the row's window.
   */
  static OptionalLong shiftOf(StatelessNode.Retime retime) {
    if (retime.keepsEventTimes() || retime.clockChange() instanceof ClockChange.ToInstant) {
      return OptionalLong.of(0);
    }
    Origin origin = originOf(retime.input(), retime.column());
    boolean isRowTime =
        origin.expression().orElse(null) instanceof Expression.EventTime
            && retime.offsetMillis() == 0;
    return isRowTime && !hasRetimeBetween(retime.input(), origin.node())
        ? OptionalLong.of(origin.joinReachMillis())
        : OptionalLong.empty();
  }

  private static boolean hasRetimeBetween(Node node, Node origin) {
    return !node.id().equals(origin.id())
        && (node instanceof StatelessNode.Retime
            || node.inputs().stream().anyMatch(input -> hasRetimeBetween(input, origin)));
  }

  /** The windows to whose last millisecond it moves rows, as SQL does to rank or join by window. */
  static Optional<WindowGrid> gridOf(StatelessNode.Retime retime) {
    Expression made = originOf(retime.input(), retime.column()).expression().orElse(null);
    return retime.clockChange().equals(ClockChange.NONE)
            && made instanceof Expression.Call call
            && call.function() instanceof WindowBoundFunction function
        ? function.grid()
        : Optional.empty();
  }

  /** The fixed windows at whose last millisecond all rows of the stream are, if there are such. */
  static Optional<WindowGrid> gridBehind(Node stream) {
    if (stream instanceof WindowNode window) {
      return window.newGrid();
    }
    if (stream instanceof StatelessNode.Retime retime) {
      return gridOf(retime);
    }
    boolean keepsTimes =
        !stream.inputs().isEmpty()
            && !(stream instanceof StatelessNode.Union)
            && !(stream instanceof Node.KeyedProcess);
    return keepsTimes ? gridBehind(stream.inputs().get(0)) : Optional.empty();
  }

  /** Whether the stream's rows come from windows. */
  static boolean followsWindows(Node stream) {
    return stream instanceof WindowNode
        || (stream instanceof StatelessNode.Retime retime && gridOf(retime).isPresent())
        || stream.inputs().stream().anyMatch(Lineage::followsWindows);
  }

  static boolean isSession(Node node) {
    return node instanceof WindowNode window && window.windows() instanceof Windows.Session;
  }
}
