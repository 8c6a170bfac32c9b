package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointCommandTest {
  private static final Path SAMPLE = Path.of("src", "test", "resources", "checkpoint-format-1");
  private static final String CALL =
      "run ~/in.csv --time t --time-format epoch-s --key k --window tumbling:10s --delay 0 --out ~/out.csv --summary ~/summary.json"
          + " --checkpoint ~/state --checkpoint-every 2rows";

  @TempDir Path folder;
  private String whole;

  /** Leaves checkpoints after rows 2, 4 and the end, and so a last one to remove for a restart. */
  @BeforeEach
  void runOnce() throws IOException {
    Files.writeString(folder.resolve("in.csv"), "t,k\n5,a\n12,a\n7,a\n25,b\n31,b\n");
    assertThat(run(CALL).status()).isZero();
    whole = Files.readString(folder.resolve("out.csv"));
  }

  private Call run(String call) {
    return Call.of(folder, "", call);
  }

  private int summary(String field) {
    return Call.json(folder.resolve("summary.json")).get(field).asInt();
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

  private void assertRefused(String call, String message) throws IOException {
    Map<Path, String> before = contents();
    Call refused = run(call);
    assertThat(refused.err()).contains(message);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aReplayCannotGoOnAsALiveJob() throws IOException {
    assertRefused(CALL + " --follow", "the clock is 'wall' for live input, as with --follow");
  }

  @Test
  void aFinishedJobRunAgainWritesNothingMore() {
    assertThat(summary("resumed_at_row")).isZero();
    assertThat(run(CALL).err()).contains("resuming after row 5", "Read 5 rows");
    assertThat(folder.resolve("out.csv")).hasContent(whole);
  }

  @Test
  void damagedCheckpointsFallBackAndTheOutputIsStillExact() throws IOException {
    Files.writeString(folder.resolve("state/checkpoint-0000000004"), "torn");
    Files.writeString(folder.resolve("state/checkpoint-0000000003"), "");

    assertThat(run(CALL).err()).contains("warning: the checkpoint", "falling back");
    assertThat(folder.resolve("out.csv")).hasContent(whole);
    assertThat(List.of(summary("resumed_at_row"), summary("read"), summary("late")))
        .containsExactly(2, 5, 1);
  }

  @Test
  void anotherJobIsRefusedButAnotherSpellingIsNot() throws IOException {
    assertRefused(
        CALL.replace("10s", "20s"),
        "from a different job: for stage 'window' it had window 'tumbling:10s', and this job has window 'tumbling:20s'");
    assertRefused(CALL.replace("delay 0", "delay 1s"), "for input 'input' it had watermark");
    assertRefused(CALL.replace("epoch-s", "epoch-ms"), "it had time-format 'epoch-s'");
    assertRefused(CALL + " --side-output ~/side.csv", "--side-output it had nothing");
    assertRefused(
        CALL.replace("out.csv", "out.jsonl"), "for the output of 'window' it had format 'csv'");
    assertThat(run(CALL.replace("10s", "PT10S").replace("2rows", "1m")).status()).isZero();
  }

  @Test
  void stagesMayChangePlacesUnlessThatChangesTheRowsThatTheyStore() throws IOException {
    String head =
        "inputs:\n  in: {from: in.csv, time: t, time-format: epoch-s, delay: 0}\nstages:\n";
    String some = "  some: {from: in, filter: k != c}\n";
    String others = "  others: {from: in, filter: t != 5}\n";
    String tail = "  all: {union: [some, others]}\n  n: {window: 'tumbling:10s', out: n.csv}\n";
    String sorted = "  sorted: {from: in, reorder: true, columns: [k], out: sorted.csv}\n";
    Path job = folder.resolve("job.yaml");
    String call = "run --job ~/job.yaml --checkpoint ~/plain";

    Files.writeString(job, head + some + others + tail);
    assertThat(run(call).status()).isZero();
    Files.writeString(job, head + others + some + tail);
    assertThat(run(call).err()).contains("resuming after row 5");

    Files.writeString(job, head + some + others + tail + sorted);
    assertThat(run(call + "2").status()).isZero();
    Files.writeString(job, head + others + some + tail + sorted);
    assertRefused(call + "2", "for stage 'sorted' it had stored-columns 'k TEXT, t TEXT'");
  }

  @Test
  void aChangedInputOrOutputIsRefused() throws IOException {
    Files.writeString(folder.resolve("out.csv"), "my own notes");
    assertRefused(CALL, "out.csv no longer holds");
    Files.writeString(folder.resolve("out.csv"), whole);
    Files.writeString(folder.resolve("in.csv"), "t,k\n5,z\n12,a\n7,a\n25,b\n31,b\n");
    assertRefused(CALL, "has changed since the checkpoint");
  }

  @Test
  void whatCannotBeResumedIsRefusedAtOnce() throws IOException {
    assertRefused(
        CALL.replace("~/in.csv", "-").replace("state", "new"), "standard input is a pipe");
    assertRefused(CALL + " --out-format table", "an aligned table");
    assertRefused(CALL.replace(" --checkpoint ~/state", ""), "needs a folder");
    assertRefused(CALL.replace("2rows", "0rows"), "is not an interval");
    assertRefused(CALL.replace("~/state", "~/in.csv"), "is a file");
  }

  /**
   * The folder holds a job stopped in mid-stream, with every kind of stage holding state, and the
   * outputs with which the release finished it. A fresh run would differ, as its budget learns in
   * another way.
   */
  @ParameterizedTest
  @ValueSource(strings = {"format-1", "format-2"})
  void aCheckpointOfEachFormatResumes(String format, @TempDir Path copy) throws IOException {
    copySample(format, copy);

    Call resumed = Call.of(copy, "", "run --job ~/job.yaml --checkpoint ~/state");

    assertThat(resumed.err())
        .contains("resuming after row 120", "148 counted in 42 results, 2 late (1.33%). 12 of");
    for (String name : List.of("out.csv", "sessions.jsonl")) {
      assertThat(copy.resolve(name)).hasSameTextualContentAs(SAMPLE.resolve(name));
    }
    assertThat(firstCells(4, copy.resolve("lost.csv")))
        .isEqualTo(firstCells(4, SAMPLE.resolve("lost.csv")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          format-1 | k != k3 | k != k4 | for stage 'some' it had 'filter [k != 'k3'] from tables'
          format-2 | k != k3 | k != k4 | for stage 'some' it had filter 'k != 'k3'', and
          format-1 | idle: 20s, | "" | for the watermark of 'tables' it had
          format-2 | idle: 20s, | "" | it had idle '20s', and this job has no idle
          format-2 | avg:v | avg:t | for stage 'sessions' it had agg 'count, avg:v'
          format-2 | once: | single: | for stage 'once' it had from 'some' and key 'k, p'
          """)
  void aChangedSampleIsRefusedWithTheChange(
      String format, String before, String after, String message, @TempDir Path copy)
      throws IOException {
    copySample(format, copy);
    Path job = copy.resolve("job.yaml");
    Files.writeString(job, Files.readString(job).replace(before, after));

    Call refused = Call.of(copy, "", "run --job ~/job.yaml --checkpoint ~/state");
    assertThat(refused.err()).contains(message);
    assertThat(refused.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"format-1", "format-2"})
  void aSampleTakesChangesAndKeepsTheRest(String format, @TempDir Path copy, @TempDir Path kept)
      throws IOException {
    String resume = "run --job ~/job.yaml --checkpoint ~/state --accept-changes";
    copySample(format, kept);
    Files.writeString(
        kept.resolve("job.yaml"),
        Files.readString(kept.resolve("job.yaml"))
            .replace("p90:lines.v]", "p90:lines.v], out: sliding.csv"));
    assertThat(Call.of(kept, "", resume).status()).isZero();
    copySample(format, copy);
    Path job = copy.resolve("job.yaml");
    Files.writeString(
        job,
        Files.readString(job)
            .replaceFirst("  days: .*\n", "")
            .replace("p90:lines.v]", "sum:lines.t], out: sliding.csv")
            .replace("[count, avg:v]", "[max:v, avg:v]"));

    Call resumed = Call.of(copy, "", resume);

    assertThat(resumed.err())
        .contains("kept: stage 'pairs'", "new: the aggregate max:v", "dropped: stage 'days'")
        .contains("148 counted", "2 late (1.33%). 12 of");
    List<String> sessions = Files.readAllLines(copy.resolve("sessions.jsonl"));
    assertThat(sessions).anyMatch(line -> line.contains("\"max_v\":null"));
    assertThat(withoutChangedFields(sessions))
        .isEqualTo(withoutChangedFields(Files.readAllLines(SAMPLE.resolve("sessions.jsonl"))));
    assertThat(firstCells(6, copy.resolve("sliding.csv")))
        .hasSizeGreaterThan(5)
        .isEqualTo(firstCells(6, kept.resolve("sliding.csv")));
  }

  @Test
  void theReleasesSampleGainsWatermarksForItsKeys(@TempDir Path copy, @TempDir Path unchanged)
      throws IOException {
    String resume = "run --job ~/job.yaml --checkpoint ~/state";
    copySample("format-1", copy);
    copySample("format-1", unchanged);
    Path job = copy.resolve("job.yaml");
    Files.writeString(
        job, Files.readString(job).replaceAll("(sessions|days): \\{", "$0per-key: 1d, "));

    assertThat(Call.of(copy, "", resume + " --accept-changes").err())
        .contains("new: per-key '1d' for stage 'sessions'", "new: per-key '1d' for stage 'days'");
    assertThat(Call.of(unchanged, "", resume).status()).isZero();
    for (String output : List.of("sessions.jsonl", "out.csv")) {
      assertThat(Files.readAllLines(copy.resolve(output)))
          .containsExactlyInAnyOrderElementsOf(Files.readAllLines(unchanged.resolve(output)));
    }
  }

  private static List<String> withoutChangedFields(List<String> lines) {
    return lines.stream().map(line -> line.replaceAll("\"(count|max_v)\":[^,]*", "")).toList();
  }

  /** The sample of format 2 is only the checkpoint, taken at the same row of the same job. */
  private static void copySample(String format, Path copy) throws IOException {
    try (Stream<Path> files = Files.walk(SAMPLE)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(SAMPLE.relativize(file).toString()));
      }
    }
    if (format.equals("format-2")) {
      Files.copy(
          SAMPLE.resolveSibling("checkpoint-format-2"),
          copy.resolve("state/checkpoint-0000000002"),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static List<List<String>> firstCells(int count, Path csv) throws IOException {
    return Files.readAllLines(csv).stream()
        .map(line -> List.of(line.split(",", -1)).subList(0, count))
        .toList();
  }
}
