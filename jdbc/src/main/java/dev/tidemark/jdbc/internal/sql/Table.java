package dev.tidemark.jdbc.internal.sql;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Nearest;
import dev.tidemark.job.internal.Texts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view that exists.
 *
 * @param name without its schema
 * @param sql its quoted name
 * @param uniqueKeys the sets of columns that a constraint or an index keeps unique
 * @param indexed the columns that an index begins with
 */
public record Table(
    String name,
    String sql,
    List<Column> columns,
    Set<Set<String>> uniqueKeys,
    Set<String> indexed) {
  /** An exact match wins over one that differs in case. */
  public Optional<Column> find(String column) {
    return columns.stream()
        .filter(each -> each.name().equals(column))
        .findFirst()
        .or(
            () ->
                columns.stream().filter(each -> each.name().equalsIgnoreCase(column)).findFirst());
  }

  public Column column(String option, String column) {
    return find(column)
        .orElseThrow(
            () ->
                new UsageException(
                    option
                        + ": table "
                        + Texts.quote(name)
                        + " has no column "
                        + Texts.quote(column)
                        + "; did you mean "
                        + Texts.quote(
                            Nearest.of(column, columns.stream().map(Column::name).toList()))
                        + "?"));
  }

  static Table of(
      String name, String sql, List<Column> columns, List<List<@Nullable Object>> indexColumns) {
    Map<Object, Set<String>> unique = new HashMap<>();
    Map<Object, String> first = new HashMap<>();
    // Each row has the index, whether it is unique, and a column; an expression has no name.
    for (List<@Nullable Object> row : indexColumns) {
      String column = String.valueOf(row.get(2));
      first.putIfAbsent(row.get(0), column);
      if (Objects.equals(row.get(1), 1L)) {
        unique.computeIfAbsent(row.get(0), index -> new HashSet<>()).add(column);
      }
    }
    return new Table(name, sql, columns, Set.copyOf(unique.values()), Set.copyOf(first.values()));
  }
}
