package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.runtime.JobRunner;
import dev.tidemark.runtime.RunResult;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A followed file's job is stopped, changed and resumed on both runners, which must agree. */
@Timeout(120)
class ChangedJobTest {
  private static final String FIRST =
      """
      inputs:
        in: {from: in.csv, time: t, time-format: epoch-s, delay: 0}
      stages:
        gone: {from: in, window: 'tumbling:1h', out: gone.csv}
        w: {from: in, window: 'sliding:20s/10s', key: k, agg: ['max:a', count], out: w.jsonl}
      """;
  private static final String SECOND =
      """
      inputs:
        in: {from: in.csv, time: t, time-format: epoch-s, delay: 3s}
      stages:
        some: {from: in, filter: a > 0}
        w: {window: 'sliding:20s/10s', key: k, agg: [count, 'sum:a'], out: w.jsonl}
        n: {from: in, window: 'tumbling:8s', out: n.csv}
      """;
  private static final String THIRD = SECOND.replace("[count,", "['max:a', count,");

  @TempDir Path root;
  private volatile String flinkJob = "";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void bothRunnersKeepTheSame(int parallelism) throws Exception {
    List<String> onFlink = runAll("flink", "runner: flink\nparallelism: " + parallelism + "\n");
    assertThat(onFlink)
        .containsExactlyInAnyOrderElementsOf(runAll("embedded", ""))
        .anyMatch(line -> line.contains("\"sum_a\":null"))
        .anyMatch(line -> line.endsWith("Z,"));
  }

  /** Returns the outputs' lines and the ledger. */
  private List<String> runAll(String name, String runner) throws Exception {
    Path folder = Files.createDirectory(root.resolve(name));
    Files.writeString(folder.resolve("in.csv"), "t,k,a\n");
    runUpTo(folder, runner + FIRST, 0, 30);
    assertThatThrownBy(() -> jobOf(folder, runner + SECOND).run())
        .hasMessageContaining("add accept-changes");
    // The run that accepts the change fails before it has taken a checkpoint of its own.
    Files.writeString(folder.resolve("in.csv"), "?,k,1\n", StandardOpenOption.APPEND);
    String failing = "accept-changes: true\nstrict: true\ncheckpoint-every: 1h\n";
    assertThatThrownBy(() -> jobOf(folder, runner + failing + SECOND).run())
        .hasMessageContaining("strict");
    runUpTo(folder, runner + SECOND, 31, 43);
    RunResult last = runUpTo(folder, runner + "accept-changes: true\n" + THIRD, 44, 83);
    List<String> lines = new ArrayList<>(Files.readAllLines(folder.resolve("w.jsonl")));
    lines.addAll(Files.readAllLines(folder.resolve("n.csv")));
    lines.add(last.ledger().toString());
    last.stages().forEach(stage -> lines.add(stage.name() + " " + stage.received()));
    return lines;
  }

  private JobRunner jobOf(Path folder, String text) throws IOException {
    Path file =
        Files.writeString(folder.resolve("job.yaml"), "checkpoint: state\nfollow: true\n" + text);
    return JobRunner.builder(file).onNote(this::onNote).onWarning(warning -> {}).build();
  }

  /** The last row fires a window, which shows that all rows have been read. */
  private RunResult runUpTo(Path folder, String text, int first, int last) throws Exception {
    StringBuilder rows = new StringBuilder();
    IntStream.rangeClosed(first, last)
        .forEach(t -> rows.append(t + ",k" + t % 3 + "," + t % 5 + "\n"));
    Files.writeString(folder.resolve("in.csv"), rows, StandardOpenOption.APPEND);
    flinkJob = "";
    JobRunner job = jobOf(folder, "checkpoint-every: 200ms\n" + text);
    CompletableFuture<RunResult> result =
        CompletableFuture.supplyAsync(job::run, task -> new Thread(task).start());
    String fired = "\"window_end\":\"" + Texts.time(last / 10 * 10_000L);
    Path out = folder.resolve("w.jsonl");
    while (!result.isDone()
        && !(canStop(folder, text) && Files.exists(out) && Files.readString(out).contains(fired))) {
      Thread.sleep(20);
    }
    job.stop();
    return result.get();
  }

  private void onNote(String note) {
    if (note.startsWith("running as Flink job ")) {
      flinkJob = note.substring(note.lastIndexOf(' ') + 1);
    }
  }

  /** Flink takes a savepoint only once all tasks run, which its first checkpoint shows. */
  private boolean canStop(Path folder, String text) {
    File[] own =
        flinkJob.isEmpty() ? null : folder.resolve("state/flink/" + flinkJob).toFile().listFiles();
    return !text.contains("runner: flink")
        || (own != null && Stream.of(own).anyMatch(each -> new File(each, "_metadata").exists()));
  }
}
