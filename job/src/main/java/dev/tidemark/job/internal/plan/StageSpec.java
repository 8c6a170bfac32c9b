package dev.tidemark.job.internal.plan;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.rules.DedupRule;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One stage of a job as the user gave it, with streams and columns by name. It reads inputs or
 * earlier stages, and is a stream itself.
 */
public sealed interface StageSpec extends Serializable {
  String name();

  List<String> from();

  /** Requires the columns that the stage reads, and returns those of its own rows. */
  StreamColumns resolveColumns(Binder binder);

  Node bind(Binder binder);

  /** A stage that reads one stream. */
  sealed interface OneInput extends StageSpec {
    String input();

    @Override
    default List<String> from() {
      return List.of(input());
    }

    @Override
    default StreamColumns resolveColumns(Binder binder) {
      return binder.columns(input());
    }
  }

  /** Keeps the rows that meet all the conditions. */
  record Filter(String name, String input, List<Condition> conditions) implements OneInput {
    @Override
    public StreamColumns resolveColumns(Binder binder) {
      for (Condition condition : conditions) {
        condition.resolveColumn(binder.columns(input), use());
      }
      return binder.columns(input);
    }

    @Override
    public Node bind(Binder binder) {
      List<Expression> expressions = new ArrayList<>();
      for (Condition condition : conditions) {
        Type type = condition.comparedType(binder.columns(input), use());
        expressions.add(condition.bind(binder.column(input, condition.column(), type)));
      }
      return new StatelessNode.Filter(name, binder.node(input), expressions);
    }

    private Use use() {
      return new Use(name, "filter");
    }
  }

  /** The rows of all its inputs. */
  record Union(String name, List<String> from) implements StageSpec {
    @Override
    public StreamColumns resolveColumns(Binder binder) {
      return new DemandedColumns(from.stream().map(binder::columns).toList());
    }

    @Override
    public Node bind(Binder binder) {
      Schema schema = ((DemandedColumns) binder.columns(name)).schema();
      List<List<Expression>> columnsByPort = new ArrayList<>();
      for (String part : from) {
        columnsByPort.add(
            schema.columns().stream()
                .map(column -> binder.column(part, column.name(), column.type()))
                .toList());
      }
      return new StatelessNode.Union(
          name, from.stream().map(binder::node).toList(), schema, columnsByPort);
    }
  }

  /** Drops a row if one with its key was kept at most {@code within} before or after it. */
  record Dedup(String name, String input, List<String> key, Duration within) implements OneInput {
    @Override
    public StreamColumns resolveColumns(Binder binder) {
      binder.columns(input).requireTexts(key, new Use(name, "dedup"));
      return binder.columns(input);
    }

    @Override
    public Node bind(Binder binder) {
      return new Node.Dedup(
          name,
          binder.node(input),
          binder.columns(input).indexesOfTexts(key),
          new DedupRule(within.toMillis()));
    }
  }

  /** Only counts the rows that are below the watermark. It ends a stream, and has no output. */
  record Judge(String name, String input) implements OneInput {
    @Override
    public Node bind(Binder binder) {
      return new Node.Judge(name, binder.node(input));
    }
  }

  /** Passes rows on in order of event time. */
  record Reorder(String name, String input) implements OneInput {
    @Override
    public Node bind(Binder binder) {
      return new Node.Reorder(name, binder.node(input));
    }
  }

  /** Pairs rows with equal keys. Its columns are those of both sides, as {@code SIDE.COLUMN}. */
  record Join(
      String name,
      String left,
      String right,
      List<String> leftKey,
      List<String> rightKey,
      JoinRule rule)
      implements StageSpec {
    @Override
    public List<String> from() {
      return List.of(left, right);
    }

    @Override
    public StreamColumns resolveColumns(Binder binder) {
      binder.columns(left).requireTexts(leftKey, new Use(name, "key"));
      binder.columns(right).requireTexts(rightKey, new Use(name, "right-key"));
      return new JoinColumns(this, leftKey, binder.columns(left), binder.columns(right));
    }

    @Override
    public Node bind(Binder binder) {
      return new Node.Join(name, side(left, leftKey, binder), side(right, rightKey, binder), rule);
    }

    private static Node.Join.Side side(String stream, List<String> key, Binder binder) {
      StreamColumns columns = binder.columns(stream);
      return new Node.Join.Side(
          binder.node(stream),
          columns.indexesOfTexts(key),
          IntStream.range(0, columns.size()).boxed().toList());
    }
  }

  /**
   * Pairs each row with those of a finite table that have its key. Its columns are named as a
   * {@link Join}'s.
   *
   * @param keepsUnmatched whether a row without a partner is passed on too
   */
  record Lookup(
      String name,
      String stream,
      String table,
      List<String> key,
      List<String> tableKey,
      boolean keepsUnmatched)
      implements StageSpec {
    @Override
    public List<String> from() {
      return List.of(stream, table);
    }

    @Override
    public StreamColumns resolveColumns(Binder binder) {
      binder.columns(stream).requireTexts(key, new Use(name, "key"));
      binder.columns(table).requireTexts(tableKey, new Use(name, "right-key"));
      return new JoinColumns(this, key, binder.columns(stream), binder.columns(table));
    }

    @Override
    public Node bind(Binder binder) {
      return new KeyedNode.TableJoin(
          name,
          new KeyedNode.Pairing(
              keepsUnmatched ? KeyedNode.JoinType.LEFT : KeyedNode.JoinType.INNER,
              binder.node(stream),
              binder.node(table),
              binder.columns(stream).indexesOfTexts(key),
              binder.columns(table).indexesOfTexts(tableKey),
              List.of()));
    }
  }

  /** Aggregates by window and key; see {@link WindowNode}. */
  record Window(
      String name,
      String input,
      List<String> key,
      Windows windows,
      Duration lateness,
      List<AggregateSpec> aggregates,
      WindowFiring firing)
      implements OneInput {
    /** One that only the watermark fires. */
    public Window(
        String name,
        String input,
        List<String> key,
        Windows windows,
        Duration lateness,
        List<AggregateSpec> aggregates) {
      this(name, input, key, windows, lateness, aggregates, WindowFiring.ON_WATERMARK);
    }

    public Window {
      Durations.nonNegativeMillis(lateness, "the allowed lateness");
      key = List.copyOf(key);
      aggregates = List.copyOf(aggregates);
    }

    public long latenessMillis() {
      return Durations.nonNegativeMillis(lateness, "the allowed lateness");
    }

    @Override
    public StreamColumns resolveColumns(Binder binder) {
      StreamColumns columns = binder.columns(input);
      columns.requireTexts(key, new Use(name, "key"));
      for (AggregateSpec aggregate : aggregates) {
        if (aggregate instanceof AggregateSpec.OverColumn over) {
          columns.require(over.column(), over.argumentType(), new Use(name, "agg"));
        }
      }
      return new WindowColumns(this);
    }

    @Override
    public Node bind(Binder binder) {
      StreamColumns columns = binder.columns(input);
      List<AggregateCall> calls = new ArrayList<>();
      for (AggregateSpec aggregate : aggregates) {
        calls.add(
            new AggregateCall(
                aggregate,
                aggregate instanceof AggregateSpec.OverColumn over
                    ? columns.indexOf(over.column(), over.argumentType())
                    : Schema.ABSENT));
      }
      if (firing.perKey() != null) {
        Optional<String> refusal =
            PerKeyLimits.refusal(binder.node(input), columns.indexesOfTexts(key));
        if (refusal.isPresent()) {
          throw new JobMistake(new Use(name, "per-key"), refusal.get());
        }
      }
      boolean feedsStages = binder.isReadByStage(name);
      return new WindowNode(
          name,
          binder.node(input),
          columns.indexesOfTexts(key),
          key,
          windows,
          WindowAlignment.EPOCH,
          WindowLateness.of(latenessMillis(), feedsStages),
          calls,
          feedsStages ? Type.TEXT : Type.INSTANT,
          firing);
    }
  }
}
