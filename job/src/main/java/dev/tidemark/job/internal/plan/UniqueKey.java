package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns that tell a node's results apart, by which a sink can upsert them. */
public final class UniqueKey {
  private UniqueKey() {}

  /** Their positions in the node's schema; empty if no such columns are known. */
  public static List<Integer> of(Node node) {
    List<List<Integer>> candidates = candidates(node);
    return candidates.isEmpty() ? List.of() : candidates.get(0);
  }

  /** The preferred key comes first. The others serve if a projection drops a part of it. */
  private static List<List<Integer>> candidates(Node node) {
    if (node instanceof WindowNode window) {
      return ofWindow(window);
    }
    if (node instanceof KeyedNode.RunningTotals totals) {
      return List.of(IntStream.range(0, totals.key().size()).boxed().toList());
    }
    if (node instanceof KeyedNode.FirstRow first) {
      return List.of(first.key());
    }
    if (node instanceof KeyedNode.TopN top) {
      return ofRanking(top);
    }
    if (node instanceof StatelessNode.Project project) {
      return projected(project.input(), project.expressions());
    }
    if (node instanceof Node.Output output) {
      return projected(output.input(), output.expressions());
    }
    boolean keepsRows =
        node instanceof StatelessNode.Filter
            || node instanceof StatelessNode.Retime
            || node instanceof Node.Reorder
            || node instanceof Node.Dedup;
    return keepsRows ? candidates(node.inputs().get(0)) : List.of();
  }

  private static List<List<Integer>> ofWindow(WindowNode window) {
    List<Integer> key = window.resultKeyColumns();
    List<Integer> byEnd = concat(List.of(WindowNode.END_COLUMN), key);
    List<Integer> byBounds = concat(List.of(WindowNode.START_COLUMN), byEnd);
    return window.alignment().isCumulative()
        ? List.of(byBounds, byEnd)
        : List.of(byBounds, byEnd, concat(List.of(WindowNode.START_COLUMN), key));
  }

  /** Rows that are ranked for each event time apart are only a choice among the input's. */
  private static List<List<Integer>> ofRanking(KeyedNode.TopN top) {
    if (top.emission() == null) {
      return candidates(top.input());
    }
    List<Integer> rank = List.of(top.input().schema().size());
    return List.of(top.limit() == 1 ? top.key() : concat(top.key(), rank));
  }

  private static List<List<Integer>> projected(Node input, List<Expression> expressions) {
    List<Integer> sources =
        expressions.stream()
            .map(each -> each instanceof Expression.ColumnRef ref ? ref.index() : Schema.ABSENT)
            .toList();
    return candidates(input).stream()
        .filter(sources::containsAll)
        .map(key -> key.stream().map(sources::indexOf).toList())
        .toList();
  }

  private static List<Integer> concat(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
