package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which windows may go by their keys' own watermarks. Such a window can find a row late that is
 * ahead of the stream's watermark. The ledger books that for a row that comes straight from an
 * input, but has no place for one that a stage made or held, so those must come in order.
 */
public final class PerKeyLimits {
  private PerKeyLimits() {}

  /** Why a window over that stream, with those columns as its key, may not. Empty if it may. */
  public static Optional<String> refusal(Node stream, List<Integer> key) {
    if (key.isEmpty()) {
      return Optional.of(
          Setting.PER_KEY + " gives each key a watermark of its own, so it needs " + Setting.KEY);
    }
    return isBookedOnArrival(stream) || isInOrder(stream, key)
        ? Optional.empty()
        : Optional.of(
            Setting.PER_KEY
                + " could lose rows of "
                + Texts.quote(stream.name())
                + ", which an earlier stage emits out of order for this key; remove it from this"
                + " window, or put a reorder stage before the window");
  }

  private static boolean isBookedOnArrival(Node stream) {
    boolean passesRowsOnAtOnce =
        stream instanceof Node.Input
            || stream instanceof StatelessNode
            || stream instanceof Node.Unnest
            || stream instanceof Node.Dedup
            || (stream instanceof KeyedNode.FirstRow first && !first.byEventTime());
    return passesRowsOnAtOnce && stream.inputs().stream().allMatch(PerKeyLimits::isBookedOnArrival);
  }

  /** Whether rows that agree in those columns come in order of event time. */
  private static boolean isInOrder(Node stream, List<Integer> columns) {
    if (stream instanceof WindowNode window) {
      return !window.hasKeyWatermarks() || columns.containsAll(window.resultKeyColumns());
    }
    if (stream instanceof StatelessNode.Project project) {
      return isInOrder(project.input(), sourcesOf(columns, project));
    }
    if (stream instanceof StatelessNode.Filter
        || stream instanceof StatelessNode.Retime
        || stream instanceof Node.Dedup) {
      return isInOrder(stream.inputs().get(0), columns);
    }
    return stream instanceof Node.Reorder;
  }

  /** The input's columns that the projection passes on, unchanged, as one of those. */
  private static List<Integer> sourcesOf(List<Integer> columns, StatelessNode.Project project) {
    List<Integer> sources = new ArrayList<>();
    for (int column : columns) {
      if (project.expressions().get(column) instanceof Expression.ColumnRef source) {
        sources.add(source.index());
      }
    }
    return sources;
  }
}
