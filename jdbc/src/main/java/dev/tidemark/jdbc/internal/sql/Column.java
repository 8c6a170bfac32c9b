package dev.tidemark.jdbc.internal.sql;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A column of a table. Its values travel as {@code Long}, {@code Double}, {@code byte[]} or {@code
 * String}, which no time zone or driver can round.
 *
 * @param declared its type as its own database would declare it again
 * @param castTo on PostgreSQL, its type without a length, which a cast would cut values to
 */
public record Column(
    String name, Column.Family family, String declared, String castTo, boolean isGenerated) {
  /** What the other database needs to know of a type. */
  public enum Family {
    INTEGER,
    FLOAT,
    DECIMAL,
    BOOLEAN,
    BYTES,
    TEXT
  }

  public String quoted() {
    return quote(name);
  }

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Those columns with commas between them, each after that prefix. */
  public static String list(String prefix, List<Column> columns) {
    return join(columns, ", ", column -> prefix + column.quoted());
  }

  public static String join(List<Column> columns, String separator, Function<Column, String> sql) {
    return columns.stream().map(sql).collect(Collectors.joining(separator));
  }

  /** A value as PostgreSQL reads it, and as it is shown. */
  public static String text(Object value) {
    return value instanceof byte[] bytes
        ? "\\x" + HexFormat.of().formatHex(bytes)
        : value.toString();
  }
}
