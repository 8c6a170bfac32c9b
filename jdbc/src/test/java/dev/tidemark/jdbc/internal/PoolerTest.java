package dev.tidemark.jdbc.internal;

import static dev.tidemark.testkit.Databases.execute;
import static dev.tidemark.testkit.Databases.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.jdbc.HighWaterMarks;
import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.Databases.Kind;
import dev.tidemark.testkit.LocalPgBouncer;
import dev.tidemark.testkit.Prerequisites;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Behind PgBouncer, where each transaction may get another session, which other clients get too.
 */
class PoolerTest extends LoadFixture {

  private static final int SESSIONS = 3;
  private static final String SESSION_STATE =
      """
      SELECT current_setting('IntervalStyle'), current_setting('extra_float_digits'), current_setting('row_security'),
        current_setting('default_transaction_isolation'), (SELECT count(*) FROM pg_prepared_statements),
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'), to_regclass('tidemark_scratch')""";
  private static final String UNTOUCHED = "[sql_standard, -3, on, serializable, 0, 0, null]";

  private LocalPgBouncer pooler;

  @BeforeEach
  void start() throws Exception {
    pooler = new LocalPgBouncer(Prerequisites.need("pgbouncer"), Databases.postgres());
  }

  @AfterEach
  void stop() throws IOException {
    if (pooler != null) {
      pooler.close();
    }
  }

  /** A database whose sessions all begin with settings that would spoil a load. */
  private String newPooledDatabase() throws Exception {
    String url = newDatabase(Kind.POSTGRES);
    for (String setting :
        List.of(
            "IntervalStyle = sql_standard",
            "extra_float_digits = -3",
            "default_transaction_isolation = serializable")) {
      execute(url, "ALTER DATABASE " + url.replaceAll(".*/|\\?.*", "") + " SET " + setting);
    }
    String pooled = pooler.inFrontOf(url);
    assertThat(stateOfEachSession(pooled)).containsOnly(UNTOUCHED);
    return pooled;
  }

  /**
   * Transactions that are open together make the pooler use, and at first open, as many sessions.
   */
  private static List<String> stateOfEachSession(String url) throws SQLException {
    List<Connection> clients = new ArrayList<>();
    List<String> states = new ArrayList<>();
    for (int i = 0; i < SESSIONS; i++) {
      Connection client = DriverManager.getConnection(url + "&prepareThreshold=0");
      clients.add(client);
      client.setAutoCommit(false);
      states.addAll(rows(client, SESSION_STATE));
    }
    for (Connection client : clients) {
      client.commit();
      client.close();
    }
    return states;
  }

  @Test
  void aLoadHasItsSettingsInEverySessionAndLeavesNothingInAny() throws Exception {
    from = newPooledDatabase();
    to = newPooledDatabase();
    execute(
        from,
        "CREATE TABLE t AS SELECT i::text AS id, now() - i * interval '1 s' AS c, 0.1::float8 + 0.2::float8 AS f, interval '-1 day -2 hours' AS span FROM generate_series(1, 40) i");
    execute(to, "CREATE TABLE t (id varchar(9) PRIMARY KEY, c timestamptz, f float8, span text)");

    assertThat(load().written()).isEqualTo(40);
    assertThat(verify(spec(null)))
        .extracting(Verifier.Verified::faults, Verifier.Verified::pending)
        .containsExactly(Map.of(), 0L);
    rewind("start");
    assertThat(load().written()).isZero();

    assertThat(rows(to, "SELECT DISTINCT f = 0.1::float8 + 0.2::float8, span FROM t"))
        .containsExactly("[true, -1 days -02:00:00]");
    assertThat(stateOfEachSession(from)).containsOnly(UNTOUCHED);
    assertThat(stateOfEachSession(to)).containsOnly(UNTOUCHED);
  }

  @Test
  void marksOnAUsersConnectionLeaveNothingEither() throws Exception {
    to = newPooledDatabase();
    try (Connection connection = DriverManager.getConnection(to + "&prepareThreshold=0")) {
      HighWaterMarks marks = HighWaterMarks.in(connection);
      for (long value = 1; value <= 10; value++) {
        marks.advance(marks.read("job", Long.class), value);
      }

      assertThat(marks.read("job", Long.class).value()).contains(10L);
      assertThat(connection.getAutoCommit()).isTrue();
    }
    assertThat(stateOfEachSession(to)).containsOnly(UNTOUCHED);
  }
}
