package dev.tidemark.sql.logical;

import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.ObjectVector;
import dev.tidemark.job.internal.expr.Evaluator;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.Loop;
import dev.tidemark.job.internal.expr.ScalarFunction;
import dev.tidemark.job.internal.range.WindowBoundFunction;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** The arithmetic of windows, for rows that carry their window's bounds as columns. */
record WindowFunction(WindowFunction.Kind kind, WindowShape shape)
    implements ScalarFunction, WindowBoundFunction {
  enum Kind {
    /** From an event time to the end of its first window. */
    WINDOW_END,
    /** From an event time to the ends of all its windows. */
    WINDOW_ENDS,
    /** From a window's end to its start. */
    WINDOW_START,
    /** From a window's end to its last millisecond, as an instant if the event time is one. */
    WINDOW_TIME
  }

  @Override
  public DataType resultType() {
    if (kind == Kind.WINDOW_ENDS) {
      return DataType.array(DataType.TIMESTAMP);
    }
    return kind == Kind.WINDOW_TIME && shape.zone() != null ? DataType.INSTANT : DataType.TIMESTAMP;
  }

  @Override
  public Evaluator newEvaluator(List<Expression> arguments) {
    Loop loop =
        switch (kind) {
          case WINDOW_END -> {
            WindowGrid grid = newGrid();
            yield mapping(time -> grid.firstEndAfter(grid.clamp(time)));
          }
          case WINDOW_ENDS -> allEnds(newGrid());
          case WINDOW_START -> mapping(newGrid()::startOf);
          case WINDOW_TIME -> {
            ZoneId zone = shape.localZone();
            ClockChange back = zone == null ? ClockChange.NONE : new ClockChange.ToInstant(zone);
            yield mapping(end -> back.watermarkFor(WindowLateness.resultTime(end)));
          }
        };
    return loop.over(arguments, resultType().kind());
  }

  @Override
  public Optional<WindowGrid> grid() {
    return kind == Kind.WINDOW_TIME && shape.localZone() != null
        ? Optional.empty()
        : WindowGrid.of(shape.windows(), shape.alignment());
  }

  private WindowGrid newGrid() {
    return WindowGrid.of(shape.windows(), shape.alignment()).orElseThrow();
  }

  private static Loop mapping(LongUnaryOperator function) {
    return (arguments, rows, result) -> {
      for (int i = 0; i < rows.size(); i++) {
        int row = rows.row(i);
        ((LongVector) result).set(row, function.applyAsLong(((LongVector) arguments[0]).get(row)));
      }
    };
  }

  private static Loop allEnds(WindowGrid grid) {
    return (arguments, rows, result) -> {
      for (int i = 0; i < rows.size(); i++) {
        long time = grid.clamp(((LongVector) arguments[0]).get(rows.row(i)));
        List<Long> ends = new ArrayList<>();
        for (long end = grid.firstEndAfter(time);
            end <= grid.lastEndFor(time);
            end = grid.firstEndAfter(end)) {
          ends.add(end);
        }
        ((ObjectVector) result).set(rows.row(i), ends);
      }
    };
  }

  @Override
  public String describe(List<String> arguments) {
    WindowAlignment alignment = shape.alignment();
    String grid =
        ", '"
            + shape.windows()
            + (alignment.isCumulative() ? " cumulative" : "")
            + (alignment.offsetMillis() == 0 ? "" : " offset " + alignment.offsetMillis() + "ms")
            + "'";
    return kind + "(" + arguments.get(0) + (kind == Kind.WINDOW_TIME ? "" : grid) + ")";
  }
}
