package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process shows: signals, pipes, a full disk and a small heap. */
@Timeout(120)
class ProcessIT {
  private static final String OPTIONS =
      " --time t --time-format epoch-ms --key k --window tumbling:10s --delay 0";

  @TempDir Path folder;
  private Process process;

  private void start(String arguments) throws IOException {
    process = Tidemark.start(folder, arguments);
  }

  @AfterEach
  void endProcess() {
    if (process != null) {
      process.destroyForcibly();
    }
  }

  private void assertEnds(int status, String message) throws Exception {
    assertThat(process.waitFor()).isEqualTo(status);
    assertThat(folder.resolve("err"))
        .content()
        .contains(message)
        .doesNotContain("OutOfMemoryError", "\tat ");
  }

  /** Each row has a key of its own, and ten rows share a millisecond. */
  private void feedDistinctKeys(int rows) {
    try (Writer in = new BufferedWriter(new OutputStreamWriter(process.getOutputStream(), UTF_8))) {
      in.write("t,k\n");
      for (int i = 0; i < rows; i++) {
        in.write(i / 10 + ",visitor-" + i + "\n");
      }
    } catch (IOException refusedBeforeTheEnd) {
      assertThat(process.onExit().join().exitValue()).isNotZero();
    }
  }

  @Test
  void fiveMillionShortLivedKeysFitASmallHeap() throws Exception {
    start("run -" + OPTIONS + " --out /dev/null");
    feedDistinctKeys(5_000_000);
    assertEnds(0, "5,000,000 counted in 5,000,000 results");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:10d", "tumbling:1ms", "session:10d"})
  void keysThatNeverCloseAreRefused(String window) throws Exception {
    start(
        "run - --time t --time-format epoch-ms --key k --delay 99d --out /dev/null --window "
            + window);
    feedDistinctKeys(5_000_000);
    assertEnds(1, "for window state");
  }

  @Test
  void aLineOfThreeHundredMegabytesIsRefused() throws Exception {
    try (FileChannel file =
        FileChannel.open(
            folder.resolve("in.csv"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap("t,k\n1,a\n2,".getBytes(UTF_8)));
      file.write(ByteBuffer.wrap("\n".getBytes(UTF_8)), 300_000_000);
    }
    start("run in.csv" + OPTIONS);
    assertEnds(1, "in.csv line 3: this record is longer than the limit");
  }

  @Test
  void aClosedPipeIsReported() throws Exception {
    start("run -" + OPTIONS);
    process.getInputStream().close();
    feedDistinctKeys(10);
    assertEnds(1, "closed the pipe");
  }

  @Test
  void aFullDiskIsReported() throws Exception {
    assumeTrue(Files.exists(Path.of("/dev/full")), "this system has no /dev/full");
    start("run -" + OPTIONS + " --out /dev/full");
    feedDistinctKeys(10);
    assertEnds(1, "cannot write /dev/full");
  }

  @Test
  void followingFlushesAsWindowsCloseAndStopsCleanlyOnASignal() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "t,k\n1,a\n");
    start("run in.csv --follow --summary summary.json" + OPTIONS);
    BufferedReader results = process.inputReader(UTF_8);
    assertThat(results.readLine()).startsWith("window_start");

    Files.writeString(folder.resolve("in.csv"), "10000,b\n", StandardOpenOption.APPEND);
    assertThat(results.readLine()).endsWith(",a,1");
    process.toHandle().destroy();

    assertThat(results.readLine()).endsWith(",b,1");
    assertEnds(0, "Read 2 rows");
    assertThat(Tidemark.json(folder.resolve("summary.json")).get("counted").asInt()).isEqualTo(2);
  }
}
