package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.FieldSelector;
import java.util.List;

/** Finds the columns that a stage names in the rows that it reads. */
public interface ColumnIndex {
  /** A new selector of those text columns. */
  FieldSelector select(List<String> columns);

  /** The column's position among the values. */
  int valueIndex(String column);
}
