package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.jdbc.HighWaterMarks;
import dev.tidemark.jdbc.Mark;
import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.Loader;
import dev.tidemark.jdbc.internal.Verifier;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLTransactionRollbackException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The load's commands, its targets and its errors. */
class LoadCommandIT extends LoadTest {
  @ParameterizedTest
  @CsvSource({"SQLITE,SQLITE", "SQLITE,POSTGRES", "POSTGRES,SQLITE", "POSTGRES,POSTGRES"})
  void oddNamesAndAllKindsOfValuesCross(Kind source, Kind target) throws Exception {
    from = newDatabase(source);
    to = newDatabase(target);
    String table = "\"Or \"\"der\"\"; drop--?\"";
    execute(
        from,
        "CREATE TABLE "
            + table
            + " (\"select\" varchar(9), \"a b?\" bigint, \"Up\" numeric(9,2), f real, ok boolean, raw "
            + (source == Kind.SQLITE ? "blob" : "bytea")
            + ", doc json, code char(3), PRIMARY KEY (\"select\", \"a b?\"))",
        "INSERT INTO "
            + table
            + " VALUES ('it''s', 9007199254740993, 1.5, 0.1, true, "
            + (source == Kind.SQLITE ? "x'00ff'" : "'\\x00ff'")
            + ", '{\"a\": \"é\\\\\"}', 'a'),"
            + " ('it''s', 2, 1.5, NULL, NULL, NULL, NULL, NULL), ('NULL', 2, 1.5, -1e30, false, NULL, '[]', '')");
    LoadSpec spec =
        new LoadSpec("Or \"der\"; drop--?", "up", List.of("select", "a b?"), null, "0.5", 1);

    assertThat(load(spec).written()).isEqualTo(3);
    assertThat(load(spec))
        .extracting(Loader.Loaded::read, Loader.Loaded::written)
        .containsExactly(3L, 0L);
    assertThat(verify(spec))
        .extracting(Verifier.Verified::faults, Verifier.Verified::pending)
        .containsExactly(Map.of(), 0L);
    assertThat(rows(to, "SELECT \"a b?\", CAST(doc AS text) FROM " + table + " WHERE ok"))
        .containsExactly("[9007199254740993, {\"a\": \"é\\\\\"}]");
  }

  @ParameterizedTest
  @EnumSource
  void mistakesAreNamedAndLeaveTheMark(Kind kind) throws Exception {
    create(kind, "integer");
    insert("(1, 1), (2, 2)");
    load();
    execute(from, "UPDATE t SET note = 'same', c = 3");

    assertThatThrownBy(() -> load(new LoadSpec("tt", "c", List.of("id"), null, null, 2)))
        .hasMessageContaining("did you mean 't'");
    assertThatThrownBy(() -> load(new LoadSpec("t", "c", List.of("idd"), null, null, 2)))
        .hasMessageContaining("did you mean 'id'");
    assertThatThrownBy(() -> load(new LoadSpec("t", "id", List.of("id"), null, null, 2)))
        .hasMessageContaining("another cursor");
    assertThatThrownBy(() -> load(new LoadSpec("t", "c", List.of("note"), "other", null, 2)))
        .hasMessageContaining("several rows");
    assertThatThrownBy(() -> load(spec("5m"))).hasMessageContaining("plain number");
    execute(from, "ALTER TABLE t ADD COLUMN more text");
    assertThatThrownBy(this::load).hasMessageContaining("now column \"more\"");
    assertThat(mark()).isEqualTo("2");

    assertThat(command("load rewind --to " + to + " --mark 7").err())
        .contains("only be moved back");
    assertThat(command("load rewind --to " + to + " --mark same").status()).isZero();
    assertThatThrownBy(this::load).hasMessageContaining("has no column 'more'");
    execute(to, "ALTER TABLE t ADD COLUMN more text");
    assertThat(command("load LOAD").err())
        .contains("Read 2 rows: 2 new or changed", "The mark is now 3.");
    assertThat(command("load history --to " + to).out())
        .containsSubsequence("loaded", "rewound", "loaded");
    assertThat(command("load verify LOAD").out()).contains("0 missing, 0 stale, 0 deleted.");
    execute(to, "DROP TABLE t");
    assertThatThrownBy(this::load).hasMessageContaining("--mark start");
  }

  @ParameterizedTest
  @EnumSource
  void aTargetComputesItsOwnColumnsAndKeepsToOneSource(Kind kind) throws Exception {
    from = newDatabase(kind);
    to = newDatabase(kind);
    String table =
        "CREATE TABLE t (id integer PRIMARY KEY, twice integer GENERATED ALWAYS AS (2 * c) STORED, c integer)";
    execute(from, table, table.replace(" t ", " u "), "INSERT INTO t (id, c) VALUES (1, 21)");
    execute(to, table);

    assertThat(load().written()).isOne();
    assertCopied();
    assertThatThrownBy(() -> load(new LoadSpec("u", "c", List.of("id"), "t", null, 2)))
        .hasMessageContaining("from another table");
  }

  @Test
  void aLostConnectionIsSaidPlainly() throws Exception {
    create(Kind.POSTGRES, "integer");
    insert("(1, 1), (2, 2), (3, 3)");
    execute(
        to,
        "CREATE TABLE t (id integer PRIMARY KEY CHECK (CASE WHEN id < 3 THEN true ELSE pg_terminate_backend(pg_backend_pid()) END), c integer, note text)");

    assertThatThrownBy(this::load).hasMessageContaining("the connection was lost");
    assertThat(mark()).isEqualTo("2");
  }

  @Test
  void aPasswordComesFromTheEnvironmentAndGoesNowhere() throws Exception {
    create(Kind.POSTGRES, "integer");
    insert("(1, 1)");
    execute(from, "CREATE ROLE guarded LOGIN PASSWORD 's3cret'", "GRANT SELECT ON t TO guarded");
    from = from.replace("user=postgres", "user=guarded");
    String load = "load --to copy.db --table t --cursor c --id id --verbose --from " + from;

    assertThat(
            Tidemark.start(folder, List.of("env", "TIDEMARK_FROM_PASSWORD=s3cret"), load).waitFor())
        .isZero();
    assertThat(command(load + "&password=s3cret").status()).isZero();
    assertThat(Files.readString(folder.resolve("copy.db"), ISO_8859_1)).doesNotContain("s3cret");
    for (String wrong :
        List.of(
            load + "&password=s3cret2",
            load.replace("--from", "--form") + "&password=s3cret",
            load.replaceAll(":\\d+/", ":port/") + "&password=s3cret",
            load.replace("//", "//guarded:s3cret@"))) {
      assertThat(command(wrong).err()).contains("error: ").doesNotContain("s3cret");
    }
  }

  @Test
  void aFolderGetsEachChangeOnceThroughAKill() throws Exception {
    create(Kind.SQLITE, "integer");
    to = "files";
    execute(
        from,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000) INSERT INTO t SELECT i, i / 100, '=1+1' FROM n");
    Process killed =
        Tidemark.start(
            folder,
            "load --from " + from + " --to files --table t --cursor c --id id --page-size 7");
    Tidemark.await(
        killed, () -> folder.resolve("files/.t-00000001.csv.part").toFile().length() > 2000);
    killed.destroyForcibly().waitFor();

    assertThat(command("load LOAD").status()).isZero();
    execute(from, "UPDATE t SET c = 50, note = NULL WHERE id = 1");
    assertThat(command("load LOAD --out-format jsonl").status()).isZero();

    List<String> lines =
        new ArrayList<>(Files.readAllLines(folder.resolve("files/t-00000001.csv")));
    lines.addAll(Files.readAllLines(folder.resolve("files/t-00000002.csv")));
    assertThat(lines)
        .filteredOn(line -> !line.equals("id,c,note"))
        .hasSize(4000)
        .doesNotHaveDuplicates()
        .contains("1,0,'=1+1");
    assertThat(folder.resolve("files/t-00000003.jsonl"))
        .hasContent("{\"id\":1,\"c\":50,\"note\":null}");
    assertThat(command("load verify LOAD").status()).isZero();
    assertThat(command("load marks --to files").out()).containsPattern("t +50 +3 ");
    assertThat(command("load rewind --to files --mark start").status()).isZero();
    assertThat(command("load LOAD").err()).contains("4,000 new or changed");
  }

  @ParameterizedTest
  @EnumSource
  void ofTwoRunsWithTheSameMarkOnlyOneMovesIt(Kind kind) throws Exception {
    to = newDatabase(kind);
    Instant noon = Instant.parse("2024-01-01T12:00:00.000000001Z");
    try (Connection first = DriverManager.getConnection(to);
        Connection second = DriverManager.getConnection(to)) {
      HighWaterMarks marks = HighWaterMarks.in(first);
      Mark<Instant> stale = HighWaterMarks.in(second).read("job", Instant.class);
      Mark<Instant> mark = marks.advance(marks.read("job", Instant.class), noon);

      assertThatThrownBy(() -> HighWaterMarks.in(second).advance(stale, noon.plusSeconds(1)))
          .isInstanceOf(SQLTransactionRollbackException.class);
      assertThatThrownBy(() -> marks.advance(mark, noon.minusNanos(1)))
          .hasMessageContaining("only moves forward");
      assertThatThrownBy(() -> marks.read("job", Long.class))
          .hasMessageContaining("a timestamp with a zone");
      first.setAutoCommit(false);
      marks.advance(mark, noon.plusSeconds(5));
      first.rollback();
      assertThat(marks.read("job", Instant.class).value()).contains(noon);
      assertThat(marks.rewind(mark, null).value()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void controlTablesOfVersionOneAreReadAndNewerOnesRefused(Kind kind) throws Exception {
    create(kind, "integer");
    insert("(1, 1), (2, 5), (3, 6)");
    execute(
        to,
        "CREATE TABLE t (id integer PRIMARY KEY, c integer, note text)",
        "CREATE TABLE tidemark_format (version BIGINT PRIMARY KEY)",
        "INSERT INTO tidemark_format VALUES (1)",
        "CREATE TABLE tidemark_marks (name TEXT PRIMARY KEY, run BIGINT, kind TEXT, mark TEXT, source TEXT, shape TEXT, waiting_mark TEXT, waiting_for TEXT)",
        "INSERT INTO tidemark_marks VALUES ('t', 4, 'NUMBER', '5', '', 'cursor \"c\"\nid \"id\"\ncolumn \"c\" integer\ncolumn \"id\" integer\ncolumn \"note\" text', '6', '3/7 731')",
        "CREATE TABLE tidemark_runs (name TEXT, run BIGINT, started TEXT, updated TEXT, outcome TEXT, mark_before TEXT, mark_after TEXT,"
            + " rows_read BIGINT DEFAULT 0, rows_written BIGINT DEFAULT 0, file_bytes BIGINT DEFAULT 0, PRIMARY KEY (name, run))");

    assertThat(load())
        .extracting(Loader.Loaded::markBefore, Loader.Loaded::read)
        .containsExactly("5", 2L);
    execute(to, "UPDATE tidemark_format SET version = 2");
    assertThatThrownBy(this::load).hasMessageContaining("newer Tidemark");
  }
}
