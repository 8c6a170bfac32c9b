package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Runs the same jobs on both runners, over seeded streams with every kind of lost row. */
@Timeout(120)
class AgreementTest {
  private static final String SINGLE_STAGES =
      """
      inputs:
        a: {from: ../a.csv, time: t, time-format: epoch-ms, partition: p, delay: 300ms, max-future: 1h}
      stages:
        tumbling: {from: a, window: 'tumbling:1s', key: k, agg: [count, 'sum:v', 'min:v', 'max:v', 'avg:v', 'distinct:id', 'p90:v'], out: tumbling.csv}
        sliding: {from: a, window: 'sliding:2500ms/1s', key: [k, p], agg: [count, 'sum:v', 'distinct:id'], out: sliding.jsonl}
        corrected: {from: a, window: 'sliding:2s/500ms', key: k, agg: [count, 'max:v'], lateness: 700ms, out: corrected.csv}
        sessions: {from: a, window: 'session:150ms', key: k, agg: [count, 'sum:v'], lateness: 400ms, out: sessions.csv}
        days: {from: a, window: 'calendar:day@Europe/Paris', agg: [count], out: days.csv}
        local: {from: a, window: 'sliding:2100ms/700ms+300ms@Asia/Kolkata', key: k, lateness: 500ms, out: local.csv}
        large: {from: a, filter: v >= 50, columns: [id, v], out: large.csv}
        once: {from: a, dedup: id, within: 500ms, columns: [id], out: once.csv}
        sorted: {from: a, reorder: true, columns: [id, k], out: sorted.csv}
      """;

  private static final String CHAINS =
      """
      inputs:
        a: {from: ../a.csv, time: t, time-format: epoch-ms, delay: 400ms, max-future: 1h}
        b: {from: ../b.csv, time: t, time-format: epoch-ms, delay: 200ms, max-future: 1h}
      stages:
        once: {from: a, dedup: id, within: 300ms}
        paid: {left-join: [once, b], key: id, between: [-200ms, 600ms], columns: [id, once.k, b.k, b.v], out: paid.csv}
        seconds: {window: 'tumbling:1s', key: once.k, agg: [count, 'sum:b.v'], lateness: 300ms}
        tens: {window: 'tumbling:10s', agg: ['sum:count'], out: tens.csv}
        ahead: {join: [a, b], key: k, between: [-90ms, -50ms], columns: [a.id, b.id], out: ahead.csv}
        both: {union: [a, b]}
        sorted: {reorder: true}
        small: {filter: v < 30}
        visits: {window: 'session:200ms', key: k, agg: [count], out: visits.csv}
      """;

  private static final String LEARNING =
      """
      inputs:
        a: {from: ../a.csv, time: t, time-format: epoch-ms, budget: 5%, max-future: 1h}
      stages:
        sorted: {filter: k != k1}
        last: {window: 'WINDOW', key: k, agg: [count], out: results.csv}
      """;

  @TempDir Path folder;

  @BeforeEach
  void writeStreams() throws IOException {
    for (String name : List.of("a", "b")) {
      Random dice = new Random(name.hashCode());
      StringBuilder rows = new StringBuilder("t,p,k,id,v\n");
      for (int row = 0; row < 6000; row++) {
        long time =
            1_711_839_570_000L + row * 10L - dice.nextInt(dice.nextInt(10) == 0 ? 3000 : 250);
        String value =
            dice.nextInt(50) == 0 ? "" : dice.nextInt(90) == 0 ? "1e30" : dice.nextInt(100) + ".25";
        rows.append(row % 997 == 500 ? "never" : row % 1499 == 700 ? time + 86_400_000 : time)
            .append(
                ",p" + dice.nextInt(2) + "," + (dice.nextInt(9) == 0 ? "é" : "k" + dice.nextInt(8)))
            .append("," + (row / 40 * 30 + dice.nextInt(30)) + "," + value + "\n");
      }
      Files.writeString(folder.resolve(name + ".csv"), rows);
    }
  }

  private Path run(String name, String job, String... options) throws IOException {
    Path own = Files.createDirectories(folder.resolve(name));

    Path file =
        Files.writeString(
            own.resolve("job.yaml"),
            "side-output: lost.csv\nwatermarks: rises.csv\nsummary: summary.json\n" + job);
    InProcess.succeed(
        Stream.concat(Stream.of("run", "--job", file.toString()), Stream.of(options))
            .toArray(String[]::new));
    return own;
  }

  private static Map<String, List<String>> tables(Path outputs, boolean sorted) throws IOException {
    Map<String, List<String>> tables = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(outputs, "*.{csv,jsonl}")) {
      for (Path file : files) {
        List<String> lines = Files.readAllLines(file);
        assertThat(lines).as("%s", file).hasSizeGreaterThan(1);
        tables.put(
            file.getFileName().toString(), sorted ? lines.stream().sorted().toList() : lines);
      }
    }
    return tables;
  }

  private static JsonNode summary(Path outputs) {
    ObjectNode summary = (ObjectNode) new JsonMapper().readTree(outputs.resolve("summary.json"));
    List<String> unlike =
        List.of(
            "flink_job_id",
            "resumed_at_row",
            "held_because",
            "budget_missed_because",
            "state_bytes");
    summary.remove(unlike);
    summary.get("stages").forEach(stage -> ((ObjectNode) stage).remove(unlike));
    return summary;
  }

  private static void assertSame(
      Map<String, List<String>> actual, Map<String, List<String>> expected) {
    assertThat(actual.keySet()).isEqualTo(expected.keySet());
    expected.forEach(
        (name, lines) -> {
          int at = Arrays.mismatch(lines.toArray(), actual.get(name).toArray());
          assertThat(at)
              .as(
                  () ->
                      name
                          + ": "
                          + actual.get(name).stream().skip(at).limit(2).toList()
                          + " for "
                          + lines.stream().skip(at).limit(2).toList())
              .isNegative();
        });
  }

  static Stream<String> jobs() {
    return Stream.of(
        SINGLE_STAGES,
        CHAINS,
        LEARNING.replace("WINDOW", "sliding:1s/250ms"),
        LEARNING.replace("WINDOW", "session:100ms"));
  }

  @ParameterizedTest(name = "job {index}")
  @MethodSource("jobs")
  void atParallelismOneEveryLineIsTheSame(String job) throws IOException {
    Path embedded = run("embedded", job);
    Path flink = run("flink", job, "--runner", "flink");

    assertSame(tables(flink, false), tables(embedded, false));
    assertThat(summary(flink)).isEqualTo(summary(embedded));
    assertThat(summary(flink).get("late").asLong() + summary(flink).get("partial").asLong())
        .isPositive();
  }

  @Test
  void withOneInputMoreSubtasksChangeOnlyTheOrder() throws IOException {
    Map<String, List<String>> embedded = tables(run("embedded", SINGLE_STAGES), true);
    Map<String, List<String>> flink =
        tables(run("flink", SINGLE_STAGES, "--runner", "flink", "--parallelism", "3"), true);

    // Of several stages that missed a row, any may be the one that is named.
    for (Map<String, List<String>> tables : List.of(embedded, flink)) {
      tables.compute(
          "lost.csv",
          (name, lines) ->
              lines.stream()
                  .map(line -> line.replaceAll("^([^,]*,[^,]*),.*", "$1"))
                  .sorted()
                  .toList());
    }
    assertSame(flink, embedded);
  }

  @Test
  void joinsAndChainsAgreeAtAnyParallelismWhenNothingIsLate() throws IOException {
    String patient = CHAINS.replaceAll("delay: \\d+ms", "delay: 4s");
    Path embedded = run("embedded", patient);
    Path flink = run("flink", patient, "--runner", "flink", "--parallelism", "2");

    assertSame(tables(flink, true), tables(embedded, true));
    assertThat(summary(flink).get("counted")).isEqualTo(summary(embedded).get("counted"));
  }

  @Test
  void aMissedBudgetWithSendersIsExplainedAlike() throws IOException {
    String job =
        LEARNING
            .replace("WINDOW", "tumbling:100ms")
            .replace("budget: 5%", "budget: 1%, max-delay: 1s, sender: p");
    Path embedded = run("embedded", job);
    Path flink = run("flink", job, "--runner", "flink");

    assertSame(tables(flink, false), tables(embedded, false));
    assertThat(summary(flink)).isEqualTo(summary(embedded));
    assertThat(Files.readString(flink.resolve("summary.json")))
        .contains("of the late rows needed more than the greatest delay allowed", "late_senders");
  }

  @Test
  void aRangeGivesTheSameWindowsAndTheSameLedger() throws IOException {
    String range = "between: [2024-03-30T22:59:41.3Z, 2024-03-30T23:00:12Z]\n";
    String sessions =
        """
        inputs:
          a: {from: ../a.csv, time: t, time-format: epoch-ms}
        stages:
          once: {dedup: id, within: 300ms}
          visits: {window: 'session:200ms', key: k, out: visits.csv}
        """;
    for (String job : List.of(CHAINS, sessions)) {
      Path embedded = run("embedded" + job.length(), range + job);
      Path flink =
          run("flink" + job.length(), range + job, "--runner", "flink", "--parallelism", "2");
      Files.delete(embedded.resolve("rises.csv"));
      Files.delete(flink.resolve("rises.csv"));

      assertSame(tables(flink, true), tables(embedded, true));
      for (String fate : List.of("counted", "filtered", "duplicate", "late", "results")) {
        assertThat(summary(flink).get(fate)).as(fate).isEqualTo(summary(embedded).get(fate));
      }
      assertThat(summary(flink).get("late").asLong()).isZero();
    }
  }

  @Test
  void aFinishedJobIsNotRunAgain() throws IOException {
    String[] options = {"--runner", "flink", "--checkpoint", folder.resolve("state").toString()};
    Path outputs = run("flink", CHAINS, options);
    JsonNode first = summary(outputs);
    Files.delete(outputs.resolve("tens.csv"));

    run("flink", CHAINS, options);

    assertThat(summary(outputs)).isEqualTo(first);
    assertThat(outputs.resolve("tens.csv")).doesNotExist();
  }
}
