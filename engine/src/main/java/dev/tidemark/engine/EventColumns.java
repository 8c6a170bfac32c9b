package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.internal.Decimal;
import dev.tidemark.job.internal.DecimalColumn;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.Shape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a stage needs of a user's event, as the text fields and values of a row. */
final class EventColumns<E> {
  static final List<String> KEY = List.of("key");

  private final List<Function<? super E, @Nullable String>> texts = new ArrayList<>();
  private final List<Function<? super E, ? extends @Nullable Number>> values = new ArrayList<>();
  private final List<String> textNames = new ArrayList<>();
  private final List<String> valueNames = new ArrayList<>();

  /** Columns that start with the one called {@link #KEY}. */
  static <E> EventColumns<E> keyedBy(Function<? super E, @Nullable String> key) {
    EventColumns<E> columns = new EventColumns<>();
    columns.texts.add(requireNonNull(key, "key"));
    columns.textNames.addAll(KEY);
    return columns;
  }

  /** Returns the column's name. */
  String addText(Function<? super E, @Nullable String> text) {
    texts.add(text);
    textNames.add("text " + texts.size());
    return textNames.get(textNames.size() - 1);
  }

  /** Returns the column's name. */
  String addValue(Function<? super E, ? extends @Nullable Number> value) {
    values.add(value);
    valueNames.add("value " + values.size());
    return valueNames.get(valueNames.size() - 1);
  }

  Shape shape() {
    return new Shape(textNames, valueNames);
  }

  /** Puts the columns into the started row. Returns what is wrong with a value, if anything is. */
  @Nullable String write(E event, EventBatch batch, int row) {
    for (int index = 0; index < texts.size(); index++) {
      if (index > 0) {
        batch.fields().append(Keys.SEPARATOR);
      }
      Keys.appendColumn(requireNonNullElse(texts.get(index).apply(event), ""), batch.fields());
    }
    for (int index = 0; index < values.size(); index++) {
      Number value = values.get(index).apply(event);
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
