package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Checkpoints, with real processes that are killed, signalled and run out of space. */
@Timeout(240)
class CrashIT {
  private static final int ROWS = 150_000;
  private static final int KILLS = 6;
  private static final String RESUMABLE =
      "run --job job.yaml --checkpoint state --checkpoint-every 7001rows";
  private static final List<String> OUTPUTS =
      List.of("paid.csv", "totals.jsonl", "lost.csv", "rises.csv");
  private static final String JOB =
      """
      side-output: lost.csv
      watermarks: rises.csv
      summary: summary.json
      inputs:
        orders: {from: [web.csv, shop.csv], time: t, budget: 1%, max-future: 1m}
        payments: {from: payments.csv, time: t, partition: p, delay: 300ms}
      stages:
        once: {from: orders, dedup: id, within: 1s}
        paid:
          left-join: [once, payments]
          key: id
          between: [-100ms, 900ms]
          out: paid.csv
          columns: [id, payments.v]
        seconds: {window: "sliding:2s/1s", key: once.p, agg: [count, sum:payments.v], lateness: 1s}
        totals: {window: "session:1500ms", key: once.p, agg: [sum:count, max:sum_payments.v], early: 2s, out: totals.jsonl}
      """;

  private final List<Process> started = new ArrayList<>();
  @TempDir Path folder;

  private Process start(String arguments, String... wrapper) throws IOException {
    started.add(Tidemark.start(folder, List.of(wrapper), arguments));
    return started.get(started.size() - 1);
  }

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  private void assertEnds(Process process, int status, String message) throws InterruptedException {
    int actual = process.waitFor();
    assertThat(folder.resolve("err")).content().contains(message);
    assertThat(actual).isEqualTo(status);
  }

  /** Writes the job and its inputs, runs it undisturbed, and takes its outputs away. */
  private Map<String, byte[]> undisturbedOutputs() throws Exception {
    Random dice = new Random(3);
    for (String name : List.of("web.csv", "shop.csv", "payments.csv")) {
      try (Writer out = Files.newBufferedWriter(folder.resolve(name))) {
        out.write("t,id,p,v\n");
        for (int row = 0; row < ROWS; row++) {
          long time =
              1_700_000_000_000L + row + row / 5000 * 4000L - (long) (dice.nextExponential() * 100);
          out.write(
              dice.nextInt(5000) == 0
                  ? "torn\n"
                  : (time + (dice.nextInt(9000) == 0 && !name.startsWith("pay") ? 86_400_000 : 0))
                      + ","
                      + (row + dice.nextInt(400))
                      + ",p"
                      + dice.nextInt(5)
                      + ","
                      + row % 97
                      + ".25\n");
        }
      }
    }
    Files.writeString(folder.resolve("job.yaml"), JOB);
    assertEnds(start("run --job job.yaml"), 0, "Read 450,000 rows");
    Files.move(folder.resolve("summary.json"), folder.resolve("whole.json"));
    Map<String, byte[]> outputs = new HashMap<>();
    for (String name : OUTPUTS) {
      outputs.put(name, Files.readAllBytes(folder.resolve(name)));
      Files.delete(folder.resolve(name));
    }
    return outputs;
  }

  private void assertFinishesAs(Map<String, byte[]> whole, int leastResumedRow) throws Exception {
    assertEnds(start(RESUMABLE), 0, "resuming after row");
    whole.forEach((name, bytes) -> assertThat(folder.resolve(name)).hasBinaryContent(bytes));
    JsonNode summary = Tidemark.json(folder.resolve("summary.json"));
    JsonNode expected = Tidemark.json(folder.resolve("whole.json"));
    for (String field :
        List.of(
            "read",
            "counted",
            "late",
            "future",
            "malformed",
            "duplicate",
            "behind",
            "results",
            "watermark")) {
      assertThat(summary.get(field)).as(field).isEqualTo(expected.get(field));
    }
    assertThat(summary.get("resumed_at_row").asInt()).isGreaterThan(leastResumedRow);
  }

  @Test
  @Tag("extended")
  void aJoinAndAChainComeOutTheSameAfterRepeatedKills() throws Exception {
    Map<String, byte[]> whole = undisturbedOutputs();
    int killed = 0;
    for (int kill = 1; kill <= KILLS; kill++) {
      long size = (long) whole.get("paid.csv").length * kill / (KILLS + 2);
      Process run = start(RESUMABLE);
      Tidemark.await(run, () -> folder.resolve("paid.csv").toFile().length() >= size);
      killed += run.destroyForcibly().waitFor() == 0 ? 0 : 1;
    }

    assertThat(killed).isGreaterThan(KILLS / 2);
    assertFinishesAs(whole, 3 * ROWS / 2);
  }

  /**
   * A limit on the size of files stands in for a full disk: first a checkpoint hits it, then an
   * output.
   */
  @Test
  void runningOutOfSpaceLosesNothing() throws Exception {
    Assumptions.assumeTrue(Files.isExecutable(Path.of("/bin/sh")), "this system has no /bin/sh");
    Map<String, byte[]> whole = undisturbedOutputs();

    assertEnds(
        start(RESUMABLE.replace("7001", "500"), "/bin/sh", "-c", "ulimit -f 40; exec \"$@\"", "sh"),
        1,
        "cannot write a checkpoint");
    assertEnds(
        start(RESUMABLE, "/bin/sh", "-c", "ulimit -f 2000; exec \"$@\"", "sh"),
        1,
        ".csv (File too large)");
    assertFinishesAs(whole, 7001);
  }

  @Test
  void aSignalSuspendsAFollowingRunAndASecondProcessIsKeptOut() throws Exception {
    String call =
        "run in.csv --follow --time t --time-format epoch-s --window tumbling:10s --delay 0 --out out.csv --checkpoint state";
    Path in = Files.writeString(folder.resolve("in.csv"), "t\n5\n12\n1");
    Path out = folder.resolve("out.csv");
    Process first = start(call);
    Tidemark.await(first, () -> Files.exists(out) && Files.readAllLines(out).size() == 2);
    assertEnds(start(call), 2, "in use by another run");
    first.destroy();
    assertEnds(first, 0, "");
    assertThat(out).content().hasLineCount(2);

    Files.writeString(in, "3\n7\n21\n", StandardOpenOption.APPEND);
    Process second = start(call);
    Tidemark.await(second, () -> Files.readAllLines(out).size() == 3);
    second.destroy();
    assertEnds(second, 0, "Stopped with the open windows kept");
    assertThat(folder.resolve("err"))
        .content()
        .contains("resuming after row 2", "Read 5 rows", "1 late");
    assertThat(Files.readAllLines(out))
        .map(line -> line.replaceAll(".*,", ""))
        .containsExactly("count", "1", "2");
  }

  @Test
  void followedInputsAreJoinedAsTheyGrow() throws Exception {
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          l: {from: l.csv, time: t, time-format: epoch-s, delay: 0}
          r: {from: r.csv, time: t, time-format: epoch-s, delay: 0}
        stages:
          j: {left-join: [l, r], key: k, between: [0, 5s], columns: [k, r.t], out: out.csv}
        """);
    Files.writeString(folder.resolve("l.csv"), "t,k\n1,a\n2,b\n30,c\n");
    Path right = Files.writeString(folder.resolve("r.csv"), "t,k\n3,a\n");
    Path out = folder.resolve("out.csv");
    Process run = start("run --job job.yaml --follow");
    Tidemark.await(run, () -> Files.exists(out) && Files.readAllLines(out).size() == 2);
    Files.writeString(right, "20,z\n", StandardOpenOption.APPEND);
    Tidemark.await(run, () -> Files.readAllLines(out).size() == 3);
    run.destroy();

    assertEnds(run, 0, "Read 5 rows");
    assertThat(Files.readAllLines(out))
        .map(line -> line.replaceFirst(".*?,", ""))
        .containsExactly("k,r.t", "a,3", "b,", "c,");
  }
}
