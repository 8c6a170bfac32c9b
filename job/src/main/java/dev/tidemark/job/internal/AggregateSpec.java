package dev.tidemark.job.internal;

import dev.tidemark.job.Aggregator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One aggregate of a job. */
public sealed interface AggregateSpec {
  /** The exact aggregates of a decimal column. They skip missing values. */
  enum Operation {
    SUM,
    MIN,
    MAX,
    AVG;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Count() implements AggregateSpec {}

  record OfColumn(Operation operation, String column) implements AggregateSpec {}

  /** Reads the batch's attached events. */
  record Custom(Aggregator<?, ?, ?> aggregator) implements AggregateSpec {}

  /** The columns that those aggregates read, each once. */
  static List<String> columnsOf(List<AggregateSpec> aggregates) {
    Set<String> columns = new LinkedHashSet<>();
    for (AggregateSpec aggregate : aggregates) {
      if (aggregate instanceof OfColumn ofColumn) {
        columns.add(ofColumn.column());
      }
    }
    return List.copyOf(columns);
  }

  /** Reads {@code count} or {@code sum:amount}, and likewise min, max and avg. */
  static AggregateSpec parse(String text) {
    String[] parts = text.split(":", 2);
    String name = parts[0].strip().toLowerCase(Locale.ROOT);
    if (name.equals("count") && parts.length == 1) {
      return new Count();
    }
    for (Operation operation : Operation.values()) {
      if (operation.label().equals(name) && parts.length == 2 && !parts[1].isBlank()) {
        return new OfColumn(operation, parts[1].strip());
      }
    }
    throw new IllegalArgumentException(
        "'"
            + text
            + "' is not an aggregate; use count, sum:COLUMN, min:COLUMN, max:COLUMN"
            + " or avg:COLUMN");
  }
}
