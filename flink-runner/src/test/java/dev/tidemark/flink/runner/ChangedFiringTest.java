package dev.tidemark.flink.runner;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.runtime.JobRunner;
import dev.tidemark.runtime.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A live job with early results is stopped twice, and after the first stop gains a watermark for
 * each key. On Flink it also changes its parallelism.
 */
@Timeout(180)
class ChangedFiringTest {
  private static final int ROWS_IN_RUN = 400;
  private static final List<String> WINDOWS = List.of("tumbling", "sliding", "sessions");
  private static final String JOB =
      """
      checkpoint: state
      follow: true
      accept-changes: true
      inputs:
        in: {from: in.csv, time: t, time-format: epoch-ms, delay: 3s}
      stages:
        seen: {from: in, filter: v >= 0, columns: [v], out: seen.csv}
        tumbling: {from: in, window: 'tumbling:1s', %1$s, out: tumbling.csv}
        sliding: {from: in, window: 'sliding:1s/400ms', lateness: 300ms, %1$s, out: sliding.csv}
        sessions: {from: in, window: 'session:300ms', lateness: 200ms, %1$s, out: sessions.csv}
      """;
  private static final String BEFORE = "key: k, agg: [count, 'sum:v'], early: 5ms";
  private static final String AFTER = BEFORE + ", per-key: 100ms";

  @TempDir Path root;

  @Test
  void bothRunnersGiveTheSameFinalRowsAndLedger() throws Exception {
    RunResult embedded = runAll("embedded", "", "", "");
    RunResult flink = runAll("flink", onFlink(2), onFlink(3), onFlink(1));

    assertThat(flink.ledger()).isEqualTo(embedded.ledger());
    for (String window : WINDOWS) {
      List<String> lines = lines("flink", window);
      assertThat(finalRows(lines)).isEqualTo(finalRows(lines("embedded", window)));
      assertThat(lines).anyMatch(line -> line.endsWith("false"));
      assertThat(EarlyResultsTest.applied(lines))
          .isEqualTo(EarlyResultsTest.applied(lines("embedded", window)));
    }
    assertThat(flink.stages().stream().map(stage -> stage.stateEntries()))
        .containsExactlyElementsOf(
            embedded.stages().stream().map(stage -> stage.stateEntries()).toList());
  }

  private static String onFlink(int parallelism) {
    return "runner: flink\nparallelism: " + parallelism + "\n";
  }

  /** The last row closes all windows but its own, which are left out of the comparison. */
  private RunResult runAll(String name, String first, String second, String third)
      throws Exception {
    Path folder = Files.createDirectory(root.resolve(name));
    Files.writeString(folder.resolve("in.csv"), "t,k,v\n");
    Random dice = new Random(1);
    follow(folder, first + JOB.formatted(BEFORE), rows(dice, 0));
    follow(folder, second + JOB.formatted(AFTER), rows(dice, 1));
    List<String> last = rows(dice, 2);
    last.add("1000000,last,0");
    return follow(folder, third + JOB.formatted(AFTER), last);
  }

  private static List<String> rows(Random dice, int run) {
    List<String> rows = new ArrayList<>();
    for (int row = run * ROWS_IN_RUN; row < (run + 1) * ROWS_IN_RUN; row++) {
      int key = dice.nextInt(8);
      long time = 30L * row - 500L * key - dice.nextInt(row % 9 == 0 ? 2000 : 150);
      rows.add(time + ",k" + key + "," + dice.nextInt(100));
    }
    return rows;
  }

  /** Stops the job once it has read those further rows and has given an early one. */
  private static RunResult follow(Path folder, String text, List<String> rows) throws Exception {
    Path in = Files.write(folder.resolve("in.csv"), rows, APPEND);
    Path file = Files.writeString(folder.resolve("job.yaml"), text);
    JobRunner job = JobRunner.builder(file).onNote(note -> {}).onWarning(warning -> {}).build();
    CompletableFuture<RunResult> result =
        CompletableFuture.supplyAsync(job::run, task -> new Thread(task).start());
    while (!result.isDone() && !hasCaughtUp(folder, Files.readAllLines(in).size())) {
      Thread.sleep(20);
    }
    job.stop();
    return result.get();
  }

  private static boolean hasCaughtUp(Path folder, int inputLines) throws IOException {
    for (String window : WINDOWS) {
      Path out = folder.resolve(window + ".csv");
      if (!Files.exists(out) || !Files.readString(out).contains("false")) {
        return false;
      }
    }
    return Files.readAllLines(folder.resolve("seen.csv")).size() == inputLines;
  }

  private List<String> lines(String run, String window) throws IOException {
    return Files.readAllLines(root.resolve(run).resolve(window + ".csv")).stream()
        .filter(line -> !line.contains("last"))
        .toList();
  }

  /** The wall clock decides whether an early row came first, and so the change of a final one. */
  private static List<String> finalRows(List<String> lines) {
    return lines.stream()
        .filter(line -> line.endsWith("true"))
        .map(line -> line.replaceFirst(",(insert|update),", ","))
        .sorted()
        .toList();
  }
}
