package dev.tidemark.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tidemark.jdbc.internal.RejectedRow;
import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.jdbc.internal.sql.Column;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.jdbc.internal.sql.MySql;
import dev.tidemark.jdbc.internal.sql.Sql;
import dev.tidemark.jdbc.internal.sql.Table;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table that has been checked against a job's results, and the statements that write those. */
final class ResultTable {
  /**
   * PostgreSQL's state for a key that its index cannot hold, and any database's for a long text.
   */
  private static final Set<String> TOO_LONG = Set.of("54000", "22001");

  private interface Write {
    void run(List<@Nullable Object[]> rows) throws SQLException;
  }

  private final Table table;
  private final List<Column> columns;
  private final List<Integer> keyPlaces;
  private final List<Column> key;
  private final boolean hasUniqueKey;
  private final @Nullable SessionBounds sessions;
  private final List<ColumnValues> values = new ArrayList<>();

  private ResultTable(
      Database database,
      Table table,
      List<Column> columns,
      TableLayout layout,
      @Nullable SessionBounds sessions,
      Consumer<String> warnings) {
    this.sessions = sessions;
    this.table = table;
    this.columns = database instanceof MySql ? withTimesAsText(columns, layout) : columns;
    keyPlaces = layout.key();
    key = keyPlaces.stream().map(this.columns::get).toList();
    hasUniqueKey = !table.keysOn(key).isEmpty();
    for (int i = 0; i < columns.size(); i++) {
      values.add(
          new ColumnValues(
              layout.schema().column(i).type(),
              columns.get(i),
              keyPlaces.contains(i),
              database,
              warnings));
    }
  }

  /** A result's time already has the server's own form, and parsing it again would be slow. */
  private static List<Column> withTimesAsText(List<Column> columns, TableLayout layout) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                layout.schema().column(i).type().isTimestamp()
                        && columns.get(i).timeKind().isPresent()
                    ? Column.plain(columns.get(i).name(), Column.Family.TEXT, "")
                    : columns.get(i))
        .toList();
  }

  /** Creates the table if it is missing. */
  static ResultTable open(
      Database database,
      TableAddress address,
      TableLayout layout,
      @Nullable SessionBounds sessions,
      Notices notices)
      throws SQLException {
    TableCheck check = new TableCheck(database, address, layout);
    check.checkResults();
    if (database.table(address.table()).isEmpty()) {
      Sql.of(NewTable.statement(database, address.table(), layout)).run(database.connection());
    }
    Table table = database.table(address.table()).orElseThrow();
    return new ResultTable(
        database,
        table,
        check.columnsIn(table),
        layout,
        sessions,
        warning -> notices.warning("in " + address + ", " + warning));
  }

  boolean hasKey() {
    return !key.isEmpty();
  }

  /** Appends the rows, or leaves the table with the last that each key has among them. */
  void write(Database database, List<ResultRow> page) throws SQLException {
    List<@Nullable Object[]> inserts = new ArrayList<>();
    List<@Nullable Object[]> upserts = new ArrayList<>();
    List<@Nullable Object[]> deletes = new ArrayList<>();
    for (ResultRow result : hasKey() ? lastOfEachKey(page) : page) {
      @Nullable Object[] row = convert(result);
      if (sessions != null && isKeyedByBounds(sessions)) {
        deleteSessionsWithin(database, sessions, row);
      }
      if (!hasKey()) {
        inserts.add(row);
      } else if (result.isRetracted()) {
        deletes.add(row);
      } else if (hasUniqueKey && !hasNullKey(row)) {
        upserts.add(row);
      } else {
        // No unique index takes two nulls for equal.
        deletes.add(row);
        inserts.add(row);
      }
    }
    run(database, deletes, rows -> delete(database, rows));
    run(database, upserts, rows -> database.put(table, columns, key, rows));
    run(database, inserts, rows -> database.insert(table.sql(), columns, rows));
  }

  private Collection<ResultRow> lastOfEachKey(List<ResultRow> page) {
    Map<List<@Nullable Object>, ResultRow> last = new LinkedHashMap<>(2 * page.size());
    for (ResultRow row : page) {
      last.put(Arrays.asList(keyOf(row.values())), row);
    }
    return last.values();
  }

  private @Nullable Object[] keyOf(@Nullable Object[] row) {
    @Nullable Object[] parts = new Object[keyPlaces.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = row[keyPlaces.get(i)];
    }
    return parts;
  }

  private @Nullable Object[] convert(ResultRow result) throws SQLException {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      Object value = result.values()[i];
      row[i] = value == null ? null : values.get(i).convert(value);
    }
    return row;
  }

  private boolean hasNullKey(@Nullable Object[] row) {
    for (int place : keyPlaces) {
      if (row[place] == null) {
        return true;
      }
    }
    return false;
  }

  private void run(Database database, List<@Nullable Object[]> rows, Write write)
      throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    try {
      new RejectedRow(database, table, columns, key)
          .namedIfAny(
              rows,
              some -> {
                write.run(some);
                return true;
              });
    } catch (SQLException e) {
      if (hasUniqueKey && TOO_LONG.contains(String.valueOf(e.getSQLState()))) {
        throw new SQLException(
            e.getMessage()
                + "; for keys of any length, use a column of unlimited text, and an index that is not unique in place of the key",
            e.getSQLState(),
            e);
      }
      throw e;
    }
  }

  private void delete(Database database, List<@Nullable Object[]> rows) throws SQLException {
    List<@Nullable Object[]> keys = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      if (hasNullKey(row)) {
        deleteWithNullKey(database, row);
      } else {
        keys.add(keyOf(row));
      }
    }
    if (!keys.isEmpty()) {
      database.delete(table, key, keys);
    }
  }

  private void deleteWithNullKey(Database database, @Nullable Object[] row) throws SQLException {
    deleteWhereEqual(database, keyPlaces, row).run(database.connection());
  }

  private boolean isKeyedByBounds(SessionBounds bounds) {
    return keyPlaces.contains(bounds.start()) || keyPlaces.contains(bounds.end());
  }

  /**
   * Further rows can only lengthen and merge sessions, so each that this one replaces lies within
   * it. Deleting the whole range instead would lose the pieces of a session that reaches outside.
   */
  private void deleteSessionsWithin(Database database, SessionBounds bounds, @Nullable Object[] row)
      throws SQLException {
    List<Integer> others =
        keyPlaces.stream()
            .filter(place -> place != bounds.start() && place != bounds.end())
            .toList();
    Column start = columns.get(bounds.start());
    Column end = columns.get(bounds.end());
    Sql from = database.bind(start, requireNonNull(row[bounds.start()]));
    Sql until = database.bind(end, requireNonNull(row[bounds.end()]));
    // Bounding both columns on both sides lets an index on either serve.
    deleteWhereEqual(database, others, row)
        .and(Sql.of(start.quoted() + " BETWEEN ").then(from).then(" AND ").then(until))
        .and(Sql.of(end.quoted() + " BETWEEN ").then(from).then(" AND ").then(until))
        .run(database.connection());
  }

  private Sql deleteWhereEqual(Database database, List<Integer> places, @Nullable Object[] row) {
    Sql delete = Sql.of("DELETE FROM " + table.sql() + " WHERE true");
    for (int place : places) {
      Column column = columns.get(place);
      Object value = row[place];
      delete =
          delete.and(
              value == null
                  ? Sql.of(column.quoted() + " IS NULL")
                  : Sql.of(column.quoted() + " = ").then(database.bind(column, value)));
    }
    return delete;
  }
}
