package dev.tidemark.job.internal.expr;

import dev.tidemark.job.internal.data.DataType;
import java.util.List;

/**
 * A function whose types are settled. Two that are equal compute the same from the same arguments.
 * {@code toString} gives its name, which checkpoints may store.
 */
public interface ScalarFunction {
  DataType resultType();

  /** Most functions return {@link Loop#over}. One like CASE evaluates its arguments itself. */
  Evaluator newEvaluator(List<Expression> arguments);

  /** Whether the same arguments always give the same result, as the clock's functions do not. */
  default boolean isRepeatable() {
    return true;
  }

  /** Whether it returns its only argument unchanged, or else fails the row. */
  default boolean isCheckOnly() {
    return false;
  }

  /** A call as EXPLAIN shows it and checkpoints store it. */
  default String describe(List<String> arguments) {
    return this + "(" + String.join(", ", arguments) + ")";
  }
}
