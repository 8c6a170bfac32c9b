package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.ByteDictionary;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.DecimalColumn;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.Keys;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Says whether a filter keeps a row. One thread owns it. */
public interface RowTest {
  boolean passes(EventBatch batch, int row);

  /** A new test of all the filter's conditions. A missing number passes only a negated one. */
  static RowTest of(StageSpec.Filter filter, Plan plan) {
    ColumnIndex columns = plan.columnsOf(filter.input());
    List<RowTest> tests = new ArrayList<>();
    for (Condition condition : filter.conditions()) {
      tests.add(
          plan.comparesNumbers(filter, condition)
              ? ofNumber(condition, columns.valueIndex(condition.column()))
              : ofText(condition, columns.select(List.of(condition.column()))));
    }
    RowTest[] all = tests.toArray(new RowTest[0]);
    return (batch, row) -> {
      for (RowTest test : all) {
        if (!test.passes(batch, row)) {
          return false;
        }
      }
      return true;
    };
  }

  private static RowTest ofText(Condition condition, FieldSelector field) {
    ByteDictionary wanted = new ByteDictionary();
    for (String operand : condition.operands()) {
      Bytes text = new Bytes();
      Keys.appendColumn(operand, text);
      wanted.intern(text.array(), 0, text.length());
    }
    boolean negated = condition.operator().isNegated();
    return (batch, row) -> {
      field.select(batch, row);
      return wanted.contains(field.array(), field.start(), field.length()) != negated;
    };
  }

  private static RowTest ofNumber(Condition condition, int column) {
    BigDecimal[] operands = condition.numbers().toArray(new BigDecimal[0]);
    Condition.Operator operator = condition.operator();
    return (batch, row) -> {
      DecimalColumn values = batch.values(column);
      int scale = values.scale(row);
      if (scale == DecimalColumn.MISSING) {
        return operator.isNegated();
      }
      BigDecimal value =
          scale == DecimalColumn.BIG
              ? values.big(row)
              : BigDecimal.valueOf(values.unscaled(row), scale);
      return switch (operator) {
        case BELOW -> value.compareTo(operands[0]) < 0;
        case AT_MOST -> value.compareTo(operands[0]) <= 0;
        case ABOVE -> value.compareTo(operands[0]) > 0;
        case AT_LEAST -> value.compareTo(operands[0]) >= 0;
        case EQUAL, NOT_EQUAL, IN, NOT_IN -> isAmong(value, operands) != operator.isNegated();
      };
    };
  }

  private static boolean isAmong(BigDecimal value, BigDecimal[] operands) {
    for (BigDecimal operand : operands) {
      if (value.compareTo(operand) == 0) {
        return true;
      }
    }
    return false;
  }
}
