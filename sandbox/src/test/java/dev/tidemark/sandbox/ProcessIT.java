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
import java.util.List;
import java.util.function.IntFunction;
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
    feed("t,k", rows, i -> i / 10 + ",visitor-" + i);
  }

  private void feed(String header, int rows, IntFunction<String> row) {
    try (Writer in = new BufferedWriter(new OutputStreamWriter(process.getOutputStream(), UTF_8))) {
      in.write(header + "\n");
      for (int i = 0; i < rows; i++) {
        in.write(row.apply(i) + "\n");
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

  /** Each key gets a thousand different values. */
  @ParameterizedTest
  @ValueSource(strings = {"distinct:v,distinct:v2,distinct:v3", "p50:v,p90:v,p99:v"})
  void sketchesThatNeverCloseAreRefused(String aggregates) throws Exception {
    start("run -" + OPTIONS + " --out /dev/null --agg " + aggregates);
    feed("t,k,v,v2,v3", Integer.MAX_VALUE, i -> "1," + i / 400 + ("," + i % 400).repeat(3));
    assertEnds(1, "for window state");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "reorder: true",
        "dedup: wide, within: 1s",
        "left-join: [a, b], key: k, between: [0, 1s]"
      })
  void wideRowsThatAreKeptAreRefused(String stage) throws Exception {
    boolean joins = stage.contains("join");
    Files.writeString(folder.resolve("b.csv"), "t,k\n" + "9,z\n".repeat(9));
    Files.writeString(
        folder.resolve("job.yaml"),
        "inputs:\n"
            + (joins ? "  b: {from: b.csv, time: t, time-format: epoch-s, delay: 0}\n" : "")
            + "  a: {from: '-', time: t, time-format: epoch-s, delay: 1h}\nstages:\n  kept: {"
            + stage
            + (joins ? ", columns: [a.wide]" : ", columns: [wide]")
            + ", out: /dev/null}\n");
    start("run --job job.yaml");
    String text = "x".repeat(1 << 20);
    feed("t,k,wide", Integer.MAX_VALUE, i -> "1,a," + i + text);
    assertEnds(1, "passes the limit of");
    assertThat(folder.resolve("err")).content().contains("stage 'kept'");
  }

  @Test
  void aRunThatResumesAfterItsLogWasEmptiedSaysThatRowsAreMissing() throws Exception {
    String call = "run in.csv --follow --checkpoint state --summary summary.json" + OPTIONS;
    Files.writeString(folder.resolve("in.csv"), "t,k\n1,a\n10000,b\n");
    for (String key : List.of("a", "b")) {
      start(call);
      BufferedReader results = process.inputReader(UTF_8);
      assertThat(results.readLine()).startsWith("window_start");
      assertThat(results.readLine()).endsWith("," + key + ",1");
      process.toHandle().destroy();
      assertEnds(0, key.equals("a") ? "none lost" : "Gap: in.csv was rotated or emptied");
      Files.writeString(folder.resolve("in.csv"), "20000,c\n");
    }
    assertThat(folder.resolve("err"))
        .content()
        .contains("but the input had gaps")
        .doesNotContain("none lost");
    assertThat(Tidemark.json(folder.resolve("summary.json")).get("gaps")).hasSize(1);
  }

  @Test
  void aLineOfThreeHundredMegabytesIsRefused() throws Exception {
    String megabyte = "x".repeat(1_000_000);
    try (Writer file = Files.newBufferedWriter(folder.resolve("in.csv"))) {
      file.write("t,k\n1,a\n2,");
      for (int written = 0; written < 300; written++) {
        file.write(megabyte);
      }
      file.write("\n");
    }
    start("run in.csv" + OPTIONS);
    assertEnds(1, "in.csv line 3: this record is longer than the limit");
  }

  @Test
  void aHoleOfThreeHundredMegabytesSpoilsOnlyItsOwnRecord() throws Exception {
    try (FileChannel file =
        FileChannel.open(
            folder.resolve("in.csv"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap("t,k\n1,a\n2,".getBytes(UTF_8)));
      file.write(ByteBuffer.wrap("3,a\n".getBytes(UTF_8)), 300_000_000);
    }
    start("run in.csv" + OPTIONS);
    assertEnds(0, "Read 3 rows: 2 counted in 1 result, 1 malformed");
  }

  @Test
  void aClosedPipeEndsTheRunWithoutAnError() throws Exception {
    start("run -" + OPTIONS);
    process.getInputStream().close();
    feedDistinctKeys(10);
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(folder.resolve("err")).content().doesNotContain("error", "pipe");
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

  /** Parquet loads classes by name, which a minimized jar can lack. */
  @Test
  void thePackagedProgramWritesParquetAndReadsItBack() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "t,k\n1,a\n2,a\n10000,b\n");
    start("run in.csv --out out.parquet" + OPTIONS);
    assertEnds(0, "3 counted in 2 results");

    start("run out.parquet --time window_start --window tumbling:1m --agg sum:count --delay 0");
    assertThat(process.inputReader(UTF_8).lines()).last().asString().endsWith(",3");
    assertEnds(0, "Read 2 rows");
  }
}
