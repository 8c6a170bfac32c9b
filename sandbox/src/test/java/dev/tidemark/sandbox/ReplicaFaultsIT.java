package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Brokers that freeze and fail, and a job that is killed meanwhile. */
@Tag("extended")
class ReplicaFaultsIT extends KafkaTest {
  private void awaitInSync(int replicas) throws Exception {
    while (kafka
        .admin()
        .describeTopics(List.of(topic))
        .allTopicNames()
        .get()
        .get(topic)
        .partitions()
        .stream()
        .anyMatch(partition -> partition.isr().size() != replicas)) {
      TimeUnit.MILLISECONDS.sleep(200);
    }
  }

  @Test
  void nothingIsReadPastAFrozenFollowerAndThatPartitionIsNotIdle() throws Exception {
    createTopic(2, Map.of(), 1, 2);
    send(0, 1, 200);
    send(1, 2);
    kafka.setFrozen(2, true);
    Live run;
    try (KafkaProducer<String, String> hasty =
        kafka.producer(
            Map.of("acks", "1", "enable.idempotence", false, "request.timeout.ms", 3000))) {
      send(hasty, 1, 3, 4, 5);
      Tidemark.Ended offsets = run("offsets " + address + " --summary offsets.json");
      assertThat(offsets.out())
          .contains(
              "1: 4  2: unknown",
              "replica 2, which does not answer, holds the high watermark at 1, and 3 records");
      assertThat(
              Tidemark.json(folder.resolve("offsets.json"))
                  .at("/partitions/1/replicas/1")
                  .toString())
          .isEqualTo("{\"id\":2,\"in_sync\":true,\"log_end\":null}");

      run =
          listen(
              "run "
                  + address
                  + SECONDS
                  + " --isolation read_uncommitted --idle 500ms --alert-replication-lag 2 --out out.csv");
      run.await(
          status ->
              status.get("read").asInt() == 3
                  && status.get("alerts").toString().contains("replication_lag"));
      JsonNode status = run.awaitStall();
      assertThat(status.get("read").asInt()).isEqualTo(3);
      assertThat(status.at("/inputs/0/partitions/1/state").asString())
          .isEqualTo("behind_high_watermark");
      assertThat(status.at("/inputs/0/watermark").asString()).isEqualTo("1970-01-01T00:00:02Z");
    } finally {
      kafka.setFrozen(2, false);
    }
    assertThat(awaitCounts(run.process(), 1)).startsWith("5");
  }

  /** Node 3 is here for this test alone, and stays down. */
  @Test
  @Timeout(300)
  void killsAndAFailoverLoseAndDoubleNothing() throws Exception {
    createTopic(1, Map.of(), 3, 2);
    String results = address;
    createTopic(1, Map.of(), 3, 2);
    String lost = address;
    createTopic(3, Map.of("min.insync.replicas", "2"), 3, 2);
    Random dice = new Random(7);
    for (int row = 0; row < 120_000; row++) {
      sendLater(
          row % 3,
          null,
          "{\"t\":"
              + (row - (long) (dice.nextExponential() * 300))
              + ",\"k\":"
              + dice.nextInt(20)
              + "}");
    }
    flush();
    String job =
        "run "
            + address
            + " --until-end --time t --time-format epoch-ms --key k --window tumbling:500ms --budget 1%";
    assertThat(
            run(job
                    + " --out whole.jsonl --side-output whole-lost.jsonl --watermarks whole-rises.csv")
                .status())
        .isZero();
    String resumable =
        job
            + " --out "
            + results
            + " --side-output "
            + lost
            + " --watermarks rises.csv --checkpoint state --checkpoint-every 2500rows";

    long size = Files.size(folder.resolve("whole-rises.csv"));
    for (int kill = 1; kill <= 6; kill++) {
      long reached = size * kill / 8;
      boolean inCommit = kill % 2 == 0;
      Process run = start(resumable);
      Tidemark.await(
          run,
          () ->
              folder.resolve("rises.csv").toFile().length() >= reached
                  && (!inCommit || Files.exists(folder.resolve("state/prepared"))));
      assertThat(run.destroyForcibly().waitFor()).as(err()).isEqualTo(137);
    }
    Process last = start(resumable);
    Tidemark.await(last, () -> err().contains("resuming"));
    kafka.stop(3);
    assertThat(last.waitFor()).as(err()).isZero();
    awaitInSync(1);
    assertThat(run("offsets " + address).out())
        .contains(
            "only 1 of its replicas is in sync, below the minimum of 2", "bring back broker 3");
    assertThat(run(resumable).err()).contains("resuming after row 120,000");

    assertThat(committedValues(results))
        .isEqualTo(Files.readAllLines(folder.resolve("whole.jsonl")));
    assertThat(committedValues(lost))
        .isNotEmpty()
        .isEqualTo(Files.readAllLines(folder.resolve("whole-lost.jsonl")));
    assertThat(folder.resolve("rises.csv"))
        .hasSameBinaryContentAs(folder.resolve("whole-rises.csv"));
  }

  @Test
  void aBrokerThatDoesNotAnswerIsTheVerdictUntilItDoes() throws Exception {
    createTopic(1, Map.of(), 3);
    send(0, 1);
    Live watch = listen("watch " + address + SECONDS + " --every 1h");
    watch.await("/verdicts/0/kind", "keeping_up");
    kafka.setFrozen(3, true);
    try {
      assertThat(watch.await("/verdicts/0/kind", "unreachable").at("/verdicts/0/remedy").asString())
          .contains("tidemark offsets " + address);
    } finally {
      kafka.setFrozen(3, false);
    }
    watch.await(status -> !status.get("verdicts").toString().contains("unreachable"));
  }

  @Test
  void aLeaderThatStaysAwayEndsABoundedReadWithAnError() throws Exception {
    createTopic(1, Map.of(), 2);
    send(0, 1);
    Files.writeString(
        folder.resolve("client.properties"),
        "request.timeout.ms=2000\ndefault.api.timeout.ms=2000\n");
    kafka.setFrozen(2, true);
    try {
      Tidemark.Ended run =
          run("run " + address + " --until-end --kafka-config client.properties" + SECONDS);
      assertThat(run.err()).contains("error: ", address, "tidemark offsets");
      assertThat(run.status()).isEqualTo(1);
      assertThat(run("offsets " + address + " --kafka-config client.properties").out())
          .contains("unknown", "its leader, broker 2, does not answer");
    } finally {
      kafka.setFrozen(2, false);
    }
  }
}
