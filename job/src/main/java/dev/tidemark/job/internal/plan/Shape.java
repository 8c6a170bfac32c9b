package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.FieldSelector;
import java.util.List;

/**
 * The columns that a stream's rows carry beside their time, in the order in which a batch holds
 * them. A column that is used both ways is in both lists.
 */
public record Shape(List<String> texts, List<String> values) implements ColumnIndex {
  public Shape {
    texts = List.copyOf(texts);
    values = List.copyOf(values);
  }

  @Override
  public FieldSelector select(List<String> columns) {
    int[] picked = new int[columns.size()];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = texts.indexOf(columns.get(i));
    }
    return new FieldSelector(texts.size(), picked);
  }

  @Override
  public int valueIndex(String column) {
    return values.indexOf(column);
  }
}
