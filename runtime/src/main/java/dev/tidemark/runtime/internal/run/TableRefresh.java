package dev.tidemark.runtime.internal.run;

import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.TimeBase;

/** Says which finite tables of a plan can be refreshed while its live inputs run. */
final class TableRefresh {
  private TableRefresh() {}

  static boolean isLive(Node stream) {
    return stream instanceof Node.Input input
        ? input.spec().timeBase() == TimeBase.WALL_CLOCK
        : stream.inputs().stream().anyMatch(TableRefresh::isLive);
  }

  /**
   * Whether a change to the table's rows would reach only joins with live streams, and as the same
   * row each time, so that it can be taken back.
   */
  static boolean isPossible(Plan plan, Node table) {
    return plan.readersOf(table).stream()
        .allMatch(
            reader -> {
              if (reader.node() instanceof KeyedNode.TableJoin join) {
                return reader.port() == 1 && isLive(join.pairing().left());
              }
              return reader.node() instanceof StatelessNode step
                  && step.expressions().stream().allMatch(TableRefresh::isRepeatable)
                  && isPossible(plan, step);
            });
  }

  private static boolean isRepeatable(Expression value) {
    return (!(value instanceof Expression.Call call) || call.function().isRepeatable())
        && value.arguments().stream().allMatch(TableRefresh::isRepeatable);
  }
}
