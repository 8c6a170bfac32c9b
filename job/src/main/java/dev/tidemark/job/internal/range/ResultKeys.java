package dev.tidemark.job.internal.range;

import dev.tidemark.job.internal.plan.Node;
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
    int start = columnFromSession(output, WindowNode.START_COLUMN);
    int end = columnFromSession(output, WindowNode.END_COLUMN);
    return start < 0 || end < 0 ? Optional.empty() : Optional.of(new SessionBounds(start, end));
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
   * Whether a result that is upserted by those columns replaces the earlier one for its window, and
   * none for another window.
   */
  public static boolean replacesOwnWindow(Node.Output output, List<Integer> key) {
    if (UniqueKey.of(output).isEmpty()) {
      return false;
    }
    return key.stream()
        .map(column -> Lineage.originOf(output, column))
        .anyMatch(
            origin ->
                origin.node() instanceof WindowNode
                    && origin.column() < WindowNode.FIRST_KEY_COLUMN
                    && (!Lineage.isSession(origin.node()) || sessionBoundsIn(output).isPresent()));
  }
}
