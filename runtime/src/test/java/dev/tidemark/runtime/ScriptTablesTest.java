package dev.tidemark.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a script's options and settings reach its inputs and outputs. */
class ScriptTablesTest {
  private static final String FILE =
      "'connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv'";
  private static final String TOPIC =
      "'connector' = 'kafka', 'topic' = 't', 'properties.bootstrap.servers' = '127.0.0.1:1', 'format' = 'json'";
  private static final String COUNTS =
      "SELECT COUNT(*) AS n FROM TUMBLE(TABLE events, DESCRIPTOR(t), INTERVAL '10' SECOND)"
          + " GROUP BY window_start, window_end;";

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<String> said = new ArrayList<>();

  @BeforeEach
  void writeInput() throws IOException {
    write("in.csv", row("01", "a") + row("12", "b") + row("02", "c"));
  }

  private static String row(String seconds, String key) {
    return "2024-01-01 00:00:" + seconds + "," + key + "\n";
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).resolveSibling("."));
    return Files.writeString(folder.resolve(name), text);
  }

  private static String events(String watermark, String options) {
    return "CREATE TABLE events (t TIMESTAMP(3), k STRING, WATERMARK FOR t AS %s)\nWITH (%s);\n"
        .formatted(watermark, options);
  }

  private static String events(String options) {
    return events("t - INTERVAL '1' SECOND", options);
  }

  private JobRunner runner(String script) throws IOException {
    out.reset();
    return JobRunner.builder(write("job.sql", script))
        .stdout(out)
        .onNote(said::add)
        .onWarning(said::add)
        .build();
  }

  private Ledger run(String script) throws IOException {
    return runner(script).run().ledger();
  }

  private List<String> printed() {
    return out.toString(UTF_8).lines().toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "t | 09.998 | 0",
        "t | 09.999 | 1",
        "t - INTERVAL '2' SECOND | 11.998 | 0",
        "t - INTERVAL '2' SECOND | 11.999 | 1"
      })
  void theWatermarkIncludesItsOwnValue(String watermark, String highest, int late)
      throws IOException {
    write("in.csv", row(highest, "a") + row("05", "b"));

    assertThat(run(events(watermark, FILE) + COUNTS).late()).isEqualTo(late);
  }

  @Test
  void aDelayOfOurOwnReplacesTheDeclaredOne() throws IOException {
    assertThat(run(events(FILE) + COUNTS).late()).isEqualTo(1);
    assertThat(run(events(FILE + ", 'tidemark.delay' = '5s'") + COUNTS).late()).isZero();
  }

  @Test
  void aBatchFindsNoRowLate() throws IOException {
    run("SET 'execution.runtime-mode' = 'BATCH';\n" + events(FILE) + COUNTS);

    assertThat(printed()).containsExactly("n", "2", "1");
  }

  @Test
  void aFolderGivesItsVisibleFiles() throws IOException {
    write("data/one", row("01", "a"));
    write("data/below/two", row("02", "b"));
    write("data/_SUCCESS", "done");
    write("data/.staging/three", row("03", "c"));

    run(
        events(FILE.replace("in.csv", "file://" + folder.resolve("data")))
            + "SELECT k FROM events;");

    assertThat(printed()).containsExactlyInAnyOrder("k", "a", "b");
  }

  @Test
  void aHeaderIsReadByItsNamesOnRequest() throws IOException {
    write("in.csv", "k;t\na;2024-01-01 00:00:01\n");

    run(events(FILE + ", 'tidemark.no-header' = 'false'") + "SELECT k FROM events;");

    assertThat(printed()).containsExactly("k", "a");
  }

  @ParameterizedTest
  @CsvSource({"results/keys, results/keys/part-0.csv", "results/keys.csv, results/keys.csv"})
  void aSinksPathIsAFolderUnlessItNamesAFile(String path, String file) throws IOException {
    run(
        events(FILE)
            + "CREATE TABLE keys (k STRING, n INT) WITH (%s, 'csv.field-delimiter' = '\\t');"
                .formatted(FILE.replace("in.csv", path))
            + "INSERT INTO keys SELECT k, 1 FROM events;");

    assertThat(folder.resolve(file)).hasContent("a\t1\nb\t1\nc\t1\n");
  }

  @Test
  void severalInsertsAreOneJob() throws IOException {
    Ledger ledger =
        run(
            events(FILE)
                + """
                CREATE TABLE some_keys (k STRING) WITH ('connector' = 'print');
                CREATE TABLE other_keys (other STRING) WITH ('connector' = 'print');
                CREATE TABLE nothing (k STRING) WITH ('connector' = 'blackhole');
                INSERT INTO some_keys SELECT k FROM events WHERE k = 'a';
                INSERT INTO other_keys SELECT k FROM events WHERE k = 'b';
                INSERT INTO nothing SELECT k FROM events;
                """);

    assertThat(printed()).containsExactlyInAnyOrder("{\"k\":\"a\"}", "{\"other\":\"b\"}");
    assertThat(ledger.read()).isEqualTo(3);
  }

  @Test
  void explainOpensNothing() throws IOException {
    run(
        events(TOPIC)
            + "CREATE TABLE keys (k STRING) WITH (%s);".formatted(FILE.replace("in.csv", "keys"))
            + "EXPLAIN INSERT INTO keys SELECT k FROM events;");

    assertThat(out.toString(UTF_8)).contains("events");
    assertThat(folder.resolve("keys")).doesNotExist();
  }

  @Test
  void aScriptMayBeTextAndSavedOnWindows() {
    String script = events(FILE.replace("in.csv", folder.resolve("in.csv").toString())) + COUNTS;

    RunResult result =
        JobRunner.sql("\uFEFF" + script.replace("\n", "\r\n"))
            .stdout(out)
            .onNote(said::add)
            .build()
            .run();

    assertThat(result.ledger().counted()).isEqualTo(2);
  }

  @Test
  void whatOnlyTunesFlinkIsNotedAndUnusedTablesAreNotChecked() throws IOException {
    run(
        "SET 'parallelism.default' = '4'; SET 'execution.checkpointing.interval' = '10 s';"
            + "CREATE TABLE unused (k STRING) WITH ('connector' = 'hbase-2.2');"
            + events(FILE)
            + COUNTS);

    assertThat(said)
        .anyMatch(note -> note.contains("only tune Flink") && note.contains("parallelism.default"))
        .anyMatch(note -> note.contains("no checkpoints are taken"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "FILE, 'csv.feld-delimiter' = ';' | did you mean 'csv.field-delimiter'?",
        "FILE, 'tidemark.budgt' = '1%' | did you mean 'tidemark.budget'?",
        "FILE, 'tidemark.budget' = 'some' | budget: ",
        "FILE, 'tidemark.time' = 'k' | WATERMARK clause",
        "FILE, 'csv.quote-character' = 'ab' | 'ab' cannot quote or escape",
        "FILE, 'scan.watermark.idle-timeout' = 'soon' | not a duration",
        "'connector' = 'filesystem', 'pth' = 'in.csv' | did you mean 'path'?",
        "'connector' = 'filesystem', 'path' = 's3://bucket/in' | s3:// is not supported",
        "'connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'orc' | the format 'orc' is not supported",
        "'connector' = 'kafak' | did you mean 'kafka'?",
        "'connector' = 'datagen' | the connector 'datagen' is not supported",
        "'connector' = 'print' | can only be written",
        "TOPIC, 'scan.bounded.mode' = 'timestamp' | use 'unbounded' or 'latest-offset'",
        "TOPIC, 'key.fields-prefix' = 'k_' | a prefix needs 'value.fields-include' = 'EXCEPT_KEY'",
        "TOPIC, 'scan.startup.mode' = 'specific-offsets', 'scan.startup.specific-offsets' = '0=5' | partition:0,offset:42"
      })
  void anOptionThatCannotBeHonouredIsRefusedWithItsLine(String options, String message) {
    String script = events(options.replace("FILE", FILE).replace("TOPIC", TOPIC)) + COUNTS;

    assertThatThrownBy(() -> runner(script))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("job.sql line 2")
        .hasMessageContaining(message);
  }

  @Test
  void aMissingFileIsRefusedAtItsTable() {
    String options = "'connector' = 'filesystem', 'path' = 'gone.csv', 'format' = 'csv'";

    assertThatThrownBy(() -> runner(events(options) + COUNTS))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("job.sql line 1", "the table events", "gone.csv");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'table.exec.state.ttl' = '1 h' | freed by the watermark",
        "'table.exec.emit.early-fire.enabled' = 'true' | need the time between them",
        "'table.exec.emit.late-fire.enabled' = 'true' | takes no rows after",
        "'table.exec.sink.not-null-enforcer' = 'DROP' | use 'ERROR'",
        "'table.exec.source.idle-timout' = '1 s' | 'table.exec.source.idle-timeout'?",
        "'table.local-timezone' = 'UTC' | 'table.local-time-zone'?",
        "'tidemark.chekpoint' = 'state' | 'tidemark.checkpoint'?"
      })
  void soIsASetting(String setting, String message) {
    assertThatThrownBy(() -> runner("SET " + setting + ";\n" + events(FILE) + COUNTS))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("job.sql line 1")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'properties.ssl.key.password' = 'hunter2', 'oops' = '1'",
        "'oops' = '1', 'properties.sasl.jaas.config' = 'Login required password=\"hunter2\";'",
        "'properties.sasl.jaas.config' = 'Login required password='hunter2';'",
        "'password' 'hunter2'",
        "'password' = hunter2",
        "'password' = \"hunter2\"",
        "'password' = 'hunter2",
        "'url' = 'jdbc:postgresql://me:hunter2@db/shop'",
        "'url' = 'jdbc:postgresql://db/shop?user=me&password=hunter2'"
      })
  void noRefusalRepeatsAPassword(String options) {
    Throwable refusal = catchThrowable(() -> runner(events(TOPIC + ",\n" + options) + COUNTS));

    assertThat(refusal).isInstanceOf(UsageException.class);
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContainIgnoringCase("hunter2");
  }

  @Test
  void aCheckpointBelongsToItsZoneAndItsDeclarations() throws IOException {
    String script =
        "SET 'tidemark.checkpoint' = 'state'; SET 'tidemark.out' = 'out.csv';"
            + events(FILE)
            + "SELECT k FROM events;";
    run(script);

    assertThat(runner(script).run().resumedAtRow()).isEqualTo(3);
    assertThatThrownBy(() -> run("SET 'table.local-time-zone' = 'Asia/Tokyo';" + script))
        .hasMessageContaining("Asia/Tokyo");
    assertThatThrownBy(() -> run(script.replace("k STRING", "k STRING NOT NULL")))
        .hasMessageContaining("NOT NULL");
  }
}
