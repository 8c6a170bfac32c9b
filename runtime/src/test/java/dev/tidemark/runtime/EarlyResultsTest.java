package dev.tidemark.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Early results as job files and scripts ask for them, and as files take them. */
@Timeout(60)
class EarlyResultsTest {
  private static final String JOB = "input: in.csv\ntime: t\ndelay: 0\nwindow: tumbling:10s\n";
  private static final String TABLE =
      """
      CREATE TABLE src (t TIMESTAMP(3), k STRING, v INT, WATERMARK FOR t AS t) WITH (
        'connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv', 'tidemark.no-header' = 'false');
      """;
  private static final String EARLY = "SET 'tidemark.early' = '2s';\n";
  private static final String TENS =
      " FROM TUMBLE(TABLE src, DESCRIPTOR(t), INTERVAL '10' SECOND) GROUP BY window_start, window_end";

  @TempDir Path folder;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        """
        t,k,v
        1970-01-01 00:00:01,a,0
        1970-01-01 00:00:03,a,4
        1970-01-01 00:00:05,b,1
        1970-01-01 00:00:12,a,2
        """);
  }

  private FinishedRun script(String text) throws IOException {
    return FinishedRun.of(Files.writeString(folder.resolve("job.sql"), TABLE + text));
  }

  private List<String> lines(String file) throws IOException {
    return Files.readString(folder.resolve(file)).replace("1970-01-01T00:", "").lines().toList();
  }

  @Test
  void aKeyCalledFinalGetsAnotherNameAndJsonHasABoolean() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"), "t,final\n1970-01-01 00:00:01,a\n1970-01-01 00:00:03,a\n");

    FinishedRun.of(folder, JOB + "early: 2s\nkey: final\nout: out.jsonl\n");

    String window = "{\"window_start\":\"00:00Z\",\"window_end\":\"00:10Z\",\"key_final\":\"a\",";
    assertThat(lines("out.jsonl"))
        .containsExactly(
            window + "\"count\":1,\"change\":\"insert\",\"final\":false}",
            window + "\"count\":2,\"change\":\"update\",\"final\":true}");
  }

  @Test
  void parquetHasBothColumns() throws IOException {
    FinishedRun.of(folder, JOB + "early: 4s\nout: out.parquet\n");

    FinishedRun read =
        script(
            """
            CREATE TABLE written (`count` BIGINT, change STRING, final BOOLEAN)
            WITH ('connector' = 'filesystem', 'path' = 'out.parquet', 'format' = 'parquet');
            SELECT * FROM written;
            """);

    assertThat(read.out().lines().skip(1))
        .containsExactly("2,insert,false", "3,update,false", "3,update,true", "1,insert,true");
  }

  @Test
  void aRetractionReachesItsPartBeforeThatIsComplete() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        "t\n1970-01-01 00:45:00\n1970-01-01 00:51:00\n1970-01-01 01:00:30\n1970-01-01 01:09:00\n1970-01-01 01:16:00\n");

    FinishedRun run =
        FinishedRun.of(
            folder,
            "input: in.csv\ntime: t\ndelay: 0\nwindow: session:10m\nearly: 25m\nout: out\nout-by: hour\n");

    assertThat(run.warnings()).isEmpty();
    assertThat(folder.resolve("out/date=1970-01-01/hour=00").toFile().list()).hasSize(2);
  }

  @Test
  void laterStagesSeeOnlyFinalRows() throws IOException {
    String job =
        """
        inputs:
          in: {from: in.csv, time: t, delay: 0}
        stages:
          tens: {window: 'tumbling:10s', early: 4s, out: tens.csv}
          minutes: {window: 'tumbling:1m', agg: [count, 'sum:count'], out: minutes.csv}
        """;

    FinishedRun.of(folder, job);

    assertThat(lines("tens.csv")).hasSize(5).contains("00:00Z,00:10Z,2,insert,false");
    assertThat(lines("minutes.csv"))
        .containsExactly("window_start,window_end,count,sum_count", "00:00Z,01:00Z,2,4");
    assertThatThrownBy(() -> FinishedRun.of(folder, job.replace(", out: tens.csv", "")))
        .hasMessageContainingAll("line 4", "'tens' is not written");
  }

  @Test
  void aFollowedFileThatIsSilentGivesItsEarlyRows() throws Exception {
    CompletableFuture<String> shown = new CompletableFuture<>();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int start, int length) {
            super.write(bytes, start, length);
            if (toString(UTF_8).endsWith("20Z,1,insert,false\n")) {
              shown.complete(toString(UTF_8));
            }
          }
        };
    Path job = Files.writeString(folder.resolve("job.yaml"), JOB + "early: 50ms\nfollow: true\n");
    JobRunner runner = JobRunner.builder(job).stdout(out).onNote(note -> {}).build();
    CompletableFuture<Void> stopped = shown.thenRun(runner::stop);

    assertThat(runner.run().wasStopped()).isTrue();
    assertThat(stopped).isCompleted();
    assertThat(out.toString(UTF_8)).endsWith("20Z,1,update,true\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        EARLY,
        "SET 'table.exec.emit.early-fire.enabled' = 'true'; SET 'table.exec.emit.early-fire.delay' = '2 s';"
      })
  void aQueryGivesUpdates(String setting) throws IOException {
    assertThat(script(setting + "SELECT SUM(v) AS final" + TENS).out().lines())
        .containsExactly(
            "final,change,_final",
            "0,insert,false",
            "4,update,false",
            "5,update,false",
            "5,update,true",
            "2,insert,true");
  }

  @Test
  void aRowThatStopsPassingAFilterIsRetracted() throws IOException {
    assertThat(script(EARLY + "SELECT SUM(v) AS s" + TENS + " HAVING SUM(v) < 5").out().lines())
        .containsExactly(
            "s,change,final",
            "0,insert,false",
            "0,retract,false",
            "4,insert,false",
            "4,retract,false",
            "2,insert,true");
  }

  @Test
  void anExpressionThatFailsOnlyOnAnEarlyRowFailsNoRun() throws IOException {
    FinishedRun run =
        script(EARLY + "SET 'tidemark.strict' = 'true'; SELECT 20 / SUM(v) AS share" + TENS);

    assertThat(run.out().lines().filter(line -> line.endsWith("true")))
        .containsExactly("4,update,true", "10,insert,true");
  }

  @Test
  void runningTotalsGiveTheirChangesAndThenFinalRows() throws IOException {
    assertThat(script(EARLY + "SELECT k, SUM(v) AS s FROM src GROUP BY k").out().lines())
        .containsExactly(
            "k,s,change,final",
            "a,0,insert,false",
            "a,4,update,false",
            "b,1,insert,false",
            "a,6,update,false",
            "a,6,update,true",
            "b,1,update,true");
  }

  @Test
  void aRangeHasTheSameColumnsAndOnlyFinalRowsAndLosesNothing() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"), "1970-01-01 00:00:02,a,8\n", StandardOpenOption.APPEND);
    FinishedRun.of(
        folder,
        JOB
            + "early: 2s\nkey: k\nper-key: 0\nbetween: [1970-01-01, 1970-01-01T00:00:10Z]\nout: out.csv\n");
    String range =
        "SET 'tidemark.between' = '1970-01-01,1970-01-01T00:00:10'; SET 'tidemark.per-key' = '0';";

    assertThat(lines("out.csv"))
        .containsExactly(
            "window_start,window_end,k,count,change,final",
            "00:00Z,00:10Z,a,3,insert,true",
            "00:00Z,00:10Z,b,1,insert,true");
    assertThat(
            script(EARLY + range + "SELECT k, SUM(v) AS s" + TENS + ", k HAVING SUM(v) > 1")
                .out()
                .lines())
        .containsExactly("k,s,change,final", "a,12,insert,true");
  }

  @Test
  void aChangeThatWouldLeaveAnEarlyRowUnretractedIsRefused() throws IOException {
    String query =
        "SET 'tidemark.checkpoint' = 'state'; SET 'tidemark.accept-changes' = 'true';"
            + "SET 'tidemark.out' = 'out.jsonl'; SELECT SUM(v) AS s"
            + TENS;
    String having = " HAVING SUM(v) < 5";
    script(EARLY + query + having);

    for (String changed : List.of(query + having, EARLY + query, EARLY + query + having + "0")) {
      assertThatThrownBy(() -> script(changed)).hasMessageContaining("could not retract");
    }
    String slower = EARLY.replace("2s", "3s") + query.replace("AS s", "AS s, MAX(v) AS m") + having;
    assertThat(script(slower).result().ledger().read()).isEqualTo(4);
  }

  @Test
  void explainTellsOfEarlyResultsAndOfTheKeysWatermarks() throws IOException {
    assertThat(
            script(EARLY + "SET 'tidemark.per-key' = '1s'; EXPLAIN SELECT k, SUM(v)" + TENS + ", k")
                .out())
        .contains("early every 2s", "the key's highest event time less 1s");
  }

  @Test
  void oneQueryCanBothWriteAWindowAndSumItsFinalRows() throws IOException {
    String query =
        "WITH tens AS (SELECT SUM(v) AS s"
            + TENS
            + ") SELECT s FROM tens UNION ALL SELECT SUM(s) FROM tens";

    assertThat(script(EARLY + query).out().lines().filter(line -> line.endsWith("true")))
        .containsExactly("5,update,true", "2,insert,true", "7,update,true");
  }

  @Test
  void whatKeepsStateAfterAGroupSeesOnlyItsFinalRows() throws IOException {
    String query = "SELECT k, SUM(v) AS s FROM src GROUP BY k ORDER BY s DESC LIMIT 1";

    FinishedRun run = script(EARLY + query);

    assertThat(run.out()).isEqualTo(script(query).out()).contains("a,6");
    assertThat(run.warnings()).singleElement().asString().contains("early has no effect");
  }
}
