package dev.tidemark.flink.runner.wire;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.range.RangePlan;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses in a job. Streams are numbered from 0, inputs first and then stages, and a stage's
 * address is the number of its stream. The tables follow. Flink's state holds these numbers.
 */
public final class Routes implements Serializable {
  private static final long serialVersionUID = 1;

  public static final int LEDGER = -1;
  public static final int BRANCHES = -2;
  public static final int TOPIC_INPUT = -3;
  public static final int NOWHERE = -4;

  /**
   * One of those that take a stream's rows.
   *
   * @param key empty for one that is not keyed
   * @param needed the rows that it takes; the others are filtered out
   */
  public record Reader(int to, int port, List<Integer> key, boolean isStage, NeededRows needed) {}

  private final ClusterJob cluster;
  private final boolean isChain;

  /** Bound again wherever Flink sends the job. */
  private transient volatile @Nullable Plan plan;

  public Routes(ClusterJob cluster, boolean isChain) {
    this.cluster = cluster;
    this.isChain = isChain;
  }

  public ClusterJob cluster() {
    return cluster;
  }

  /**
   * Whether all operators run in one thread, with each element passing through those that it is not
   * for. Watermarks then travel as elements too, so that everything happens in the embedded
   * engine's order.
   */
  public boolean isChain() {
    return isChain;
  }

  public Plan plan() {
    Plan bound = plan;
    if (bound == null) {
      bound = cluster.job().bind();
      plan = bound;
    }
    return bound;
  }

  public int streams() {
    return plan().nodes().size() - plan().outputs().size();
  }

  public Node node(int stream) {
    List<Node.Input> inputs = plan().inputs();
    return stream < inputs.size() ? inputs.get(stream) : plan().steps().get(stream - inputs.size());
  }

  /** For a stream that is a window stage. */
  public Aggregates newAggregates(int stream) {
    Aggregates aggregates = new Aggregates((WindowNode) node(stream));
    Optional.ofNullable(cluster.inheritance().history().aggregates().get(node(stream).id()))
        .ifPresent(aggregates::continueFrom);
    return aggregates;
  }

  public String name(int stream) {
    return node(stream).name();
  }

  public int stream(String id) {
    return IntStream.range(0, streams())
        .filter(stream -> node(stream).id().equals(id))
        .findFirst()
        .orElseThrow();
  }

  public int addressOfTable(int table) {
    return streams() + table;
  }

  /** The address of the table with those contents, or {@link #NOWHERE}. */
  public int table(Class<? extends TableContents> kind) {
    for (int table = 0; table < cluster.tables().size(); table++) {
      if (kind.isInstance(cluster.tables().get(table).contents())) {
        return addressOfTable(table);
      }
    }
    return NOWHERE;
  }

  /** Whether what has that address is a table whose writer follows the watermark. */
  public boolean isTableWithWatermark(int address) {
    return address >= streams()
        && cluster.tables().get(address - streams()).endpoint().needsWatermark();
  }

  /** The address of the table that the stream is written to, or {@link #NOWHERE}. */
  public int tableOf(int stream) {
    for (Node.Output output : plan().outputs()) {
      if (stream(output.input().id()) == stream) {
        return addressOfTable(output.index());
      }
    }
    return NOWHERE;
  }

  /** In the order in which they take each row. A window's table takes results, and is no reader. */
  public List<Reader> readersOf(int stream) {
    List<Reader> readers = new ArrayList<>();
    RangePlan range = RangePlan.of(plan());
    for (Plan.Reader reader : plan().readersOf(node(stream))) {
      NeededRows needed = range.at(reader.node(), reader.port());
      if (!(reader.node() instanceof Node.Output output)) {
        List<Integer> key = reader.node().keyOf(reader.port());
        readers.add(new Reader(stream(reader.node().id()), reader.port(), key, true, needed));
      } else if (!(output.input() instanceof WindowNode)) {
        readers.add(new Reader(addressOfTable(output.index()), 0, List.of(), false, needed));
      }
    }
    return readers;
  }

  /** Whether a row's ledger share may be split. */
  public boolean hasBranches() {
    return IntStream.range(0, streams())
        .anyMatch(
            stream ->
                readersOf(stream).size() > 1
                    || node(stream) instanceof Node.Unnest
                    || node(stream) instanceof KeyedNode.TableJoin);
  }

  /** Whether ledger shares must say where their rows came from. */
  public boolean needsOrigins() {
    return hasBranches()
        || table(TableContents.SetAside.class) != NOWHERE
        || (plan().isScript() && plan().isStrict());
  }
}
