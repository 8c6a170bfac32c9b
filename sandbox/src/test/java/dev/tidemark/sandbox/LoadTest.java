package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.LoadTarget;
import dev.tidemark.jdbc.internal.Loader;
import dev.tidemark.jdbc.internal.TableTarget;
import dev.tidemark.jdbc.internal.Verifier;
import dev.tidemark.jdbc.internal.sql.Address;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.jdbc.internal.sql.Sql;
import dev.tidemark.testkit.LocalPostgres;
import dev.tidemark.testkit.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the tests of loads share: one PostgreSQL server for all, and a source and a target for each.
 */
@Timeout(120)
abstract class LoadTest {
  enum Kind {
    SQLITE,
    POSTGRES
  }

  private static LocalPostgres postgres;

  @TempDir Path folder;
  String from;
  String to;
  final List<String> warnings = new ArrayList<>();

  String newDatabase(Kind kind) throws Exception {
    if (kind == Kind.SQLITE) {
      return "jdbc:sqlite:" + Files.createTempFile(folder, "data", ".db");
    }
    if (postgres == null) {
      postgres = new LocalPostgres(Prerequisites.need("PostgreSQL", LocalPostgres.programs()));
    }
    return postgres.newDatabase();
  }

  /** A table t with the id id and the cursor c. */
  void create(Kind kind, String cursorType) throws Exception {
    from = newDatabase(kind);
    to = newDatabase(kind);
    execute(from, "CREATE TABLE t (id integer PRIMARY KEY, c " + cursorType + ", note text)");
  }

  static void execute(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      execute(connection, statements);
    }
  }

  static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  Connection transaction(String... statements) throws SQLException {
    Connection connection = DriverManager.getConnection(from);
    connection.setAutoCommit(false);
    execute(connection, statements);
    return connection;
  }

  void insert(String values) throws SQLException {
    execute(from, "INSERT INTO t (id, c) VALUES " + values);
  }

  static List<String> rows(String url, String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return Sql.of(query).rows(connection).stream().map(Object::toString).toList();
    }
  }

  void assertCopied() throws SQLException {
    assertThat(rows(to, "SELECT * FROM t ORDER BY id"))
        .isEqualTo(rows(from, "SELECT * FROM t ORDER BY id"));
  }

  static LoadSpec spec(String overlap) {
    return new LoadSpec("t", "c", List.of("id"), null, overlap, 2);
  }

  Loader.Loaded load() {
    return load(spec(null));
  }

  Loader.Loaded load(LoadSpec spec) {
    try (Database source = new Address(from, null).open(false);
        LoadTarget target = new TableTarget(new Address(to, null).open(true))) {
      return Loader.run(spec, source, target, warnings::add);
    }
  }

  Verifier.Verified verify(LoadSpec spec) {
    try (Database source = new Address(from, null).open(false);
        LoadTarget target = new TableTarget(new Address(to, null).open(false))) {
      return Verifier.run(spec, source, target);
    }
  }

  String mark() throws SQLException {
    return rows(to, "SELECT mark FROM tidemark_marks").get(0).replaceAll("[\\[\\]]", "");
  }

  /** Runs the packaged program on this test's source and target. */
  Tidemark.Ended command(String arguments) throws Exception {
    return Tidemark.run(
        folder,
        arguments.replace(
            "LOAD", "--from " + from + " --to " + to + " --table t --cursor c --id id"));
  }
}
