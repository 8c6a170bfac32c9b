package dev.tidemark.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The standard job as a batch query, with the columns' types given so that nothing is sniffed. */
public final class DuckDbQuery {
  private DuckDbQuery() {}

  /** Takes the input, the output and the number of threads. */
  public static void main(String[] args) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("SET threads = " + Integer.parseInt(args[2]));
      statement.execute(
          """
          COPY (
            SELECT strftime(epoch_ms(w * 10000), '%%Y-%%m-%%dT%%H:%%M:%%SZ'), strftime(epoch_ms(w * 10000 + 10000), '%%Y-%%m-%%dT%%H:%%M:%%SZ'),
                   key, n, rtrim(rtrim(total::VARCHAR, '0'), '.')
            FROM (
              SELECT event_ms // 10000 AS w, key, count(*) AS n, sum(value) AS total
              FROM read_csv('%s', header = true, auto_detect = false, columns = {
                'event_ms': 'BIGINT', 'arrival_ms': 'BIGINT', 'partition': 'VARCHAR', 'key': 'VARCHAR', 'value': 'DECIMAL(18,2)'})
              GROUP BY ALL)
          ) TO '%s' (HEADER false)"""
              .formatted(args[0], args[1]));
    }
  }
}
