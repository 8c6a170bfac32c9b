package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.List;

/**
 * A node that drops or changes each row by itself. It brings its own operator, so the runners and
 * the checkpoints need no code for a new one.
 */
public sealed interface StatelessNode extends Node {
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

  /** Keeps the rows for which all the expressions are true. */
  record Filter(String id, Node input, List<Expression> expressions)
      implements StatelessNode, OneInput {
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
      implements StatelessNode, OneInput {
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
      implements StatelessNode {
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
      implements StatelessNode, OneInput {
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
}
