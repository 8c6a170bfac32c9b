package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/**
 * The sample is a job that was suspended part of the way through the inputs that this test writes
 * again.
 */
class StoredStateTest {
  @TempDir Path folder;

  static void copy(String name, Path folder) throws IOException {
    Path sample = Path.of("src/test/resources", name);
    try (Stream<Path> files = Files.walk(sample)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(sample.relativize(file)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "savepoint-format-1, 2",
    "savepoint-format-1-union, 1",
    "savepoint-split-format-2, 1"
  })
  void aStoredSavepointResumes(String sample, String parallelism) throws IOException {
    resumeAndCompare(sample, parallelism, UnaryOperator.identity());
  }

  @Test
  void theReleasesSavepointTakesAChange() throws IOException {
    resumeAndCompare(
        "savepoint-format-1",
        "1",
        job ->
            "accept-changes: true\n"
                + job.replace("delay: 100ms", "delay: 2s")
                    .replace("[count, 'sum:b.v']", "['max:b.v', 'sum:b.v', count]"));
  }

  private void resumeAndCompare(String sample, String parallelism, UnaryOperator<String> change)
      throws IOException {
    copy(sample, folder);
    String unchanged = Files.readString(folder.resolve("job.yaml"));
    Files.writeString(folder.resolve("job.yaml"), change.apply(unchanged));
    for (String name : List.of("a.csv", "b.csv")) {
      Files.write(
          folder.resolve(name),
          Stream.concat(
                  Stream.of("t,k,v"),
                  LongStream.range(0, 200_000)
                      .mapToObj(
                          row -> (10 * row + row % 3) + "," + row * row % 11 + "," + row % 10))
              .toList());
    }
    String job = folder.resolve("job.yaml").toString();

    InProcess.succeed(
        "run",
        "--job",
        job,
        "--checkpoint",
        folder.resolve("state").toString(),
        "--runner",
        "flink",
        "--parallelism",
        parallelism);

    assertThat(
            new JsonMapper()
                .readTree(folder.resolve("summary.json"))
                .get("resumed_at_row")
                .asLong())
        .isBetween(1L, 399_999L);
    Files.writeString(folder.resolve("job.yaml"), unchanged);
    InProcess.succeed("run", "--job", job, "--out", folder.resolve("expected.csv").toString());
    assertThat(folder.resolve("out.csv")).hasSameTextualContentAs(folder.resolve("expected.csv"));
  }
}
