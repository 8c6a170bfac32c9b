package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointCommandTest {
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
        "from a different job: for stage 'window' it had 'tumbling:10s");
    assertRefused(CALL.replace("delay 0", "delay 1s"), "the watermark of 'input'");
    assertRefused(CALL.replace("epoch-s", "epoch-ms"), "reading 'input'");
    assertRefused(CALL + " --side-output ~/side.csv", "--side-output it had nothing");
    assertRefused(CALL.replace("out.csv", "out.jsonl"), "a csv file");
    assertThat(run(CALL.replace("10s", "PT10S").replace("2rows", "1m")).status()).isZero();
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

  /** The folder holds a job stopped in mid-stream, with every kind of stage holding state. */
  @Test
  void aCheckpointOfFormatOneResumes(@TempDir Path copy) throws IOException {
    Path sample = Path.of("src", "test", "resources", "checkpoint-format-1");
    try (Stream<Path> files = Files.walk(sample)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(sample.relativize(file).toString()));
      }
    }
    Call resumed = Call.of(copy, "", "run --job ~/job.yaml --checkpoint ~/state");
    Map<String, String> outputs = new HashMap<>();
    for (String name : List.of("out.csv", "sessions.jsonl", "lost.csv")) {
      outputs.put(name, withoutFolder(copy, name));
    }
    Call fresh = Call.of(copy, "", "run --job ~/job.yaml");

    assertThat(resumed.err()).contains("resuming after row 120");
    assertThat(resumed.err()).endsWith(fresh.err().substring(fresh.err().indexOf("Read ")));
    for (String name : outputs.keySet()) {
      assertThat(outputs.get(name)).isEqualTo(withoutFolder(copy, name));
    }
  }

  private static String withoutFolder(Path folder, String name) throws IOException {
    return Files.readString(folder.resolve(name)).replace(folder + "/", "");
  }
}
