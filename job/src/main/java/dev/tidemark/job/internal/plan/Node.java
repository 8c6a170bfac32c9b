package dev.tidemark.job.internal.plan;

import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.Projector;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.DedupRule;
import dev.tidemark.job.internal.rules.JoinRule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a {@link Plan}, with its names and types resolved. Columns are given by their
 * position in the schema of the node's input. Immutable.
 */
public sealed interface Node
    permits Node.Input, Node.OneInput, Node.Join, StatelessNode, KeyedNode {
  /**
   * Unique in its plan, and the same in every run of the job, so that state can be stored by it.
   * For an input or a stage it is the name that the user gave.
   */
  String id();

  /** As reports name it, such as {@code window}. Empty for a step that users are not shown. */
  String kind();

  /** The nodes that it reads. A position in this list is called a port. */
  List<Node> inputs();

  /** The columns of the rows that it emits. */
  Schema schema();

  <R> R accept(NodeVisitor<R> visitor);

  /** What users call its rows. A step that they are not shown goes by the stream that it reads. */
  default String name() {
    return kind().isEmpty() ? inputs().get(0).name() : id();
  }

  /** The columns by which it keeps state for the rows of that port; none if it is not keyed. */
  default List<Integer> keyOf(int port) {
    return List.of();
  }

  /** Whether a row of it may correct an earlier one without a window's allowed lateness. */
  default boolean emitsChanges() {
    return inputs().stream().anyMatch(Node::emitsChanges);
  }

  /** Whether its job computes only one range of windows. */
  default boolean isLimitedToRange() {
    return this instanceof Input input
        ? input.spec().isLimitedToRange()
        : inputs().stream().anyMatch(Node::isLimitedToRange);
  }

  /** Whether it is a window whose keys each have a watermark of their own. */
  default boolean hasKeyWatermarks() {
    return this instanceof WindowNode window && window.firing().perKey() != null;
  }

  /** Whether it gives early results of its own. {@link Plan#writesEarlyRows} says where they go. */
  default boolean givesEarlyResults() {
    return false;
  }

  /** Whether its outputs say of each row if it is final, even in a run that gives no early rows. */
  default boolean hasEarlyColumns() {
    return givesEarlyResults();
  }

  /** This node and all that its rows come from. One that is reached by two ways is there twice. */
  default Stream<Node> upstream() {
    return Stream.concat(Stream.of(this), inputs().stream().flatMap(Node::upstream));
  }

  /** How the clock of the rows that it takes follows from that of the job's inputs. */
  default ClockChange clock() {
    if (inputs().isEmpty()) {
      return ClockChange.NONE;
    }
    Node input = inputs().get(0);
    if (input instanceof StatelessNode.Retime retime
        && !retime.clockChange().equals(ClockChange.NONE)) {
      return retime.clockChange() instanceof ClockChange.ToLocal local ? local : ClockChange.NONE;
    }
    return input.clock();
  }

  /** A stream that the job reads. Its source delivers batches of that schema. */
  record Input(InputSpec spec, Schema schema) implements Node {
    @Override
    public String id() {
      return spec.name();
    }

    @Override
    public String kind() {
      return "input";
    }

    @Override
    public List<Node> inputs() {
      return List.of();
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitInput(this);
    }
  }

  /** A node with one input. Unless it says otherwise, its rows have that input's columns. */
  sealed interface OneInput extends Node
      permits Dedup,
          Judge,
          KeyedProcess,
          Output,
          Reorder,
          Unnest,
          StatelessNode.Filter,
          StatelessNode.Project,
          StatelessNode.Retime,
          WindowNode {
    Node input();

    @Override
    default List<Node> inputs() {
      return List.of(input());
    }

    @Override
    default Schema schema() {
      return input().schema();
    }
  }

  /**
   * Repeats each row for each element of an array, with the element as a last column. The row is
   * counted, late or partial as its repeats are, like one that goes down several branches.
   *
   * @param keepsEmpty whether a row with no elements passes once, with a null. If not, it is
   *     filtered.
   */
  record Unnest(String id, Node input, int arrayColumn, boolean keepsEmpty) implements OneInput {
    @Override
    public String kind() {
      return "unnest";
    }

    @Override
    public Schema schema() {
      Column array = input.schema().column(arrayColumn);
      return input.schema().plus(List.of(Column.nullable(array.name(), array.dataType().field(0))));
    }

    public UnnestOperator newOperator() {
      return new UnnestOperator(this);
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitUnnest(this);
    }
  }

  /** Drops the rows that the rule takes for duplicates. */
  record Dedup(String id, Node input, List<Integer> key, DedupRule rule) implements OneInput {
    @Override
    public String kind() {
      return "dedup";
    }

    @Override
    public List<Integer> keyOf(int port) {
      return key;
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitDedup(this);
    }
  }

  /** Passes rows on in order of event time. */
  record Reorder(String id, Node input) implements OneInput {
    @Override
    public String kind() {
      return "reorder";
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitReorder(this);
    }
  }

  /** Only counts the rows that are below the watermark. It emits nothing. */
  record Judge(String id, Node input) implements OneInput {
    @Override
    public String kind() {
      return "watch";
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitJudge(this);
    }
  }

  /** An interval join. A pair has the kept columns of the left row, then those of the right. */
  record Join(String id, Side left, Side right, JoinRule rule) implements Node {
    /**
     * One input of a join.
     *
     * @param kept the columns that go into pairs
     */
    public record Side(Node input, List<Integer> key, List<Integer> kept) {
      public Schema keptSchema() {
        return input.schema().select(kept);
      }
    }

    @Override
    public String kind() {
      return "join";
    }

    @Override
    public List<Node> inputs() {
      return List.of(left.input(), right.input());
    }

    @Override
    public Schema schema() {
      List<Column> columns = new ArrayList<>();
      for (Column column : left.keptSchema().columns()) {
        columns.add(column.named(left.input().name() + "." + column.name()));
      }
      for (Column column : right.keptSchema().columns()) {
        Column named = column.named(right.input().name() + "." + column.name());
        columns.add(rule.keepsUnmatchedLeft() ? named.asNullable() : named);
      }
      return new Schema(columns);
    }

    @Override
    public List<Integer> keyOf(int port) {
      return port == 0 ? left.key() : right.key();
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitJoin(this);
    }
  }

  /**
   * Runs a user's processor on the objects in one column. Its rows hold what that emits.
   *
   * @param codec for the processor's state; null if that cannot go into a checkpoint
   */
  record KeyedProcess<E, S, T>(
      String id,
      Node input,
      int eventColumn,
      Function<? super E, @Nullable String> key,
      KeyedProcessor<? super E, S, T> processor,
      @Nullable Codec<S> codec,
      Schema schema)
      implements OneInput {
    @Override
    public String kind() {
      return "process";
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitKeyedProcess(this);
    }
  }

  /**
   * Hands rows to the sink, with each column of the schema computed by one expression.
   *
   * @param index by which the sink knows this output
   */
  record Output(String id, Node input, int index, Schema schema, List<Expression> expressions)
      implements OneInput {
    @Override
    public String kind() {
      return "";
    }

    public Projector newProjector() {
      return new Projector(schema, expressions);
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitOutput(this);
    }
  }
}
