package dev.tidemark.sql.query;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.expr.Evaluator;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.expr.ScalarFunction;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import java.util.List;

/** Passes a value on to a column that is declared NOT NULL, and fails its row if it is null. */
record NotNull(String column, DataType resultType) implements ScalarFunction {
  @Override
  public Evaluator newEvaluator(List<Expression> arguments) {
    Evaluator value = arguments.get(0).newEvaluator();
    return (batch, rows) -> {
      Vector values = value.evaluate(batch, rows);
      for (int i = 0; i < rows.size(); i++) {
        if (values.isNull(rows.row(i))) {
          throw new UnreadableRowException(
              "its value for the column "
                  + Texts.quote(column)
                  + " is null, and that column is NOT NULL");
        }
      }
      return values;
    };
  }

  @Override
  public boolean isCheckOnly() {
    return true;
  }

  @Override
  public String toString() {
    return "NOT_NULL";
  }
}
