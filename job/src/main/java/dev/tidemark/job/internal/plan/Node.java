package dev.tidemark.job.internal.plan;

import dev.tidemark.job.Codec;
import dev.tidemark.job.KeyedProcessor;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.Projector;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.DedupRule;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a {@link Plan}, with its names and types resolved. Columns are given by their
 * position in the schema of the node's input. Immutable.
 */
public sealed interface Node
    permits Node.Input, Node.OneInput, Node.Stateless, Node.Join, KeyedNode {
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
        ? input.spec().watermarks().between() != null
        : inputs().stream().anyMatch(Node::isLimitedToRange);
  }

  /** Whether it is a window whose keys each have a watermark of their own. */
  default boolean hasKeyWatermarks() {
    return this instanceof Window window && window.firing().perKey() != null;
  }

  /** Whether it gives early results of its own. {@link Plan#writesEarlyRows} says where they go. */
  default boolean givesEarlyResults() {
    return false;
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
    if (input instanceof Retime retime && !retime.clockChange().equals(ClockChange.NONE)) {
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
  sealed interface OneInput extends Node {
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
   * A node that drops or changes each row by itself. It brings its own operator, so the runners and
   * the checkpoints need no code for a new one.
   */
  sealed interface Stateless extends Node {
    StatelessOperator newOperator();

    /** With {@link #kind}, all that decides which rows it passes on and what they hold. */
    List<Expression> expressions();

    /** How its output watermark follows from that of its inputs. */
    default ClockChange clockChange() {
      return ClockChange.NONE;
    }

    /** Whether a row's event time follows from the one that it had, by {@link #clockChange}. */
    default boolean keepsEventTimes() {
      return true;
    }

    @Override
    default <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitStateless(this);
    }
  }

  /** Keeps the rows for which all the expressions are true. */
  record Filter(String id, Node input, List<Expression> expressions)
      implements Stateless, OneInput {
    @Override
    public String kind() {
      return "filter";
    }

    @Override
    public StatelessOperator newOperator() {
      return new FilterOperator(expressions);
    }
  }

  /** Computes each column of the schema by one expression. */
  record Project(String id, String kind, Node input, Schema schema, List<Expression> expressions)
      implements Stateless, OneInput {
    /** One that users are not shown. */
    public Project(String id, Node input, Schema schema, List<Expression> expressions) {
      this(id, "", input, schema, expressions);
    }

    @Override
    public StatelessOperator newOperator() {
      return new ProjectOperator(schema, List.of(expressions));
    }
  }

  /**
   * The rows of all its inputs as they come, each input with its own expressions for the schema.
   */
  record Union(String id, List<Node> inputs, Schema schema, List<List<Expression>> columnsByPort)
      implements Stateless {
    @Override
    public String kind() {
      return "union";
    }

    @Override
    public StatelessOperator newOperator() {
      return new ProjectOperator(schema, columnsByPort);
    }

    @Override
    public List<Expression> expressions() {
      return columnsByPort.stream().flatMap(List::stream).toList();
    }
  }

  /**
   * Makes a column the event time. No row that is on time may have it below the watermark.
   *
   * @param offsetMillis how far the column is after the new event time, as a window's end is
   */
  record Retime(String id, Node input, int column, long offsetMillis, ClockChange clockChange)
      implements Stateless, OneInput {
    @Override
    public String kind() {
      return "";
    }

    /** A change to a local clock is made with the rows' own event time as the column. */
    @Override
    public boolean keepsEventTimes() {
      return clockChange instanceof ClockChange.ToLocal && offsetMillis == 0;
    }

    @Override
    public StatelessOperator newOperator() {
      return new RetimeOperator(this);
    }

    @Override
    public List<Expression> expressions() {
      return List.of(Expression.column(schema(), column));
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
   * Aggregates by window and key. A result is a row at the last millisecond of its window, with the
   * columns {@code window_start}, {@code window_end}, the keys and the aggregates.
   *
   * @param keyNames what the results call the key's columns
   * @param boundsType {@link Type#INSTANT}, {@link Type#TIMESTAMP} in SQL, or {@link Type#TEXT} for
   *     the stages of a job file
   */
  record Window(
      String id,
      Node input,
      List<Integer> key,
      List<String> keyNames,
      Windows windows,
      WindowAlignment alignment,
      WindowLateness lateness,
      List<AggregateCall> aggregates,
      Type boundsType,
      WindowFiring firing)
      implements OneInput {
    public static final List<String> BOUNDS = List.of("window_start", "window_end");
    public static final int START_COLUMN = 0;
    public static final int END_COLUMN = 1;
    public static final int FIRST_KEY_COLUMN = 2;

    /** In a run over one range of windows no row may be late, and all results come at the end. */
    public Window {
      firing = input.isLimitedToRange() ? WindowFiring.ON_WATERMARK : firing;
    }

    /** One that only the watermark fires. */
    public Window(
        String id,
        Node input,
        List<Integer> key,
        List<String> keyNames,
        Windows windows,
        WindowAlignment alignment,
        WindowLateness lateness,
        List<AggregateCall> aggregates,
        Type boundsType) {
      this(
          id,
          input,
          key,
          keyNames,
          windows,
          alignment,
          lateness,
          aggregates,
          boundsType,
          WindowFiring.ON_WATERMARK);
    }

    /** Empty for sessions. */
    public Optional<WindowGrid> newGrid() {
      return WindowGrid.of(windows, alignment);
    }

    @Override
    public boolean givesEarlyResults() {
      return firing.early() != null;
    }

    @Override
    public boolean emitsChanges() {
      return givesEarlyResults();
    }

    public int firstAggregateColumn() {
      return FIRST_KEY_COLUMN + key.size();
    }

    @Override
    public String kind() {
      return "window";
    }

    @Override
    public Schema schema() {
      List<Column> columns = new ArrayList<>();
      for (String bound : BOUNDS) {
        columns.add(Column.notNull(bound, boundsType));
      }
      for (int i = 0; i < key.size(); i++) {
        columns.add(input.schema().column(key.get(i)).named(keyNames.get(i)));
      }
      columns.addAll(AggregateCall.resultColumns(aggregates));
      return new Schema(columns);
    }

    @Override
    public List<Integer> keyOf(int port) {
      return key;
    }

    @Override
    public <R> R accept(NodeVisitor<R> visitor) {
      return visitor.visitWindow(this);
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
