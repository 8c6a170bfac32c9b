package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.FreePort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Flink runner with a cluster in its own process. */
@Tag("extended")
class FlinkRunnerIT extends KafkaTest {
  private static final String ON_FLINK = " --runner flink --parallelism 2";

  @Test
  void aTopicGivesTheSameWindowsAndLedgerOnStandardOutput() throws Exception {
    createTopic(3);
    for (int second = 0; second < 300; second++) {
      sendLater(second % 3, null, second == 100 ? "poison" : second == 200 ? null : event(second));
    }
    flush();
    String command = "run " + address + SECONDS + " --until-end --max-drift 20s";

    Tidemark.Ended embedded = run(command);
    Tidemark.Ended flink = run(command + ON_FLINK);

    assertThat(flink.out()).as(flink.err()).isEqualTo(embedded.out()).hasLineCount(31);
    assertThat(flink.err())
        .contains("Read 300 rows: 298 counted in 30 results, 2 malformed", "tombstone");
  }

  @Test
  void anIdlePartitionReleasesTheWatermarkAndASignalEmitsTheRest() throws Exception {
    createTopic(2);
    Process job = start("run " + address + SECONDS + " --idle 2s --out out.csv --runner flink");
    Tidemark.await(job, () -> Files.exists(folder.resolve("out.csv")));
    long second = 0;
    while (job.isAlive() && Files.readAllLines(folder.resolve("out.csv")).size() < 2) {
      send(0, second++);
      Thread.sleep(100);
    }

    job.destroy();

    assertThat(job.waitFor()).as(err()).isZero();
    assertThat(second).isGreaterThan(10);
    long counted =
        Files.readAllLines(folder.resolve("out.csv")).stream()
            .skip(1)
            .mapToLong(line -> Long.parseLong(line.replaceAll(".*,", "")))
            .sum();
    assertThat(err()).contains(counted + " counted", "none lost");
  }

  @Test
  void aLogThatIsRotatedBeforeTheFirstCheckpointIsReadWholeAndAGapIsNamed() throws Exception {
    String command =
        "run app.log --follow --key k --out out.csv --checkpoint state --checkpoint-every 1h --runner flink"
            + SECONDS;
    Path log = Files.writeString(folder.resolve("app.log"), "t,k\n1,7\n2,7.0\n");
    Process killed = start(command);
    Tidemark.await(killed, () -> Files.exists(folder.resolve("state/flink/followed-start")));
    killed.destroyForcibly().waitFor();
    Files.move(log, folder.resolve("app.log.3"));
    Files.writeString(folder.resolve("app.log.1"), "3,7\n");
    Files.writeString(log, "20,7\n");

    Process resumed = start(command);
    Tidemark.await(
        resumed,
        () ->
            Files.exists(folder.resolve("out.csv"))
                && Files.readString(folder.resolve("out.csv")).contains(",7.0,1"));
    resumed.destroy();

    assertThat(resumed.waitFor()).as(err()).isZero();
    assertThat(folder.resolve("out.csv")).content().contains(",7,2");
    assertThat(err())
        .contains(
            "Read 4 rows", "Gap: app.log was rotated several times", "'7' and '7.0' are one number")
        .doesNotContain("none lost");
  }

  @Test
  void aJoinThatIsKilledResumesToTheSameBytes() throws Exception {
    Random dice = new Random(3);
    for (String name : List.of("a.csv", "b.csv")) {
      Files.write(
          folder.resolve(name),
          Stream.concat(
                  Stream.of("t,id,v"),
                  IntStream.range(0, 300_000)
                      .mapToObj(
                          row ->
                              (1_700_000_000_000L + row - dice.nextInt(600))
                                  + ","
                                  + (row / 50)
                                  + "-"
                                  + dice.nextInt(50)
                                  + ","
                                  + dice.nextInt(9)))
              .toList());
    }
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          a: {from: a.csv, time: t, budget: 1%}
          b: {from: b.csv, time: t, delay: 550ms}
        stages:
          once: {from: a, dedup: id, within: 100ms}
          pairs: {left-join: [once, b], key: id, between: [0, 300ms]}
          bursts: {window: 'session:5ms', key: once.v, agg: [count, 'sum:b.v']}
          seconds: {window: 'sliding:1s/100ms', agg: ['sum:count']}
        """);
    assertThat(
            run("run --job job.yaml --out expected.csv --side-output expected-lost.csv").status())
        .isZero();
    String command =
        "run --job job.yaml --out out.csv --side-output lost.csv --summary summary.json --checkpoint state --checkpoint-every 100ms --runner flink";
    Process job = start(command);
    Tidemark.await(
        job,
        () ->
            folder.resolve("out.csv").toFile().length()
                > folder.resolve("expected.csv").toFile().length() / 2);
    job.destroyForcibly().waitFor();

    Tidemark.Ended resumed = run(command);

    assertThat(resumed.status()).as(resumed.err()).isZero();
    assertThat(Tidemark.json(folder.resolve("summary.json")).get("resumed_at_row").asLong())
        .isPositive();
    assertThat(folder.resolve("out.csv")).hasSameBinaryContentAs(folder.resolve("expected.csv"));
    assertThat(folder.resolve("lost.csv"))
        .hasSameBinaryContentAs(folder.resolve("expected-lost.csv"));
    assertThat(run(command).err()).contains("already finished");
    assertThat(run(command.replace(" --runner flink", "")).err()).contains("it had runner 'flink'");
  }

  @Test
  void anInputThatIsAheadDoesNotStallAJobThatResumesAsOneChain() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "t\n5000\n");
    Files.writeString(folder.resolve("b.csv"), "t\n1\n11\n");
    Files.writeString(
        folder.resolve("job.yaml"),
        """
     inputs:
       a: {from: a.csv, time: t, time-format: epoch-s, delay: 0}
       b: {from: b.csv, time: t, time-format: epoch-s, delay: 0}
     stages:
       both: {union: [a, b]}
       tens: {window: 'tumbling:10s'}
     """);
    for (int parallelism : List.of(2, 1)) {
      Process job =
          start(
              "run --job job.yaml --follow --out out.csv --checkpoint state --runner flink --parallelism "
                  + parallelism);
      awaitCounts(job, 3 - parallelism);
      job.destroy();
      assertThat(job.waitFor()).as(err()).isZero();
      Files.writeString(folder.resolve("b.csv"), "21\n", StandardOpenOption.APPEND);
    }

    assertThat(Files.readAllLines(folder.resolve("out.csv"))).hasSize(3);
  }

  @Test
  void whatCannotRunIsRefusedInPlainWords() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "t\n1\nnever\n");
    String job = "run in.csv" + SECONDS + " --out out.csv";

    assertThat(run("run -" + SECONDS + ON_FLINK).err())
        .contains("does not support input from a pipe");
    assertThat(run(job + ON_FLINK + " --checkpoint state --checkpoint-every 5rows").err())
        .contains("give a time");
    assertThat(run(job + " --parallelism 2").err()).contains("add --runner flink");
    assertThat(run(job + " --runner flink://127.0.0.1:" + FreePort.find()).err())
        .contains("no Flink cluster answers");
    assertThat(run(job + ON_FLINK + " --side-output kafka://" + kafka.servers() + "/none").err())
        .contains("there is no topic 'none'");
    assertThat(folder.resolve("out.csv")).doesNotExist();
    Tidemark.Ended strict = run(job + ON_FLINK + " --strict");
    assertThat(strict.status()).isOne();
    assertThat(strict.err()).contains("error: line 3").doesNotContain("Exception");
  }
}
