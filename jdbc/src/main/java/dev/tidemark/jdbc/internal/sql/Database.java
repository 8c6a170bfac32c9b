package dev.tidemark.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What differs between SQLite and PostgreSQL. Its connection is in a transaction until told
 * otherwise.
 */
public sealed interface Database extends AutoCloseable permits Sqlite, Postgres {
  /** How a row compares with the one that has its id in a table. */
  enum Match {
    SAME,
    DIFFERENT,
    MISSING
  }

  Connection connection();

  Address address();

  Optional<Table> table(String name) throws SQLException;

  List<String> tableNames() throws SQLException;

  /** The quoted name for a table that does not exist yet. */
  String nameForNew(String table) throws SQLException;

  /** The type to declare for a column of the other database. */
  String typeFor(Column.Family family);

  @Nullable Object read(ResultSet row, int index, Column column) throws SQLException;

  /** A value that was read from that column, for comparing with it. */
  Sql bind(Column column, Object value);

  /** The same for a mark, or for a value that was worked out from one. */
  Sql bindMark(Column cursor, String mark);

  /**
   * Inserts or updates the rows, leaves alone those that are the same, and returns how many it
   * wrote.
   */
  long upsert(Table table, List<Column> columns, List<Column> id, List<@Nullable Object[]> rows)
      throws SQLException;

  /** For each row, how it compares. */
  List<Match> compare(
      Table table, List<Column> columns, List<Column> id, List<@Nullable Object[]> rows)
      throws SQLException;

  @Override
  default void close() {
    try {
      connection().close();
    } catch (SQLException alreadyGone) {
      // All that counts has been committed, and the server discards the rest.
    }
  }

  /** The clause that makes an insert an upsert, for a table called t. */
  static String onConflict(List<Column> columns, List<Column> id, String differs) {
    List<Column> others = columns.stream().filter(column -> !id.contains(column)).toList();
    return " ON CONFLICT ("
        + Column.list("", id)
        + ") DO "
        + (others.isEmpty()
            ? "NOTHING"
            : "UPDATE SET "
                + Column.join(
                    others, ", ", column -> column.quoted() + " = excluded." + column.quoted())
                + " WHERE "
                + differs);
  }
}
