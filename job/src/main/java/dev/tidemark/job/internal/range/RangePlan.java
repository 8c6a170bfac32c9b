package dev.tidemark.job.internal.range;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.job.internal.setting.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which rows each stage of a plan needs, so that the outputs get just the windows of one range.
 *
 * <p>In such a run the inputs have no watermark, so no row is late, and every window fires when the
 * inputs end. Both runners filter out each row that its reader does not need, which is what bounds
 * the state. The needs are worked out from the outputs back to the inputs.
 */
public final class RangePlan {
  private record Edge(String reader, int port) {}

  private static final RangePlan UNLIMITED = new RangePlan();

  private final Map<String, NeededRows> byStream = new HashMap<>();
  private final Map<Edge, NeededRows> byEdge = new HashMap<>();

  private RangePlan() {}

  /**
   * For a plan without a range, every stage needs all rows.
   *
   * @throws UsageException if some result of the plan cannot be told to lie in a range
   */
  public static RangePlan of(Plan plan) {
    WindowRange range = rangeOf(plan).orElse(null);
    return range == null ? UNLIMITED : of(plan, range);
  }

  /** As if the plan had that range. */
  static RangePlan of(Plan plan, WindowRange range) {
    RangePlan needs = new RangePlan();
    List<Node> nodes = plan.nodes();
    for (int i = nodes.size() - 1; i >= 0; i--) {
      needs.add(plan, nodes.get(i), range);
    }
    return needs;
  }

  /** All of a job's inputs that have an event time have the same. */
  public static Optional<WindowRange> rangeOf(Plan plan) {
    for (Node.Input input : plan.inputs()) {
      if (input.spec().watermarks().between() != null) {
        return Optional.of(input.spec().watermarks().between());
      }
    }
    return Optional.empty();
  }

  private void add(Plan plan, Node node, WindowRange range) {
    NeededRows own = plan.readersOf(node).isEmpty() ? NeededRows.ALL : ofReaders(plan, node);
    byStream.put(node.id(), own);
    InputNeeds stage = new InputNeeds(own, range, plan.shownAs(node).name());
    List<NeededRows> byPort = node.accept(stage);
    for (int port = 0; port < byPort.size(); port++) {
      byEdge.put(new Edge(node.id(), port), byTime(byPort.get(port), node.inputs().get(port)));
    }
  }

  /**
   * Only a window's own results have their start in a known column, so the readers of any other
   * stream must agree on the first start.
   */
  private NeededRows ofReaders(Plan plan, Node stream) {
    List<NeededRows> needs =
        plan.readersOf(stream).stream()
            .map(reader -> requireNonNull(byEdge.get(new Edge(reader.node().id(), reader.port()))))
            .toList();
    NeededRows all = needs.stream().reduce(NeededRows.NONE, NeededRows::and);
    if (!(stream instanceof WindowNode)
        && needs.stream().anyMatch(need -> need.firstStart() != all.firstStart())) {
      throw new UsageException(
          "%s cannot tell which rows of %s lie in the range, as they are both written and used further; run one output at a time"
              .formatted(Setting.BETWEEN, Texts.quote(plan.shownAs(stream).name())));
    }
    return all;
  }

  /** A later fixed window never starts earlier, so a limit on the start is one on the time. */
  private static NeededRows byTime(NeededRows need, Node stream) {
    if (!need.limitsStart() || !Lineage.followsWindows(stream)) {
      return need.withAnyStart();
    }
    WindowGrid grid = Lineage.gridBehind(stream).orElse(null);
    if (grid == null) {
      return need;
    }
    long lastEndOfEarlierStarts = grid.lastEndFor(grid.clamp(need.firstStart() - 1));
    return NeededRows.between(Math.max(need.first(), lastEndOfEarlierStarts), need.last());
  }

  /** The rows of that node that some reader needs. */
  public NeededRows of(Node stream) {
    return byStream.getOrDefault(stream.id(), NeededRows.ALL);
  }

  /** The rows to give the reader at that port, which {@link NeededRows#hasRow} can tell. */
  public NeededRows at(Node reader, int port) {
    if (byEdge.isEmpty()) {
      return NeededRows.ALL;
    }
    NeededRows need = requireNonNull(byEdge.get(new Edge(reader.id(), port)));
    Node stream = reader.inputs().get(port);
    return stream instanceof WindowNode && need.firstStart() != of(stream).firstStart()
        ? need
        : need.withAnyStart();
  }

  /**
   * Whether the ledger must move the rows of the window's unneeded results from counted to
   * filtered. That is so for sessions, whose bounds are known only at the end, unless a row was
   * counted by a join or in another branch too.
   */
  public static boolean filtersRowsAtEnd(Plan plan, WindowNode window) {
    return rangeOf(plan).isPresent() && Lineage.isSession(window) && isOnlyWayOfRows(plan, window);
  }

  private static boolean isOnlyWayOfRows(Plan plan, Node node) {
    return node.inputs().stream()
        .allMatch(
            input ->
                plan.readersOf(input).size() == 1
                    && (input instanceof Node.Input
                        || input instanceof StatelessNode
                        || input instanceof Node.Dedup
                        || input instanceof Node.Reorder)
                    && isOnlyWayOfRows(plan, input));
  }
}
