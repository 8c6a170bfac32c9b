package dev.tidemark.jdbc.internal;

import dev.tidemark.jdbc.internal.sql.CursorKind;
import dev.tidemark.jdbc.internal.sql.IsoText;
import dev.tidemark.jdbc.internal.sql.Sql;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL shows of the transactions that may yet add rows to a table. */
record OpenTransactions(SourceTable source) {
  /** The oldest open transaction; if there is none, one that begins now. */
  record Oldest(Instant start, BigDecimal ageSeconds) {}

  private List<List<@Nullable Object>> ask(Sql query) {
    return source.ask(() -> query.rows(source.database().connection()));
  }

  Oldest oldest() {
    List<@Nullable Object> row =
        ask(Sql.of(
                """
        SELECT least(min(xact_start), now())::text, coalesce(extract(epoch FROM clock_timestamp() - min(xact_start)), 0)::text
        FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type NOT IN ('autovacuum worker', 'walsender')"""))
            .get(0);
    return new Oldest(
        IsoText.of(String.valueOf(row.get(0))).instant(),
        new BigDecimal(String.valueOf(row.get(1))));
  }

  /**
   * Those that hold a writer's lock on the table, prepared ones included. Every role may see locks.
   * For a view or a table with partitions, a write to any table counts. Each goes by its virtual id
   * and by its real one, since it gets the latter late and loses the former when it is prepared.
   */
  Set<String> writers() {
    return ask(
            Sql.of(
                """
        SELECT unnest(array_remove(ARRAY[l.virtualtransaction, x.transactionid::text], NULL))
        FROM pg_locks l JOIN pg_class c ON c.oid = ?::regclass
        LEFT JOIN pg_locks x ON x.virtualtransaction = l.virtualtransaction AND x.locktype = 'transactionid' AND x.granted
        WHERE l.mode = 'RowExclusiveLock' AND (l.relation = c.oid OR c.relkind <> 'r' OR c.relhassubclass)
          AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())""",
                source.table().sql()))
        .stream()
        .map(row -> String.valueOf(row.get(0)))
        .collect(Collectors.toSet());
  }

  /**
   * Where the guarantee does not hold, each with its remedy. An overlap is the user's answer to
   * all.
   */
  List<String> limits(CursorKind kind, boolean hasOverlap) {
    List<@Nullable Object> role =
        ask(Sql.of(
                "SELECT pg_is_in_recovery() OR (SELECT relkind IN ('m', 'f') FROM pg_class WHERE oid = ?::regclass),  pg_has_role('pg_read_all_stats', 'usage') AND current_setting('track_activities')::boolean, quote_ident(current_user)",
                source.table().sql()))
            .get(0);
    if (hasOverlap) {
      return List.of();
    }
    if (Objects.equals(role.get(0), true)) {
      return List.of(
          "a replica, a materialized view or a foreign table does not show its origin's open transactions, so a slow commit can be missed; load from the origin, or give --overlap");
    }
    List<String> limits = new ArrayList<>();
    if (kind == CursorKind.NUMBER) {
      limits.add(
          "a number does not say when its transaction began, so one that is drawn before its transaction writes the table can be missed;"
              + " use a timestamptz cursor, or give --overlap");
    } else if (!Objects.equals(role.get(1), true)) {
      limits.add(
          "this role may not see when other roles' transactions began, so one that has not written the table yet can be missed;"
              + " GRANT pg_read_all_stats TO "
              + role.get(2)
              + " and keep track_activities on, or give --overlap");
    }
    if (kind == CursorKind.LOCAL_TIME) {
      limits.add(
          "the cursor has no zone, so rows can be missed when the writers' clocks go back; use timestamptz, or give --overlap 1h");
    }
    return limits;
  }
}
