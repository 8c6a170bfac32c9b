package dev.tidemark.jdbc.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.jdbc.internal.sql.Column.Family;
import dev.tidemark.job.internal.Texts;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQLite, where a value has a type of its own, whatever its column declares. */
public record Sqlite(Connection connection, Address address) implements Database {
  @Override
  public Optional<Table> table(String given) throws SQLException {
    String name =
        Sql.of("SELECT name FROM sqlite_master WHERE name = ? COLLATE NOCASE", given)
            .value(connection)
            .orElse(given)
            .toString();
    List<Column> columns = new ArrayList<>();
    for (List<@Nullable Object> row :
        Sql.of("SELECT name, type, hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1", name)
            .rows(connection)) {
      String declared = String.valueOf(row.get(1));
      Family family = familyOf(declared.toUpperCase(Locale.ROOT));
      // A declared type can be any text, and ANY means something else outside a strict table.
      boolean isPlain =
          declared.matches(
              "(?i)(?!any$)([a-z0-9_]+( (precision|varying|big int|with(out)? time zone))?( ?\\(\\d+(, ?\\d+)?\\))?)?");
      columns.add(
          new Column(
              String.valueOf(row.get(0)),
              family,
              isPlain ? declared : "",
              "",
              !Objects.equals(row.get(2), 0L)));
    }
    Sql indexes =
        Sql.of(
            """
        SELECT '', 1, name, pk FROM pragma_table_info(?1) WHERE pk > 0 UNION ALL
        SELECT i.name, i."unique", c.name, c.seqno FROM pragma_index_list(?1) i, pragma_index_info(i.name) c WHERE NOT i.partial
        ORDER BY 1, 4""",
            name);
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(Table.of(name, Column.quote(name), columns, indexes.rows(connection)));
  }

  private static Family familyOf(String declared) {
    if (declared.contains("INT")) {
      return Family.INTEGER;
    }
    if (declared.matches(".*(REAL|FLOA|DOUB).*")) {
      return Family.FLOAT;
    }
    if (declared.matches("NUMERIC.*|DECIMAL.*")) {
      return Family.DECIMAL;
    }
    return declared.contains("BLOB")
        ? Family.BYTES
        : declared.startsWith("BOOL") ? Family.BOOLEAN : Family.TEXT;
  }

  @Override
  public List<String> tableNames() throws SQLException {
    return Sql.of("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        .rows(connection)
        .stream()
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }

  @Override
  public String nameForNew(String table) {
    return Column.quote(table);
  }

  /** SQLite would round an exact number to a double, so it is kept as text. */
  @Override
  public String typeFor(Family family) {
    return switch (family) {
      case INTEGER, BOOLEAN -> "INTEGER";
      case FLOAT -> "REAL";
      case BYTES -> "BLOB";
      case DECIMAL, TEXT -> "TEXT";
    };
  }

  @Override
  public @Nullable Object read(ResultSet row, int index, Column column) throws SQLException {
    Object value = Sql.widened(row.getObject(index));
    if (value instanceof String text
        && text.indexOf('\uFFFD') >= 0
        && !Arrays.equals(text.getBytes(UTF_8), row.getBytes(index))) {
      throw new SQLDataException(
          Texts.quote(text)
              + " in column "
              + Texts.quote(column.name())
              + " is not UTF-8; convert it, or store it as a blob");
    }
    return value;
  }

  @Override
  public Sql bind(Column column, Object value) {
    return Sql.of("?", value);
  }

  @Override
  public Sql bindMark(Column cursor, String mark) {
    return Sql.of(
        "?",
        mark.matches("-?\\d+") && new BigInteger(mark).bitLength() < Long.SIZE
            ? (Object) Long.valueOf(mark)
            : CursorKind.NUMBER.tryParse(mark).isPresent() ? (Object) Double.valueOf(mark) : mark);
  }

  @Override
  public long upsert(
      Table table, List<Column> columns, List<Column> id, List<@Nullable Object[]> rows)
      throws SQLException {
    return IntStream.of(upsertEach(table, columns, id, rows)).sum();
  }

  /** For each row, 1 if it was written and 0 if it was the same. */
  public int[] upsertEach(
      Table table, List<Column> columns, List<Column> id, List<@Nullable Object[]> rows)
      throws SQLException {
    String differs =
        Column.join(
            columns,
            " OR ",
            column ->
                "t." + column.quoted() + " IS NOT excluded." + column.quoted() + " COLLATE BINARY");
    String sql =
        "INSERT INTO "
            + table.sql()
            + " AS t ("
            + Column.list("", columns)
            + ") VALUES ("
            + Column.join(columns, ", ", column -> "?")
            + ")"
            + Database.onConflict(columns, id, differs);
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (@Nullable Object[] row : rows) {
        bindAll(insert, row);
        insert.addBatch();
      }
      return insert.executeBatch();
    }
  }

  private static void bindAll(PreparedStatement statement, @Nullable Object[] row)
      throws SQLException {
    for (int i = 0; i < row.length; i++) {
      statement.setObject(i + 1, row[i]);
    }
  }

  @Override
  public List<Match> compare(
      Table table, List<Column> columns, List<Column> id, List<@Nullable Object[]> rows)
      throws SQLException {
    String sql =
        "SELECT "
            + Column.join(
                columns,
                " AND ",
                column ->
                    column.quoted() + " IS ?" + (columns.indexOf(column) + 1) + " COLLATE BINARY")
            + " FROM "
            + table.sql()
            + " WHERE "
            + Column.join(
                id, " AND ", column -> column.quoted() + " = ?" + (columns.indexOf(column) + 1));
    List<Match> matches = new ArrayList<>();
    try (PreparedStatement lookUp = connection.prepareStatement(sql)) {
      for (@Nullable Object[] row : rows) {
        bindAll(lookUp, row);
        try (ResultSet found = lookUp.executeQuery()) {
          matches.add(
              !found.next() ? Match.MISSING : found.getBoolean(1) ? Match.SAME : Match.DIFFERENT);
        }
      }
    }
    return matches;
  }
}
