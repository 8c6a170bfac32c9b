package dev.tidemark.sql;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.AggregateCall;
import dev.tidemark.job.internal.plan.Emission;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowAlignment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Says what a node does, what it keeps, and what frees that. */
final class StepDescriber implements NodeVisitor<StepDescriber.Description> {
  /**
   * @param work empty for a node that only passes columns on
   */
  record Description(String work, List<String> details) {
    Description(String work) {
      this(work, List.of());
    }

    static Description stateful(String work, String state, String freed) {
      return new Description(work, List.of("state: " + state, "freed: " + freed));
    }
  }

  private static final String NEVER = "never; it grows with the number of keys";

  private final List<SourceTable> sources;

  StepDescriber(List<SourceTable> sources) {
    this.sources = sources;
  }

  @Override
  public Description visitInput(Node.Input input) {
    SourceTable table =
        sources.stream().filter(source -> source.name().equals(input.id())).findAny().orElseThrow();
    String work =
        "read "
            + (input.schema().size() == 0
                ? "no columns"
                : String.join(", ", input.schema().names()));
    DeclaredRows.RowTime time = table.rows().time();
    if (time instanceof DeclaredRows.NoTime) {
      return new Description(
          work, List.of(table.isReadFirst() ? "a finite table, read first" : "no event time"));
    }
    Object source =
        time instanceof DeclaredRows.TimeField stored
            ? stored.field().name()
            : ((DeclaredRows.ComputedTime) time).expression();
    return new Description(
        work,
        List.of("event time: " + source, "watermark: " + input.spec().watermarks().strategy()));
  }

  @Override
  public Description visitStateless(StatelessNode node) {
    if (node instanceof StatelessNode.Filter) {
      return new Description(joined(node.expressions(), " AND "));
    }
    if (node instanceof StatelessNode.Retime retime) {
      String clock =
          retime.clockChange() instanceof ClockChange.ToLocal local
              ? ", on the clock of " + local.zone()
              : "";
      return new Description(
          "go by the time of " + node.schema().column(retime.column()).name() + clock);
    }
    if (node instanceof StatelessNode.Union) {
      return new Description("all rows of " + Texts.count(node.inputs().size(), "input"));
    }
    boolean isResult = !node.kind().isEmpty();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < node.schema().size(); i++) {
      Column column = node.schema().column(i);
      Expression value = node.expressions().get(i);
      boolean isPassedOn =
          value instanceof Expression.ColumnRef read
              && (!isResult || read.column().name().equals(column.name()));
      boolean isUnnamed = value.toString().replace("\"", "").equals(column.name());
      if (isResult) {
        columns.add(column.name() + " " + column.dataType() + (isPassedOn ? "" : " = " + value));
      } else if (!isPassedOn && !(value instanceof Expression.EventTime)) {
        columns.add(isUnnamed ? value.toString() : column.name() + " = " + value);
      }
    }
    return isResult
        ? new Description(node.emitsChanges() ? "write, with each change" : "write", columns)
        : new Description(String.join(", ", columns));
  }

  @Override
  public Description visitUnnest(Node.Unnest unnest) {
    return new Description(
        "a row for each element of " + unnest.input().schema().column(unnest.arrayColumn()).name());
  }

  @Override
  public Description visitWindow(WindowNode window) {
    Duration early = window.givesEarlyResults() ? window.firing().early() : null;
    Duration perKey = window.firing().perKey();
    String work =
        aggregates(window.aggregates(), window.input())
            + by(window, 0)
            + (early == null ? "" : ", early every " + Durations.format(early.toMillis()) + ",");
    String reaches =
        perKey == null
            ? "when the watermark reaches "
            : "when the watermark, or the key's highest event time less %s, reaches "
                .formatted(Durations.format(perKey.toMillis()));
    String freed = reaches + "the window's end";
    if (window.windows() instanceof Windows.Session) {
      return Description.stateful(
          work + " in " + window.windows(),
          "the aggregates of each open session",
          reaches + "the session's end");
    }
    if (window.windows().span().toMillis() == 1) {
      return Description.stateful(
          work + " in the rows' own windows", "the aggregates of each key and open window", freed);
    }
    WindowAlignment alignment = window.alignment();
    String shape =
        alignment.isCumulative()
            ? window.windows().toString().replace("sliding", "cumulating")
            : window.windows().toString();
    return Description.stateful(
        work
            + " in "
            + shape
            + (alignment.offsetMillis() == 0
                ? ""
                : ", offset by " + signed(alignment.offsetMillis())),
        "the aggregates of each key and slice of time",
        reaches + "the end of the slice's last window");
  }

  @Override
  public Description visitKeyed(KeyedNode node) {
    if (node instanceof KeyedNode.OfPairs join) {
      return describeJoin(join);
    }
    if (node instanceof KeyedNode.TopN top) {
      return describeTopN(top);
    }
    if (node instanceof KeyedNode.Over over) {
      return describeOver(over);
    }
    if (node instanceof KeyedNode.RunningTotals totals) {
      return Description.stateful(
          aggregates(totals.aggregates(), totals.input()) + by(node, 0) + when(totals.emission()),
          "the aggregates of each key",
          NEVER);
    }
    return ((KeyedNode.FirstRow) node).byEventTime()
        ? Description.stateful(
            "the earliest row" + by(node, 0),
            "each key, and its earliest row so far",
            "the row when the watermark passes it; the key " + NEVER)
        : Description.stateful("the first row to arrive" + by(node, 0), "each key", NEVER);
  }

  private static Description describeTopN(KeyedNode.TopN top) {
    List<String> order =
        top.order().stream()
            .map(
                key ->
                    top.schema().column(key.column()).name() + (key.isDescending() ? " DESC" : ""))
            .toList();
    String rows =
        top.limit() == KeyedNode.TopN.NO_LIMIT
            ? "all rows"
            : "the first " + Texts.count(top.limit(), "row");
    String work =
        rows + by(top, 0) + (order.isEmpty() ? "" : " in order of " + String.join(", ", order));
    return top.emission() == null
        ? Description.stateful(
            work + ", for each event time",
            rows + " of each key and event time",
            "when the watermark passes that time")
        : Description.stateful(work + when(top.emission()), rows + " of each key", NEVER);
  }

  private static Description describeOver(KeyedNode.Over over) {
    List<String> values =
        new ArrayList<>(
            over.aggregates().isEmpty()
                ? List.of()
                : List.of(aggregates(over.aggregates(), over.input())));
    over.lags()
        .forEach(
            lag ->
                values.add(
                    "LAG("
                        + over.schema().column(lag.column()).name()
                        + ", "
                        + lag.rowsBack()
                        + ")"));
    boolean isUnbounded = over.preceding() == KeyedNode.Over.UNBOUNDED;
    String frame =
        isUnbounded
            ? "all earlier rows"
            : "the last "
                + (over.isRange()
                    ? Durations.format(over.preceding())
                    : Texts.count(over.preceding() + 1, "row"));
    boolean isFreed = over.isRange() && !isUnbounded && over.lags().isEmpty();
    return Description.stateful(
        String.join(", ", values)
            + by(over, 0)
            + (over.aggregates().isEmpty() ? "" : " over " + frame),
        "the rows that wait for the watermark, and what each key's next row needs of earlier ones",
        "a row when the watermark passes it; the rest "
            + (isFreed ? "when the watermark has passed the frame" : NEVER));
  }

  private static Description describeJoin(KeyedNode.OfPairs join) {
    KeyedNode.Pairing pairing = join.pairing();
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < pairing.leftKey().size(); i++) {
      conditions.add(keyNames(join, 0).get(i) + " = " + keyNames(join, 1).get(i));
    }
    pairing.conditions().forEach(condition -> conditions.add(condition.toString()));
    String work =
        pairing.type().name().toLowerCase(Locale.ROOT)
            + (conditions.isEmpty() ? "" : ", on " + String.join(" AND ", conditions));
    if (join instanceof KeyedNode.IntervalJoin interval) {
      return Description.stateful(
          work
              + ", with the right time "
              + signed(interval.lowerMillis())
              + " to "
              + signed(interval.upperMillis())
              + " after the left",
          "the rows of both sides",
          "when the watermark has passed a row's last possible partner");
    }
    return join instanceof KeyedNode.TemporalJoin
        ? Description.stateful(
            work,
            "the left rows that wait for the watermark, and each key's versions",
            "a row when the watermark passes it; a version when the watermark passes the next")
        : Description.stateful(
            work, "all rows of the finite table", "never; the table does not grow");
  }

  private static String aggregates(List<AggregateCall> calls, Node input) {
    List<String> names =
        calls.stream()
            .map(
                call ->
                    call.spec()
                        + (call.column() == Schema.ABSENT
                            ? ""
                            : " of " + input.schema().column(call.column()).name()))
            .toList();
    return names.isEmpty() ? "one row" : String.join(", ", names);
  }

  private static List<String> keyNames(Node node, int port) {
    return node.inputs().get(port).schema().select(node.keyOf(port)).names();
  }

  private static String by(Node node, int port) {
    return node.keyOf(port).isEmpty() ? "" : " by " + String.join(", ", keyNames(node, port));
  }

  private static String when(Emission emission) {
    return emission == Emission.AT_END ? ", when the input ends" : ", after each row";
  }

  private static String signed(long millis) {
    return (millis < 0 ? "-" : "") + Durations.format(Math.abs(millis));
  }

  private static String joined(List<Expression> expressions, String separator) {
    return expressions.stream().map(Expression::toString).collect(Collectors.joining(separator));
  }

  @Override
  public Description visitOutput(Node.Output output) {
    return new Description("");
  }

  @Override
  public Description visitDedup(Node.Dedup dedup) {
    throw notOfSql(dedup);
  }

  @Override
  public Description visitReorder(Node.Reorder reorder) {
    throw notOfSql(reorder);
  }

  @Override
  public Description visitJudge(Node.Judge judge) {
    throw notOfSql(judge);
  }

  @Override
  public Description visitJoin(Node.Join join) {
    throw notOfSql(join);
  }

  @Override
  public Description visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
    throw notOfSql(process);
  }

  private static IllegalArgumentException notOfSql(Node node) {
    return new IllegalArgumentException("no script makes the node " + node.id());
  }
}
