package dev.tidemark.sandbox;

import static dev.tidemark.testkit.Databases.execute;
import static dev.tidemark.testkit.Databases.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.Databases.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Loads by the packaged program: its commands, its heap of 128 MiB, and kills. */
@Timeout(180)
class LoadCommandIT {
  @TempDir Path folder;
  private String from;
  private String to;

  /** A table t with the id id and the cursor c. */
  private void create(Kind kind, String cursorType) throws Exception {
    from = Databases.create(kind, folder);
    to = Databases.create(kind, folder);
    execute(from, "CREATE TABLE t (id integer PRIMARY KEY, c " + cursorType + ", note text)");
  }

  /** LOAD stands for this test's source, target and table. */
  private Tidemark.Ended command(String arguments) throws Exception {
    return Tidemark.run(
        folder,
        arguments.replace(
            "LOAD", "--from " + from + " --to " + to + " --table t --cursor c --id id"));
  }

  private JsonNode summary() {
    return Tidemark.json(folder.resolve("summary.json"));
  }

  @Test
  void whatIsMissingIsInTheMessagesAndTheSummaryUntilARewind() throws Exception {
    create(Kind.SQLITE, "integer");
    execute(from, "INSERT INTO t (id, c) VALUES (1, 1), (2, 2)");
    assertThat(command("load LOAD").err())
        .contains("Read 2 rows: 2 new or changed", "The mark is now 2.");
    execute(to, "DELETE FROM t WHERE id = 1");

    String said = command("load LOAD --summary summary.json").err();
    assertThat(summary().at("/caveats/0/kind").asString()).isEqualTo("missing_rows");
    assertThat(said).contains("warning: " + summary().at("/caveats/0/message").asString());
    assertThat(command("load rewind --to " + to + " --mark 7").err())
        .contains("only be moved back");
    assertThat(command("load rewind --to " + to + " --mark start").status()).isZero();
    assertThat(command("load LOAD --summary summary.json").err()).contains("1 new or changed");
    assertThat(summary().get("caveats").toString()).isEqualTo("[]");
    assertThat(command("load history --to " + to).out())
        .containsSubsequence("loaded", "rewound", "loaded");
    assertThat(command("load verify LOAD").out()).contains("0 missing, 0 stale, 0 deleted.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      POSTGRES | text  | repeat('é', 50000)                   | POSTGRES
      POSTGRES | jsonb | to_jsonb(repeat('x', 100000))        | SQLITE
      SQLITE   | blob  | zeroblob(100000)                     | POSTGRES
      """)
  @Tag("extended")
  void wideRowsAfterNarrowOnesFitTheHeap(Kind source, String type, String wide, Kind target)
      throws Exception {
    from = Databases.create(source, folder);
    to = Databases.create(target, folder);
    execute(
        from,
        "CREATE TABLE t (id integer PRIMARY KEY, c integer, note " + type + ")",
        "CREATE INDEX by_cursor ON t (c)",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1600) INSERT INTO t SELECT i, i, CASE WHEN i > 100 THEN "
            + wide
            + " END FROM n");

    assertThat(command("load LOAD").err()).contains("Read 1,600 rows: 1,600 new");
    assertThat(command("load verify LOAD").out())
        .contains("Checked 1,600 rows: 0 missing, 0 stale, 0 deleted.");
  }

  @Test
  void aPasswordComesFromTheEnvironmentAndGoesNowhere() throws Exception {
    create(Kind.POSTGRES, "integer");
    execute(from, "INSERT INTO t VALUES (1, 1)");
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

  @Test
  @Tag("extended")
  void writersThatCommitOutOfOrderAndKillsLoseNothing() throws Exception {
    create(Kind.POSTGRES, "timestamptz DEFAULT now()");
    execute(
        from,
        "CREATE INDEX ON t (c)",
        "INSERT INTO t SELECT i, now() - i * interval '1 ms' FROM generate_series(1, 3000) i");
    AtomicBoolean isDone = new AtomicBoolean();
    ExecutorService writers = Executors.newFixedThreadPool(4);
    List<Future<?>> writing = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      Random dice = new Random(writer);
      int own = writer;
      writing.add(
          writers.submit(
              () -> {
                try (Connection connection = DriverManager.getConnection(from)) {
                  connection.setAutoCommit(false);
                  while (!isDone.get()) {
                    execute(
                        connection,
                        "SELECT pg_sleep(" + dice.nextDouble() * 0.3 * own + ")",
                        "INSERT INTO t (id, note) SELECT 4 * (i + "
                            + dice.nextInt(5000)
                            + ") + "
                            + own
                            + ", random() FROM generate_series(1, 5) i"
                            + " ON CONFLICT (id) DO UPDATE SET c = now(), note = excluded.note",
                        "SELECT pg_sleep(" + (0.02 + dice.nextDouble() * 0.3 * own) + ")");
                    connection.commit();
                  }
                }
                return null;
              }));
    }
    Random dice = new Random(5);
    for (int run = 0; run < 10; run++) {
      Process loader =
          Tidemark.start(
              folder,
              "load --from "
                  + from
                  + " --to "
                  + to
                  + " --table t --cursor c --id id --page-size 10");
      loader.waitFor(1000 + dice.nextInt(2000), TimeUnit.MILLISECONDS);
      loader.destroyForcibly().waitFor();
    }
    isDone.set(true);
    for (Future<?> writer : writing) {
      writer.get();
    }
    writers.shutdown();

    assertThat(command("load LOAD --summary summary.json").status()).isZero();
    assertThat(summary().get("previous_mark").isNull()).isFalse();
    assertThat(rows(to, "SELECT * FROM t ORDER BY id"))
        .isEqualTo(rows(from, "SELECT * FROM t ORDER BY id"));
  }
}
