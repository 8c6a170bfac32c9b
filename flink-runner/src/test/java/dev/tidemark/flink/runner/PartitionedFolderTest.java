package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import dev.tidemark.runtime.JobRunner;
import dev.tidemark.runtime.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder's parts are completed by the watermark on Flink as in the embedded engine. */
@Timeout(120)
class PartitionedFolderTest {
  @TempDir Path folder;

  /** The rows of each file, so that a row which came after its part's first file shows. */
  private List<String> run(String name, String options) throws IOException {
    Path out = folder.resolve(name);
    String command =
        "run %s --time t --time-format epoch-s --key k --window sliding:1h/20m --delay 5m --lateness 20m --out %s --out-by hour %s"
            .formatted(folder.resolve("in.csv"), out, options);
    InProcess.succeed(command.strip().split(" ", -1));
    List<String> files = new ArrayList<>();
    try (Stream<Path> all = Files.walk(out)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.add(
            out.relativize(file.getParent())
                + " "
                + Files.readAllLines(file).stream().sorted().toList());
      }
    }
    return files.stream().sorted().toList();
  }

  private void writeInput() throws IOException {
    Random dice = new Random(1);
    StringBuilder rows = new StringBuilder("t,k\n");
    for (int row = 0; row < 1000; row++) {
      rows.append(86_400 + row * 30 - dice.nextInt(1500)).append(",k" + dice.nextInt(6) + "\n");
    }
    Files.writeString(folder.resolve("in.csv"), rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--parallelism 1", "--parallelism 3 --checkpoint-every 50ms --checkpoint STATE"})
  void theFilesAreThoseOfTheEmbeddedEngine(String options) throws IOException {
    writeInput();
    List<String> embedded = run("embedded", "");

    assertThat(run("flink", "--runner flink " + options.replace("STATE", folder + "/state")))
        .isEqualTo(embedded)
        .hasSizeGreaterThan(16);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void onLiveInputTheWatermarkCompletesPartsAndAStopDoesNot(int parallelism) throws Exception {
    Files.writeString(folder.resolve("in.csv"), "t,k\n10,a\n20,b\n3700,a\n");
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "{input: in.csv, time: t, time-format: epoch-s, key: k, window: 'tumbling:1m', delay: 0, follow: true, out: out, out-by: hour, runner: flink, parallelism: %d}"
                .formatted(parallelism));
    JobRunner runner = JobRunner.builder(job).onNote(note -> {}).build();
    Path day = folder.resolve("out/date=1970-01-01");
    CompletableFuture<RunResult> running = CompletableFuture.supplyAsync(runner::run);
    try {
      while (!running.isDone() && !Files.exists(day.resolve("hour=00/_SUCCESS"))) {
        Thread.sleep(20);
      }
      assertThat(day.resolve("hour=01")).doesNotExist();
    } finally {
      runner.stop();
    }

    assertThat(running.get().ledger().counted()).isEqualTo(3);
    assertThat(day.resolve("hour=01").toFile().list()).singleElement().asString().endsWith(".csv");
  }
}
