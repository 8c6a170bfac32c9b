package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.expr.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node whose operator is written once, against keyed state and timers that both runners provide.
 * Null is a key like any other, except that it matches nothing in a join. Unless a node says
 * otherwise, a row below the watermark is late, and a result has the event time of its row.
 */
public sealed interface KeyedNode extends Node {
  @Override
  default <R> R accept(NodeVisitor<R> visitor) {
    return visitor.visitKeyed(this);
  }

  /** Whether a row from that port is late here if it is below the watermark. */
  default boolean findsRowsLate(int port) {
    return true;
  }

  /** One column to sort by. */
  record SortKey(int column, boolean isDescending, boolean nullsFirst) {}

  /** A keyed node with one input. */
  sealed interface OfOneInput extends KeyedNode {
    Node input();

    List<Integer> key();

    @Override
    default List<Node> inputs() {
      return List.of(input());
    }

    @Override
    default List<Integer> keyOf(int port) {
      return key();
    }
  }

  /**
   * The first {@code limit} rows of each key in that order, with their rank from 1 as a last
   * column.
   *
   * @param laterWinsTies whether of two equal rows the one that came later ranks first
   * @param emission null to rank the rows of each event time apart, and to emit them in order once
   *     the watermark has passed that time. All rows of a window have the same event time.
   *     Otherwise all rows are ranked together, none is late, and results that wait for the end
   *     hold the output watermark back until then.
   */
  record TopN(
      String id,
      Node input,
      List<Integer> key,
      List<SortKey> order,
      long limit,
      boolean laterWinsTies,
      @Nullable Emission emission)
      implements OfOneInput {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    @Override
    public String kind() {
      return limit == NO_LIMIT ? "sort" : "top-n";
    }

    @Override
    public boolean findsRowsLate(int port) {
      return emission == null;
    }

    @Override
    public Schema schema() {
      return input.schema().plus(List.of(Column.notNull("rank", Type.BIGINT)));
    }

    @Override
    public boolean emitsChanges() {
      return emission != null && emission != Emission.AT_END;
    }
  }

  /**
   * The first row of each key. Every other row is a duplicate, and a key is remembered for ever.
   *
   * @param byEventTime whether the first is the earliest, which leaves when the watermark has
   *     passed it. Otherwise it is the first to arrive, which leaves at once, and no row is late
   *     here.
   */
  record FirstRow(String id, Node input, List<Integer> key, boolean byEventTime)
      implements OfOneInput {
    @Override
    public String kind() {
      return "dedup";
    }

    @Override
    public boolean findsRowsLate(int port) {
      return byEventTime;
    }

    @Override
    public Schema schema() {
      return input.schema();
    }
  }

  /**
   * Each row, in order of event time once the watermark has passed it, followed by aggregates over
   * its frame and then by values of earlier rows.
   *
   * @param isRange whether {@code preceding} is in milliseconds, and the frame has all rows with
   *     the row's own time. Otherwise it counts rows.
   */
  record Over(
      String id,
      Node input,
      List<Integer> key,
      boolean isRange,
      long preceding,
      List<AggregateCall> aggregates,
      List<Lag> lags)
      implements OfOneInput {
    public static final long UNBOUNDED = Long.MAX_VALUE;

    /**
     * The column's value that many rows of the key earlier, whatever the frame.
     *
     * @param defaultColumn the current row's value to take if there is no such row, or {@link
     *     Schema#ABSENT} for null
     */
    public record Lag(int column, int rowsBack, int defaultColumn) {}

    @Override
    public String kind() {
      return "over";
    }

    @Override
    public Schema schema() {
      return input
          .schema()
          .plus(AggregateCall.resultColumns(aggregates))
          .plus(
              lags.stream().map(lag -> input.schema().column(lag.column()).asNullable()).toList());
    }
  }

  /**
   * Aggregates over all rows of each key, after the key's columns. No row is late, and results have
   * no event time: see {@link TimeBase#NO_EVENT_TIME}.
   */
  record RunningTotals(
      String id,
      Node input,
      List<Integer> key,
      List<AggregateCall> aggregates,
      Emission emission,
      boolean givesEarlyResults)
      implements OfOneInput {
    /** Totals whose changes are not followed by final rows when the input ends. */
    public RunningTotals(
        String id,
        Node input,
        List<Integer> key,
        List<AggregateCall> aggregates,
        Emission emission) {
      this(id, input, key, aggregates, emission, false);
    }

    @Override
    public String kind() {
      return "totals";
    }

    @Override
    public boolean findsRowsLate(int port) {
      return false;
    }

    @Override
    public Schema schema() {
      return input.schema().select(key).plus(AggregateCall.resultColumns(aggregates));
    }

    @Override
    public boolean emitsChanges() {
      return emission != Emission.AT_END;
    }
  }

  /** Which rows a join emits. A row without a partner has nulls for the other side's columns. */
  enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** Each left row that has a partner, once, with its first partner. */
    SEMI,
    /** Only the left rows without a partner. */
    ANTI
  }

  /**
   * Which rows a join pairs, apart from their times. A pair has all columns of the left row, and
   * then all of the right.
   *
   * @param leftKey its columns have the same types as those of the right key; both may be empty
   * @param conditions over a pair; all must be true
   */
  record Pairing(
      JoinType type,
      Node left,
      Node right,
      List<Integer> leftKey,
      List<Integer> rightKey,
      List<Expression> conditions) {}

  /** A keyed node with two inputs. */
  sealed interface OfPairs extends KeyedNode {
    Pairing pairing();

    @Override
    default List<Node> inputs() {
      return List.of(pairing().left(), pairing().right());
    }

    @Override
    default List<Integer> keyOf(int port) {
      return port == 0 ? pairing().leftKey() : pairing().rightKey();
    }

    @Override
    default Schema schema() {
      return pairing().left().schema().plus(pairing().right().schema().columns());
    }
  }

  /**
   * Pairs the rows whose right time minus left time is within those bounds, both included. A pair
   * has the left row's time. The output watermark trails the input's by the larger bound's size, so
   * that the time of either side can be a later stage's event time.
   */
  record IntervalJoin(String id, Pairing pairing, long lowerMillis, long upperMillis)
      implements OfPairs {
    @Override
    public String kind() {
      return "join";
    }
  }

  /**
   * Pairs each left row, once the watermark has passed it, with its key's latest right row at or
   * before its time. No right row is late. The type is inner or left.
   */
  record TemporalJoin(String id, Pairing pairing) implements OfPairs {
    @Override
    public String kind() {
      return "temporal join";
    }

    @Override
    public boolean findsRowsLate(int port) {
      return port == 0;
    }
  }

  /**
   * Pairs each left row at once with the rows of a finite table, on the right. No row is late here,
   * but a left row is late if its pairs are late further on. The type is not right or full.
   *
   * <p>Left rows wait while the table is still being read. Its watermark stays below {@link
   * TimeBase#NO_EVENT_TIME} until it ends, so a watermark at or above that says that it is whole.
   *
   * <p>A table that is refreshed sends changes after its end. Each refresh sends the rows that have
   * gone as updates, then the new rows as inserts, and then the rows that have gone again, as
   * retractions. An update only marks its row, and the key's next insert or retraction removes it.
   * So a left row that comes in the middle of a refresh meets a changed row in one form or the
   * other, and never in both or neither.
   */
  record TableJoin(String id, Pairing pairing) implements OfPairs {
    @Override
    public String kind() {
      return "table join";
    }

    @Override
    public boolean findsRowsLate(int port) {
      return false;
    }
  }
}
