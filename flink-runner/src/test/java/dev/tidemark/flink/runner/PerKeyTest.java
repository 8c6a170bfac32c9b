package dev.tidemark.flink.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import dev.tidemark.cli.terminal.Interrupts;
import dev.tidemark.cli.terminal.StopSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Windows with a watermark for each key, on Flink beside the embedded engine. The samples are this
 * job, stopped while it followed the first {@link #ROWS_BEFORE_STOP} rows.
 */
@Timeout(120)
class PerKeyTest {
  private static final int ROWS_BEFORE_STOP = 200;
  private static final List<String> RESULTS =
      List.of("sliding.csv", "sessions.csv", "days.csv", "tens.csv");
  private static final String JOB =
      """
      side-output: lost.csv
      summary: summary.json
      inputs:
        a: {from: a.csv, time: t, time-format: epoch-ms, delay: 3s}
      stages:
        sliding: {from: a, window: 'sliding:1s/400ms', key: k, agg: [count, 'sum:v'], lateness: 300ms, per-key: 100ms, out: sliding.csv}
        sessions: {from: a, window: 'session:400ms', key: k, agg: [count, 'p90:v'], lateness: 200ms, per-key: 0, out: sessions.csv}
        days: {from: a, window: 'calendar:day@Europe/Paris', key: k, per-key: 1s, out: days.csv}
        seconds: {from: a, window: 'tumbling:1s', key: k, agg: [count], lateness: 200ms, per-key: 300ms}
        tens: {window: 'tumbling:10s', key: k, agg: ['sum:count'], per-key: 0, out: tens.csv}
      """;
  private static final List<String> LINES = lines();

  @TempDir static Path embedded;
  @TempDir Path folder;

  /**
   * The keys lag by up to 3.5 s, midnight comes in the middle, and the last row closes all windows
   * but its own.
   */
  private static List<String> lines() {
    Random dice = new Random(1);
    List<String> lines = new ArrayList<>(List.of("t,k,v"));
    for (int row = 0; row < 3000; row++) {
      int key = dice.nextInt(8);
      long time =
          1_711_839_570_000L + 30L * row - 500L * key - dice.nextInt(row % 9 == 0 ? 2000 : 150);
      lines.add(time + "," + (key == 0 ? "é" : "k" + key) + "," + dice.nextInt(100));
    }
    lines.add("1712000000000,last,0");
    return lines;
  }

  private static String[] command(Path in, String options) throws IOException {
    Path job = Files.writeString(in.resolve("job.yaml"), JOB);
    return Stream.concat(
            Stream.of("run", "--job", job.toString()),
            Stream.of(options.split(" ", -1)).map(option -> option.replace("~", in.toString())))
        .toArray(String[]::new);
  }

  private static JsonNode run(Path in, String options) throws IOException {
    InProcess run = InProcess.run(command(in, options));
    assertThat(run.status()).as(run.err()).isZero();
    return summary(in);
  }

  private static JsonNode summary(Path in) {
    return new JsonMapper().readTree(in.resolve("summary.json"));
  }

  @BeforeAll
  static void runEmbedded() throws IOException {
    Files.write(embedded.resolve("a.csv"), LINES);
    assertThat(run(embedded, "--runner embedded").get("partial").asInt()).isPositive();
  }

  private static List<String> resultsIn(Path in, String name) throws IOException {
    return Files.readAllLines(in.resolve(name)).stream()
        .filter(line -> !line.contains("last"))
        .sorted()
        .toList();
  }

  private void assertSameResultsAndLedger() throws IOException {
    for (String results : RESULTS) {
      assertThat(resultsIn(folder, results)).isEqualTo(resultsIn(embedded, results));
    }
    for (String count : List.of("read", "counted", "late", "partial")) {
      assertThat(summary(folder).get(count)).as(count).isEqualTo(summary(embedded).get(count));
    }
  }

  @Test
  void atParallelismOneEveryLineIsTheSame() throws IOException {
    Files.write(folder.resolve("a.csv"), LINES);

    run(folder, "--runner flink");

    assertSameResultsAndLedger();
    for (String output : Stream.concat(RESULTS.stream(), Stream.of("lost.csv")).toList()) {
      assertThat(folder.resolve(output)).hasSameBinaryContentAs(embedded.resolve(output));
    }
    assertThat(folder.resolve("lost.csv")).content().contains("its key's own watermark");
  }

  @Test
  void aSuspendedJobGoesOnAtAnotherParallelism() throws Exception {
    Files.write(folder.resolve("a.csv"), LINES.subList(0, 1 + ROWS_BEFORE_STOP));
    follow(
        "--runner flink --parallelism 2",
        () -> folder.resolve("sliding.csv").toFile().length() > 500);

    assertResumes("--runner flink --parallelism 3");
  }

  @ParameterizedTest
  @CsvSource({"per-key-checkpoint-1, embedded", "per-key-savepoint-1, flink"})
  void aStoredSampleResumes(String sample, String runner) throws Exception {
    StoredStateTest.copy(sample, folder);
    Files.write(folder.resolve("a.csv"), LINES.subList(0, 1 + ROWS_BEFORE_STOP));

    assertResumes("--runner " + runner);
  }

  /** Follows the input until the condition holds, and then stops with a checkpoint. */
  private void follow(String options, Callable<Boolean> isFarEnough) throws Exception {
    String[] command = command(folder, options + " --follow --checkpoint ~/state");
    StopSignal stop = new StopSignal();
    CompletableFuture<InProcess> run =
        CompletableFuture.supplyAsync(() -> InProcess.run(stop, command));
    while (!run.isDone() && !isFarEnough.call()) {
      Thread.sleep(10);
    }
    Interrupts.send(stop);
    assertThat(run.get().status()).as(run.get().err()).isZero();
  }

  private void assertResumes(String options) throws Exception {
    Files.write(folder.resolve("a.csv"), LINES.subList(1 + ROWS_BEFORE_STOP, LINES.size()), APPEND);
    long allDays =
        (String.join("\n", resultsIn(embedded, "days.csv")) + "\n").getBytes(UTF_8).length;

    follow(options, () -> Files.size(folder.resolve("days.csv")) >= allDays);

    assertThat(summary(folder).get("resumed_at_row").asInt()).isBetween(1, ROWS_BEFORE_STOP);
    assertSameResultsAndLedger();
  }
}
