package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import dev.tidemark.testkit.Databases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Early results on both runners, and in topics and tables. */
class EarlyResultsTest extends BrokerTest {
  private static final List<String> WINDOWS =
      List.of("tumbling", "sliding", "sessions", "sliding-by-key", "sessions-by-key");
  private static final String JOB =
      """
      inputs:
        a: {from: ../a.csv, time: t, arrival: at, time-format: epoch-ms, delay: 300ms}
      stages:
        tumbling: {from: a, window: 'tumbling:1s', key: k, agg: [count, 'sum:v'], early: 300ms, out: tumbling.csv}
        tens: {window: 'tumbling:10s', agg: ['sum:count'], out: tens.csv}
        sliding: {from: a, window: 'sliding:2500ms/1s', key: k, agg: [count, 'p90:v'], lateness: 700ms, early: 450ms, out: sliding.csv}
        sessions: {from: a, window: 'session:100ms', key: k, agg: [count, 'sum:v'], lateness: 400ms, early: 120ms, out: sessions.csv}
        sliding-by-key: {from: a, window: 'sliding:500ms/200ms', key: k, agg: [count, 'sum:v'], lateness: 100ms, early: 150ms, per-key: 50ms, out: sliding-by-key.csv}
        sessions-by-key: {from: a, window: 'session:60ms', key: k, agg: [count, 'sum:v'], lateness: 80ms, early: 70ms, per-key: 0, out: sessions-by-key.csv}
      """;
  private static final String SCRIPT =
      """
      SET 'tidemark.early' = '400ms';
      CREATE TABLE a (t BIGINT, `at` BIGINT, k STRING, v INT, ts AS TO_TIMESTAMP_LTZ(t, 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
      WITH ('connector' = 'filesystem', 'path' = '../a.csv', 'format' = 'csv', 'tidemark.no-header' = 'false');
      SELECT k, 100 / MOD(SUM(v), 7) FROM CUMULATE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND)
      GROUP BY window_start, window_end, k HAVING COUNT(*) < 30
      UNION ALL SELECT k, MAX(v) FROM a GROUP BY k;
      """;

  @BeforeEach
  void writeStream() throws IOException {
    Random dice = new Random(1);
    List<String> rows = new ArrayList<>(List.of("t,at,k,v"));
    for (int row = 0; row < 1500; row++) {
      long now = 1_711_839_570_000L + row * 10L;
      long time = now - dice.nextInt(dice.nextInt(10) == 0 ? 3000 : 250);
      rows.add(time + "," + now + ",k" + dice.nextInt(6) + "," + dice.nextInt(100));
    }
    Files.write(folder.resolve("a.csv"), rows);
  }

  private String run(String name, String file, String job, String options) throws IOException {
    Path own = Files.createDirectories(folder.resolve(name));
    String path = Files.writeString(own.resolve(file), job).toString();
    InProcess run =
        InProcess.run(
            Stream.concat(Stream.of("run", "--job", path), Stream.of(options.split(" ", -1)))
                .toArray(String[]::new));
    assertThat(run.status()).as(run.err()).isZero();
    return run.err();
  }

  private List<String> lines(String run, String output) throws IOException {
    return Files.readAllLines(folder.resolve(run).resolve(output + ".csv"));
  }

  /** The aggregates by window and key, after all changes, of which each must fit. */
  static Map<String, String> applied(List<String> lines) {
    Map<String, String> table = new HashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      List<String> cells = List.of(line.split(",", -1));
      String window = cells.subList(0, 3).toString();
      String values = cells.subList(3, 5).toString();
      switch (cells.get(5)) {
        case "insert" -> assertThat(table.put(window, values)).as(line).isNull();
        case "update" -> assertThat(table.put(window, values)).as(line).isNotNull();
        default -> assertThat(table.remove(window)).as(line).isEqualTo(values);
      }
    }
    return table;
  }

  @Test
  void oneChainGivesTheSameLinesAndMoreSubtasksTheSameResults() throws IOException {
    run("embedded", "job.yaml", JOB, "--runner embedded");
    run("chain", "job.yaml", JOB, "--runner flink");
    run("graph", "job.yaml", JOB, "--runner flink --parallelism 2");

    for (String output : WINDOWS) {
      assertThat(lines("chain", output)).isEqualTo(lines("embedded", output));
      assertThat(applied(lines("graph", output))).isEqualTo(applied(lines("embedded", output)));
      assertThat(lines("graph", output)).anyMatch(line -> line.endsWith("update,false"));
    }
    assertThat(lines("embedded", "tens"))
        .isEqualTo(lines("chain", "tens"))
        .isEqualTo(lines("graph", "tens"));
  }

  @Test
  void aScriptGivesTheSameLines() throws IOException {
    for (String runner : List.of("embedded", "flink")) {
      Path out = folder.resolve(runner).resolve("out.csv");
      run(runner, "job.sql", SCRIPT, "--runner " + runner + " --out " + out);
    }

    assertThat(lines("flink", "out"))
        .isEqualTo(lines("embedded", "out"))
        .anyMatch(line -> line.endsWith("retract,false"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "flink"})
  void anUpsertTopicEndsWithTheFinalRows(String runner) throws Exception {
    String topic = createTopic(1, Map.of());
    String table = SCRIPT.substring(SCRIPT.indexOf("CREATE"), SCRIPT.indexOf("SELECT"));
    String query =
        """
        SELECT k || ' ' || CAST(window_start AS STRING) AS id, SUM(v) AS total
        FROM SESSION(TABLE a PARTITION BY k, DESCRIPTOR(ts), INTERVAL '0.1' SECOND)
        GROUP BY window_start, window_end, k HAVING COUNT(*) <> 2;
        """;
    String upserts =
        """
        CREATE TABLE totals (id STRING, total INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
          'connector' = 'upsert-kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'key.format' = 'raw', 'value.format' = 'csv', 'value.fields-include' = 'EXCEPT_KEY');
        INSERT INTO totals
        """
            .formatted(topic, kafka.servers());
    Path plain = folder.resolve("plain").resolve("out.csv");

    run("plain", "job.sql", table + query, "--per-key 100ms --out " + plain);
    run(
        runner,
        "job.sql",
        table + upserts + query,
        "--per-key 100ms --early 50ms --runner " + runner);

    Map<String, String> latest = new HashMap<>();
    kafka.committedRecords(topic).forEach(each -> latest.put(each.key(), each.value()));
    assertThat(latest).containsValue(null);
    latest.values().removeIf(Objects::isNull);
    List<String> finals = lines("plain", "out");
    assertThat(latest.entrySet().stream().map(each -> each.getKey() + "," + each.getValue()))
        .containsExactlyInAnyOrderElementsOf(finals.subList(1, finals.size()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "flink"})
  void aTopicGetsEveryLineAndATableEndsWithTheFinalRows(String runner) throws Exception {
    String topic = createTopic(1, Map.of());
    String database = "jdbc:sqlite:" + folder.resolve("results.db");
    String sessions = "from: a, window: 'session:100ms', key: k, agg: [count, 'sum:v']";
    String job =
        JOB.substring(0, JOB.indexOf("  tumbling:"))
            + """
              file: {%1$s, early: 120ms, out: file.csv}
              topic: {%1$s, early: 120ms, out: '%2$s', out-format: csv}
              table: {%1$s, early: 120ms, out: '%3$s', into: early}
              plain: {%1$s, out: '%3$s', into: plain}
            """
                .formatted(sessions, addressOf(topic), database);

    run(runner, "job.yaml", job, "--runner " + runner);

    List<String> file = lines(runner, "file");
    assertThat(committedValues(topic)).isEqualTo(file.subList(1, file.size()));
    assertThat(Databases.rows(database, "SELECT * FROM early ORDER BY 1, 3"))
        .hasSize(applied(file).size())
        .isEqualTo(Databases.rows(database, "SELECT * FROM plain ORDER BY 1, 3"));
  }
}
