package dev.tidemark.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each job is killed at the one malformed row of its input, and then resumed in another form. */
class ChangedJobTest {
  private static final String INPUT =
      "inputs:\n  in: {from: in.csv, time: t, time-format: epoch-s, delay: 5s}\nstages:\n";
  private static final String COUNTS =
      "  w: {from: in, window: 'tumbling:20s', key: k, out: w.csv}\n";
  private static final String TABLE =
      """
      CREATE TABLE e (t BIGINT, k STRING, a INT, b INT, ts AS TO_TIMESTAMP_LTZ(t, 0),
        WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
        WITH ('connector' = 'filesystem', 'path' = 'rows.csv', 'format' = 'csv');
      """;

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  @BeforeEach
  void writeRows() throws IOException {
    StringBuilder rows = new StringBuilder();
    for (int n = 0; n < 400; n++) {
      rows.append(n == 215 ? "?" : 1000 + n - n % 4)
          .append(",k" + n % 3 + "," + n % 7 + "," + n + "\n");
    }
    Files.writeString(folder.resolve("in.csv"), "t,k,a,b\n" + rows);
    Files.writeString(folder.resolve("rows.csv"), rows);
  }

  private JobRunnerBuilder job(String text, String... settings) throws IOException {
    boolean isScript = text.startsWith("CREATE");
    StringBuilder whole = new StringBuilder();
    for (int i = 0; i < settings.length; i += 2) {
      whole.append(
          isScript
              ? "SET 'tidemark.%s' = '%s';\n".formatted(settings[i], settings[i + 1])
              : "%s: %s\n".formatted(settings[i], settings[i + 1]));
    }
    Path file = Files.writeString(folder.resolve(isScript ? "job.sql" : "job.yaml"), whole + text);
    return JobRunner.builder(file).onNote(notes::add).onWarning(warning -> {});
  }

  private void kill(String text) throws IOException {
    JobRunner runner =
        job(text, "checkpoint", "state", "checkpoint-every", "190rows", "strict", "true").build();
    assertThatThrownBy(runner::run).hasMessageContaining("strict");
  }

  private RunResult resume(String text) throws IOException {
    RunResult result =
        job(text, "checkpoint", "state", "accept-changes", "true", "summary", "summary.json")
            .build()
            .run();
    assertThat(result.resumedAtRow()).isPositive();
    return result;
  }

  private List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name));
  }

  /**
   * Holds the file to the end of what the job writes from the first row, and returns how many of
   * its rows lack values.
   */
  private long checkWholeOrEmpty(String text, String name) throws IOException {
    List<String> resumed = lines(name);
    job(text).build().run();
    List<String> whole = lines(name);
    assertThat(resumed).hasSizeBetween(5, whole.size());
    for (int back = 1; back < resumed.size(); back++) {
      String[] cells = resumed.get(resumed.size() - back).split(",", -1);
      String[] wanted = whole.get(whole.size() - back).split(",", -1);
      for (int cell = 0; cell < wanted.length; cell++) {
        assertThat(cells[cell]).as(name + ", row -" + back).isIn("", wanted[cell]);
      }
    }
    return resumed.stream().filter(line -> line.endsWith(",") || line.contains(",,")).count();
  }

  private void assertRefused(String text, String... phrases) throws IOException {
    JobRunner runner = job(text, "checkpoint", "state", "accept-changes", "true").build();
    Map<Path, String> before = contents();
    assertThatThrownBy(runner::run)
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(phrases);
    assertThat(contents()).isEqualTo(before);
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return contents;
  }

  @Test
  void newColumnsGoToANewFileAndNoWindowIsInBoth() throws IOException {
    kill(INPUT + COUNTS);
    String changed = INPUT + COUNTS.replace("key: k", "key: k, agg: [count, 'sum:a']");
    assertRefused(changed, "w.csv would have rows of two forms", "a file of another name");
    assertRefused(changed.replace("w.csv", "rows.csv"), "rows.csv is not empty");
    changed = changed.replace("w.csv", "later.csv");

    resume(changed);

    assertThat(lines("w.csv").size() + lines("later.csv").size() - 2).isEqualTo(3 * 20);
    assertThat(Files.readString(folder.resolve("summary.json")))
        .contains("\"changes\"", "the aggregate sum:a of stage 'w'");
    assertThat(notes).contains("kept: stage 'w', with count");
    assertThat(checkWholeOrEmpty(changed, "later.csv")).isEqualTo(3);
  }

  @Test
  void onlyAChangeThatCouldBeAcceptedNamesTheOption() throws IOException {
    kill(INPUT + COUNTS);
    JobRunner delayed = job(INPUT.replace("5s", "9s") + COUNTS, "checkpoint", "state").build();
    assertThatThrownBy(delayed::run).hasMessageContaining("add accept-changes");
    JobRunner rekeyed =
        job(INPUT + COUNTS.replace("key: k", "key: a"), "checkpoint", "state").build();
    assertThatThrownBy(rekeyed::run).hasMessageNotContaining("accept-changes");
    assertRefused(INPUT + COUNTS.replace("key: k", "key: a"), "key 'k'", "rename the stage");
    assertRefused(INPUT + COUNTS.replace("20s", "10s"), "cannot be accepted");
    assertRefused(INPUT.replace("epoch-s", "epoch-ms") + COUNTS, "time-format");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:30s", "sliding:30s/10s"})
  void newWindowsShowNothingThatIsPartial(String window) throws IOException {
    kill(INPUT + COUNTS);
    String changed =
        INPUT
            + COUNTS
            + "  n: {from: in, window: '%s', agg: [count, 'sum:a'], out: n.csv}\n".formatted(window)
            + "  m: {from: n, window: 'tumbling:40s', agg: ['sum:count'], out: m.csv}\n";
    resume(changed);
    List<String> rolledUp = lines("m.csv");
    assertThat(checkWholeOrEmpty(changed, "n.csv")).isBetween(1L, 4L);
    Files.write(folder.resolve("m.csv"), rolledUp);
    assertThat(checkWholeOrEmpty(changed, "m.csv")).isBetween(1L, 3L);
  }

  @Test
  void heldRowsGainAnEmptyColumn() throws IOException {
    String sorted =
        INPUT
            + "  some: {from: in, reorder: true}\n"
            + "  pairs: {join: [in, some], key: k, between: [0, 6s]}\n"
            + "  w: {window: 'tumbling:10s', agg: ['sum:in.a'], out: w.csv}\n";
    kill(sorted);
    String changed = sorted.replace("['sum", "['sum:some.b', 'sum").replace("w.csv", "later.csv");
    resume(changed);
    assertThat(lines("later.csv")).noneMatch(line -> line.endsWith(","));
    assertThat(checkWholeOrEmpty(changed, "later.csv")).isBetween(1L, 3L);
  }

  @Test
  void theRowsOfADroppedStageAreReportedAndLeaveNoWindowPartial() throws IOException {
    String window = "  w: {window: 'tumbling:20s', key: k, out: w.csv}\n";
    String filter = "  some: {filter: a > 0}\n";
    kill(INPUT + "  sorted: {reorder: true}\n" + filter + window);

    Ledger ledger = resume(INPUT + filter + window).ledger();

    assertThat(notes)
        .anyMatch(note -> note.matches("dropped: stage 'sorted', with the \\d+ rows.*"));
    assertThat(ledger.filtered()).isBetween(56L, 58L);
    assertThat(checkWholeOrEmpty(INPUT + filter + window, "w.csv")).isEqualTo(3);
  }

  @Test
  void aFileThatAppearsWholeKeepsItsColumnsAndMayBeJoinedByAnother() throws IOException {
    String parquet = INPUT + COUNTS.replace("w.csv", "w.parquet");
    kill(parquet);
    assertRefused(parquet.replace("key: k", "key: k, agg: ['sum:a']"), "have yet to appear");
    resume(parquet + "  n: {from: in, window: 'tumbling:30s', out: n.parquet}\n");
    assertThat(folder.resolve("w.parquet")).isNotEmptyFile();
    assertThat(folder.resolve("n.parquet")).isNotEmptyFile();
  }

  private static String query(String sink, String values, String where) {
    int columns = values.split(", ", -1).length;
    return """
        CREATE TABLE %1$s (w TIMESTAMP(3), k STRING%2$s)
          WITH ('connector' = 'filesystem', 'path' = '%1$s%3$d.csv', 'format' = 'csv');
        INSERT INTO %1$s SELECT window_start, k, %4$s
          FROM TABLE(TUMBLE(TABLE e, DESCRIPTOR(ts), INTERVAL '20' SECOND)) %5$s
          GROUP BY window_start, window_end, k;
        """
        .formatted(
            sink,
            IntStream.range(0, columns)
                .mapToObj(i -> ", v" + i + " BIGINT")
                .collect(Collectors.joining()),
            columns,
            values,
            where);
  }

  @Test
  void aScriptKeepsItsAggregatesThroughAnEdit() throws IOException {
    kill(TABLE + query("r", "SUM(a), LAST_VALUE(b), COUNT(DISTINCT a)", ""));
    String changed =
        TABLE.replace("'5'", "'7'")
            + query("first", "MAX(b)", "WHERE a > 3")
            + query("r", "SUM(b), SUM(a)", "WHERE b >= 0");
    assertRefused(changed.replace("'20'", "'10'"), "tumbling:20s", "tumbling:10s");
    assertRefused(changed.replace(", k;", ", k, a;"), "key");

    resume(changed);

    assertThat(lines("r2.csv")).noneMatch(line -> line.endsWith(","));
    assertThat(checkWholeOrEmpty(changed, "r2.csv")).isEqualTo(3);
  }

  @Test
  void theRowsThatAScriptsJoinHoldsGainAndLoseColumns() throws IOException {
    String pairs =
        """
        CREATE VIEW pairs AS SELECT l.ts, l.k, l.a, r.b, r.a AS c FROM e l JOIN e r
          ON l.k = r.k AND r.ts BETWEEN l.ts - INTERVAL '6' SECOND AND l.ts;
        """;
    kill(TABLE + pairs + query("r", "SUM(a), MAX(c)", "").replace("TABLE e", "TABLE pairs"));
    String changed =
        TABLE
            + pairs
            + query("r", "SUM(b), COUNT(*), SUM(a)", "").replace("TABLE e", "TABLE pairs");

    resume(changed);

    assertThat(notes).anyMatch(note -> note.startsWith("new: columns of stage 'join'"));
    assertThat(lines("r3.csv")).noneMatch(line -> line.endsWith(","));
    assertThat(checkWholeOrEmpty(changed, "r3.csv")).isBetween(3L, 6L);
  }

  @Test
  void twoQueriesThatSharedAWindowEachKeepIt() throws IOException {
    kill(TABLE + query("r", "SUM(a)", "") + query("s", "SUM(a)", ""));
    String changed = TABLE + query("r", "SUM(a), MIN(b)", "") + query("s", "SUM(a)", "");
    resume(changed);
    assertThat(checkWholeOrEmpty(changed, "s1.csv")).isZero();
  }
}
