package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code --between}, and the command with it that a run prints when it has lost rows. */
class RepairTest {
  /** Five minutes before the clocks in Paris go forward. */
  private static final Instant FIRST = Instant.parse("2024-03-31T00:55:00Z");

  private static final String START = "2024-03-31T00:58:07Z";
  private static final String END = "2024-03-31T01:02:31Z";
  private static final String RANGE = START + "," + END;
  private static final String CHAIN =
      """
      inputs:
        a: {from: a.csv, time: t, delay: DELAY}
        b: {from: b.csv, time: t, delay: DELAY}
      stages:
        once: {from: a, dedup: id, within: 3s}
        paid: {left-join: [once, b], key: k, between: [-4s, 9s]}
        first: {window: 'FIRST', key: once.k, agg: [count, 'sum:b.v'], out: first.csv}
        second: {window: 'sliding:1m/20s', agg: [count, 'sum:count']}
      """;

  @TempDir Path folder;

  /** Only in the middle of each stream do some rows come up to 50 seconds late. */
  @BeforeEach
  void writeStreams() throws IOException {
    for (String name : List.of("a", "b")) {
      Random dice = new Random(name.hashCode());
      StringBuilder rows = new StringBuilder("t,k,id,v\n");
      for (int row = 0; row < 600; row++) {
        int behind = row > 250 && row < 400 && dice.nextInt(5) == 0 ? dice.nextInt(50_000) : 0;
        rows.append(FIRST.plusMillis(row * 1000L - behind))
            .append(",k" + dice.nextInt(4) + "," + dice.nextInt(9) + "," + dice.nextInt(99) + "\n");
      }
      Files.writeString(folder.resolve(name + ".csv"), rows);
    }
  }

  private Call call(List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err, false, false);
    String[] args =
        arguments.stream().map(each -> each.replace("~/", folder + "/")).toArray(String[]::new);
    int status = Main.execute(terminal, new StopSignal(), args);
    return new Call(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The options are split at spaces, and the further arguments are not. */
  private Call run(String options, String... further) {
    Call call =
        call(
            Stream.concat(Stream.of(("run " + options).split(" ", -1)), Stream.of(further))
                .toList());
    assertThat(call.status()).as(call.err()).isZero();
    return call;
  }

  /** Lets a real shell read the command at the end of what the run said. */
  private Call runRepairOf(Call lossy) throws Exception {
    assertThat(lossy.err()).contains("run:\n  tidemark run ");
    String command = lossy.err().substring(lossy.err().indexOf("  tidemark run "));
    Process shell =
        new ProcessBuilder("sh", "-c", "tidemark() { printf '%s\\0' \"$@\"; }\n" + command).start();
    String words = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).isZero();
    Call repair = call(List.of(words.substring(0, words.length() - 1).split("\0", -1)));
    assertThat(repair.status()).as(repair.err()).isZero();
    assertThat(repair.err()).contains("none lost").doesNotContain("To recompute");
    return repair;
  }

  private List<String> table(String name) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("r.db"));
        ResultSet read = database.createStatement().executeQuery("SELECT * FROM " + name)) {
      while (read.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= read.getMetaData().getColumnCount(); column++) {
          cells.add(read.getString(column));
        }
        rows.add(cells.toString());
      }
    }
    return rows.stream().sorted().toList();
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> contents = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return contents;
  }

  /** The header, and the lines whose first two cells are bounds within those. */
  private static List<String> within(String csv, String start, String end) {
    List<String> lines =
        csv.lines()
            .filter(
                line ->
                    line.startsWith("window_start")
                        || (!time(line.split(",", -1)[0]).isBefore(time(start))
                            && !time(line.split(",", -1)[1]).isAfter(time(end))))
            .toList();
    assertThat(lines.size()).isBetween(3, (int) csv.lines().count() - 1);
    return lines;
  }

  private static Instant time(String text) {
    return Instant.parse(text.replace(' ', 'T') + (text.endsWith("Z") ? "" : "Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"tumbling:20s", "sliding:50s/15s", "session:5s", "session:4s --lateness 5s"})
  void thePrintedCommandMakesATableWhatItWouldHaveBeen(String window) throws Exception {
    String job =
        "~/a.csv --time t --key k --agg count,sum:v --out jdbc:sqlite:~/r.db --window " + window;
    run(job + " --into whole --delay 1h");
    Call lossy =
        run(job + " --into results --delay 0 --checkpoint ~/state --side-output ~/lost.csv");
    assertThat(table("results")).isNotEqualTo(table("whole"));
    Map<Path, String> before = files();
    before.remove(folder.resolve("r.db"));

    runRepairOf(lossy);

    assertThat(table("results")).isEqualTo(table("whole"));
    assertThat(files()).containsAllEntriesOf(before).hasSize(before.size() + 1);
  }

  @Test
  void aSessionThatReachesOutsideTheRangeKeepsItsPiecesInTheTable() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "t\n100\n108\n116\n150\n104\n112\n");
    String job =
        "~/a.csv --time t --time-format epoch-s --window session:5s --out jdbc:sqlite:~/r.db --into results";
    run(job + " --delay 0");
    List<String> pieces = table("results");

    run(job + " --between 1970-01-01T00:01:47Z,1970-01-02");
    assertThat(table("results")).isEqualTo(pieces).hasSize(4);

    run(job + " --between 1970-01-01,1970-01-02 --checkpoint ~/state");
    assertThat(table("results")).hasSize(2).first().asString().contains("01:40", "02:01", " 5]");
  }

  @Test
  void theRangeIsNarrowAndOutlastsAResume() throws Exception {
    String job =
        "~/a.csv --time t --window tumbling:20s --delay 0 --summary ~/s.json --checkpoint ~/state --checkpoint-every 500rows --out";
    Path results = folder.resolve("it's $HOME\t*.csv");
    Call first = run(job, results.toString());
    Files.delete(folder.resolve("state/checkpoint-0000000003"));

    Call resumed = run(job, results.toString());

    assertThat(resumed.err())
        .contains("resuming after row 500")
        .endsWith(first.err().substring(first.err().indexOf("To recompute")));
    String[] range =
        Call.json(folder.resolve("s.json")).get("repair_between").asString().split(",", -1);
    assertThat(range[0]).isGreaterThanOrEqualTo("2024-03-31T00:58:20Z");
    assertThat(range[1]).isLessThanOrEqualTo("2024-03-31T01:01:40Z");
    runRepairOf(resumed);
    List<String> whole =
        run("~/a.csv --time t --window tumbling:20s --delay 1h").out().lines().toList();
    List<String> both = new ArrayList<>(Files.readAllLines(results));
    both.addAll(Files.readAllLines(folder.resolve("it's $HOME\t*-repair.csv")));
    assertThat(both).containsAll(whole);
  }

  @Test
  void aJobFilesOwnFilesAreLeftAlone() throws Exception {
    Files.writeString(
        folder.resolve("job.yaml"),
        "{input: a.csv, time: t, window: 'tumbling:20s', delay: 0, out: days, out-by: day, checkpoint: state, side-output: lost.csv, summary: s.json}");
    Files.writeString(folder.resolve("lost-repair.csv"), "taken");
    Call lossy = run("--job ~/job.yaml");
    Map<Path, String> before = files();

    runRepairOf(lossy);

    assertThat(files()).containsAllEntriesOf(before);
    assertThat(folder.resolve("days-repair")).isNotEmptyDirectory();
    assertThat(Call.json(folder.resolve("s-repair.json")).get("late").asInt()).isZero();
  }

  @Test
  void aChainWithAJoinIsRepairedInItsTable() throws Exception {
    String chain = CHAIN.replace("FIRST", "sliding:25s/10s").replace(", out: first.csv", "");
    Files.writeString(folder.resolve("whole.yaml"), chain.replace("DELAY", "1h"));
    Files.writeString(folder.resolve("job.yaml"), chain.replace("DELAY", "0"));
    run("--job ~/whole.yaml --out jdbc:sqlite:~/r.db --into whole");

    runRepairOf(run("--job ~/job.yaml --out jdbc:sqlite:~/r.db --into results"));

    assertThat(table("results")).isEqualTo(table("whole"));
  }

  @Test
  void aCautionComesFirstWhereLateRowsCanRuleOutAResult() {
    String job = "~/a.csv --time t --delay 0 --out jdbc:sqlite:~/r.db --into ";
    String counts =
        """
        SELECT window_start, window_end, COUNT(*) AS n
        FROM TUMBLE(TABLE input, DESCRIPTOR(t), INTERVAL '10' SECOND) WHERE v > 0
        GROUP BY window_start, window_end""";

    assertThat(run(job + "counts --sql", counts).err()).doesNotContain("ruled out");
    assertThat(run(job + "quiet --sql", counts + " HAVING COUNT(*) < 9").err())
        .containsSubsequence("The table 'quiet' may have results", "To recompute");
  }

  @Test
  void aBoundMayBePastedFromADatabaseAndARangeWithoutWindowsIsExplained() {
    Call call =
        run(
            "~/a.csv --time t --window tumbling:1h --between",
            "2024-03-31 02:58:00+02,2024-03-31 06:32:00 +0530");

    assertThat(call.err())
        .contains(
            "The range was 2024-03-31T00:58:00Z to 2024-03-31T01:02:00Z",
            "lies wholly in the range");
  }

  @Test
  void twinsInTwoInputsMeetInTheOrderOfALiveRun() throws Exception {
    String job =
        """
        inputs:
          a: {from: a.csv, time: t, delay: 1h}
          b: {from: b.csv, time: t, delay: 1h}
        stages:
          both: {union: [a, b]}
          once: {dedup: id, within: 3s}
          sums: {window: 'tumbling:20s', agg: ['sum:v']}
        """;
    Files.writeString(folder.resolve("job.yaml"), job);

    assertThat(run("--job ~/job.yaml --between " + RANGE).out().lines())
        .containsExactlyElementsOf(within(run("--job ~/job.yaml").out(), START, END));
  }

  @Test
  void aQueryOverSeveralLinesIsRepairedOnALocalClock() throws Exception {
    String job = "~/a.csv --time t --zone Europe/Paris --out jdbc:sqlite:~/r.db --into ";
    String query =
        """
        SELECT window_start, window_end, k, SUM(v) AS total -- don't round
        FROM HOP(TABLE input, DESCRIPTOR(t), INTERVAL '15' SECOND, INTERVAL '45' SECOND)
        GROUP BY window_start, window_end, k""";
    run(job + "whole --delay 1h --sql", query);

    runRepairOf(run(job + "results --delay 0 --sql", query));

    assertThat(table("results")).isEqualTo(table("whole"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TUMBLE(TABLE a, DESCRIPTOR(t), INTERVAL '20' SECOND)",
        "SESSION(TABLE a PARTITION BY k, DESCRIPTOR(t), INTERVAL '5' SECOND)"
      })
  void aScriptsTableWithAPrimaryKeyIsRepaired(String windows) throws Exception {
    run("--sql", table("a", "TIMESTAMP_LTZ(3)", 1) + insertByPrimaryKey("whole", windows));
    Call lossy =
        run("--sql", table("a", "TIMESTAMP_LTZ(3)", 0) + insertByPrimaryKey("results", windows));
    assertThat(table("results")).isNotEqualTo(table("whole"));

    runRepairOf(lossy);

    assertThat(table("results")).isEqualTo(table("whole"));
  }

  @ParameterizedTest
  @CsvSource({"TIMESTAMP(3), false", "TIMESTAMP(0), true"})
  void aRepairWarnsIfItCannotDeleteReplacedSessions(String boundType, boolean warns) {
    String sessions = "SESSION(TABLE a PARTITION BY k, DESCRIPTOR(t), INTERVAL '5' SECOND)";
    String insert = insertByPrimaryKey("results", sessions).replace("TIMESTAMP(3)", boundType);

    Call repair = run("--between " + RANGE + " --sql", table("a", "TIMESTAMP_LTZ(3)", 0) + insert);

    assertThat(repair.err().contains("keeps any shorter sessions")).isEqualTo(warns);
  }

  private String insertByPrimaryKey(String name, String windows) {
    return """
        CREATE TABLE sums (since TIMESTAMP(3), till TIMESTAMP(3), k STRING, total BIGINT,
          PRIMARY KEY (since, till, k) NOT ENFORCED)
        WITH ('connector' = 'jdbc', 'url' = 'jdbc:sqlite:~/r.db', 'table-name' = '%s');
        INSERT INTO sums SELECT window_start, window_end, k, SUM(v) FROM %s
        GROUP BY window_start, window_end, k"""
        .formatted(name, windows);
  }

  @Test
  void noCommandIsGivenThatWouldOverwriteAStagesFileOrReadAPipeAgain() throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"), CHAIN.replace("FIRST", "tumbling:10s").replace("DELAY", "0"));
    assertThat(run("--job ~/job.yaml").err())
        .contains("--between 2024-03-31T", "must not write to", "first.csv")
        .doesNotContain("tidemark run");

    String rows = Files.readString(folder.resolve("a.csv"));
    assertThat(Call.of(folder, rows, "run - --time t --window tumbling:10s --delay 0").err())
        .contains("--between 2024-03-31T", "over the same rows")
        .doesNotContain("tidemark run");
  }

  @Test
  void noPasswordIsPrinted() throws Exception {
    Call lossy =
        run(
            "~/a.csv --time t --window tumbling:20s --delay 0 --into results --out jdbc:sqlite:~/r.db?password=sesame&busy_timeout=900");
    assertThat(lossy.err())
        .contains("TIDEMARK_TO_PASSWORD", "r.db?busy_timeout=900'")
        .doesNotContain("sesame");
    runRepairOf(lossy);

    String script =
        table("a", "TIMESTAMP_LTZ(3)", 0)
            + "CREATE TABLE unused (k STRING) WITH ('connector' = 'jdbc', 'password' = 'sesame');"
            + " SELECT COUNT(*) FROM TUMBLE(TABLE a, DESCRIPTOR(t), INTERVAL '9' SECOND) GROUP BY window_start, window_end";
    assertThat(run("--sql", script).err()).contains("--between 2024").doesNotContain("sesame");
  }

  private String table(String name, String timeType, int delayHours) {
    return """
        CREATE TABLE %s (t %s, k STRING, id INT, v INT, WATERMARK FOR t AS t - INTERVAL '%d' HOUR)
        WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv', 'tidemark.format' = 'csv');
        """
        .formatted(name, timeType, delayHours, folder.resolve(name + ".csv"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sliding:25s/10s", "session:6s"})
  void eachOutputOfAChainGetsJustItsWindowsInTheRange(String first) throws IOException {
    String chain = CHAIN.replace("FIRST", first);
    Files.writeString(folder.resolve("job.yaml"), chain.replace("DELAY", "1h"));
    String wholeSecond = run("--job ~/job.yaml").out();
    String wholeFirst = Files.readString(folder.resolve("first.csv"));
    Files.writeString(
        folder.resolve("job.yaml"),
        "follow: true\nbetween: [" + RANGE + "]\n" + chain.replace(", delay: DELAY", ""));

    assertThat(run("--job ~/job.yaml").out().lines()).isEqualTo(within(wholeSecond, START, END));
    assertThat(Files.readAllLines(folder.resolve("first.csv")))
        .isEqualTo(within(wholeFirst, START, END));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT window_start, window_end, SUM(v) FROM CUMULATE(TABLE a, DESCRIPTOR(t), INTERVAL '20' SECOND, INTERVAL '1' MINUTE) GROUP BY window_start, window_end",
        "SELECT window_start, window_end, k, v FROM SESSION(TABLE a PARTITION BY k, DESCRIPTOR(t), INTERVAL '5' SECOND)",
        "SELECT window_start, window_end, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v DESC) AS n"
            + " FROM HOP(TABLE a, DESCRIPTOR(t), INTERVAL '20' SECOND, INTERVAL '40' SECOND)) WHERE n <= 2",
        "WITH pairs AS (SELECT b.t AS paid, a.v FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t - INTERVAL '5' SECOND AND a.t + INTERVAL '20' SECOND)"
            + " SELECT window_start, window_end, SUM(v) FROM TUMBLE(TABLE pairs, DESCRIPTOR(paid), INTERVAL '10' SECOND) GROUP BY window_start, window_end",
        "WITH w AS (SELECT window_time AS wt, SUM(v) AS s FROM HOP(TABLE a, DESCRIPTOR(t), INTERVAL '10' SECOND, INTERVAL '30' SECOND) GROUP BY window_start, window_end, window_time)"
            + " SELECT window_start, window_end, MAX(s), COUNT(*) FROM TUMBLE(TABLE w, DESCRIPTOR(wt), INTERVAL '30' SECOND) GROUP BY window_start, window_end",
        "WITH r AS (SELECT t, SUM(v) OVER (PARTITION BY k ORDER BY t ROWS 9 PRECEDING) AS s FROM a)"
            + " SELECT window_start, window_end, SUM(s) FROM TUMBLE(TABLE r, DESCRIPTOR(t), INTERVAL '30' SECOND) GROUP BY window_start, window_end",
        "SELECT l.window_start, l.window_end, l.v, r.v FROM (SELECT * FROM TUMBLE(TABLE a, DESCRIPTOR(t), INTERVAL '5' SECOND)) l"
            + " JOIN (SELECT * FROM TUMBLE(TABLE b, DESCRIPTOR(t), INTERVAL '5' SECOND)) r"
            + " ON l.k = r.k AND l.window_start = r.window_start AND l.window_end = r.window_end"
      })
  void aQueryGivesTheWindowsOfTheWholeRunThatLieInTheRange(String query) {
    String paris = "SET 'table.local-time-zone' = 'Europe/Paris';";
    String local = "2024-03-31 01:58:07,2024-03-31 03:02:31";
    String whole =
        run(
                "--sql",
                paris
                    + table("a", "TIMESTAMP_LTZ(3)", 1)
                    + table("b", "TIMESTAMP_LTZ(3)", 1)
                    + query)
            .out();

    String part =
        run(
                "--sql",
                paris
                    + "SET 'tidemark.between' = '"
                    + local
                    + "';"
                    + table("a", "TIMESTAMP_LTZ(3)", 0)
                    + table("b", "TIMESTAMP_LTZ(3)", 0)
                    + query)
            .out();

    assertThat(part.lines())
        .containsExactlyInAnyOrderElementsOf(
            within(whole, local.substring(0, 19), local.substring(20)));
  }

  @Test
  void aFinishedRunKeepsItsLedgerAndItsRange() {
    String job =
        "~/a.csv --time t --key k --window session:5s --out ~/out.csv --summary ~/s.json --checkpoint ~/state --between ";
    run(job + RANGE);
    JsonNode first = Call.json(folder.resolve("s.json"));

    assertThat(run(job + RANGE).err()).contains("resuming after row 600");
    assertThat(Call.json(folder.resolve("s.json")).get("filtered"))
        .isEqualTo(first.get("filtered"));
    Call other = Call.of(folder, "", "run " + job + "2024-03-31,2024-04-01");
    assertThat(other.status()).isEqualTo(2);
    assertThat(other.err()).contains("between");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2024-03-31|is not a range",
        "2024-03-31,noon|'noon' is not a time",
        "2024-04-01,2024-03-31|give the earlier time first"
      })
  void aBadRangeIsRefused(String range, String message) {
    Call refused =
        Call.of(folder, "", "run ~/a.csv --time t --window tumbling:1m --between " + range);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("--between", message);
  }

  @Test
  void totalsOverAllTimeAreRefusedBeforeAnythingIsWritten() {
    Call refused =
        call(
            List.of(
                "run",
                "~/a.csv",
                "--time",
                "t",
                "--between",
                RANGE,
                "--out",
                "~/out.csv",
                "--sql",
                "SELECT k, COUNT(*) FROM input GROUP BY k"));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("computes its results over all time");
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }
}
