package dev.tidemark.engine;

import dev.tidemark.job.Aggregator;
import dev.tidemark.job.internal.AggregateSpec;
import dev.tidemark.job.internal.Decimal;
import dev.tidemark.job.internal.DecimalColumn;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Typed aggregates, taken apart into the engine's aggregates and the columns that feed them. */
final class AggregatePlan<E> {
  private final List<AggregateSpec> specs = new ArrayList<>();
  private final List<Function<? super E, ? extends @Nullable Number>> columns = new ArrayList<>();

  /** Returns the aggregate's index in a result. */
  int addNumeric(
      AggregateSpec.Operation operation, Function<? super E, ? extends @Nullable Number> value) {
    columns.add(value);
    specs.add(new AggregateSpec.OfColumn(operation, "value " + columns.size()));
    return specs.size() - 1;
  }

  /** Returns the aggregate's index in a result. */
  int addCustom(Aggregator<? super E, ?, ?> aggregator) {
    specs.add(new AggregateSpec.Custom(aggregator));
    return specs.size() - 1;
  }

  List<AggregateSpec> specs() {
    return specs;
  }

  /** Puts the event's values into the row. Returns what is wrong with one, if anything is. */
  @Nullable String writeValues(E event, EventBatch batch, int row) {
    for (int index = 0; index < columns.size(); index++) {
      Number value = columns.get(index).apply(event);
      if (!write(value, batch.values(index), row)) {
        return Texts.quote(String.valueOf(value)) + " is not a finite number within the limits";
      }
    }
    return null;
  }

  private static boolean write(@Nullable Number value, DecimalColumn column, int row) {
    if (value == null) {
      column.setMissing(row);
      return true;
    }
    if (value instanceof Long || value instanceof Integer) {
      column.set(row, value.longValue(), 0);
      return true;
    }
    try {
      BigDecimal exact = value instanceof BigDecimal big ? big : new BigDecimal(value.toString());
      if (!Decimal.isWithinLimits(exact)) {
        return false;
      }
      column.set(row, exact);
      return true;
    } catch (NumberFormatException notFinite) {
      return false;
    }
  }
}
