package dev.tidemark.jdbc.internal;

import static dev.tidemark.testkit.Databases.execute;
import static dev.tidemark.testkit.Databases.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.jdbc.internal.sql.Address;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.Databases.Kind;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A source and a target for each test of loads. */
@Timeout(120)
abstract class LoadFixture {
  @TempDir Path folder;
  String from;
  String to;
  final List<String> warnings = new ArrayList<>();

  @AfterEach
  void dropDatabases() throws SQLException {
    Databases.dropAll();
  }

  String newDatabase(Kind kind) throws Exception {
    return Databases.create(kind, folder);
  }

  /** A table t with the id id and the cursor c. */
  void create(Kind kind, String cursorType) throws Exception {
    from = newDatabase(kind);
    to = newDatabase(kind);
    execute(from, "CREATE TABLE t (id integer PRIMARY KEY, c " + cursorType + ", note text)");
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
        LoadTarget target = openTarget()) {
      return Loader.run(spec, source, target, warnings::add);
    }
  }

  Verifier.Verified verify(LoadSpec spec) {
    try (Database source = new Address(from, null).open(false);
        LoadTarget target = openTarget()) {
      return Verifier.run(spec, source, target);
    }
  }

  String mark() throws SQLException {
    return rows(to, "SELECT mark FROM tidemark_marks").get(0).replaceAll("[\\[\\]]", "");
  }

  static LoadSpec specOf(String table) {
    return new LoadSpec(table, "c", List.of("id"), null, null, 2);
  }

  LoadTarget openTarget() {
    return new TableTarget(new Address(to, null).open(true));
  }

  void rewind(String mark) {
    try (LoadTarget target = openTarget()) {
      MarkStore book = new MarkStore(target.database());
      book.rewind(book.mark(null), mark);
    }
  }

  /** The one caveat is of that kind, has those words, and was given as a warning too. */
  void assertCaveat(Loader.Loaded loaded, Caveat.Kind kind, String... words) {
    assertThat(loaded.caveats()).extracting(Caveat::kind).containsExactly(kind);
    assertThat(loaded.caveats().get(0).message()).contains(words).isIn(warnings);
  }
}
