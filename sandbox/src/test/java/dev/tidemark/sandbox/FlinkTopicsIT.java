package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Flink runner on topics, where the embedded engine's rules need signals and kills to show. */
@Tag("extended")
class FlinkTopicsIT extends KafkaTest {
  @Test
  void anIdlePartitionHoldsAgainBehindATransactionAndATopicMadeAnewIsRefused() throws Exception {
    createTopic(2);
    send(0, 1, 11);
    String command =
        "run "
            + address
            + SECONDS
            + " --idle 1s --out out.csv --checkpoint state --runner flink --parallelism 2";
    Process job = start(command);
    awaitCounts(job, 1);
    try (KafkaProducer<String, String> open = transaction(topic)) {
      send(open, 1, 12, 13);
      // Time for the job to notice the transaction, and then for several idle timeouts.
      assertThat(job.waitFor(3, TimeUnit.SECONDS)).isFalse();
      send(0, 21, 31);
      assertThat(job.waitFor(3, TimeUnit.SECONDS)).isFalse();
      open.commitTransaction();
    }

    assertThat(awaitCounts(job, 3)).containsExactly("1", "3", "1");
    job.destroy();
    assertThat(job.waitFor()).as(err()).isZero();

    kafka.admin().deleteTopics(List.of(topic)).all().get();
    kafka.create(new NewTopic(topic, Map.of(0, List.of(1), 1, List.of(1))));
    Tidemark.Ended refused = run(command);
    assertThat(refused.err()).contains("deleted and made again");
    assertThat(refused.status()).isEqualTo(2);
  }

  @Test
  void aBoundedJobThatIsKilledEndsWhereItWouldHave() throws Exception {
    createTopic(1);
    String results = address;
    createTopic(2);
    for (int row = 0; row < 60_000; row++) {
      sendLater(row % 2, null, event(row / 10));
    }
    flush();
    String command =
        "run "
            + address
            + SECONDS
            + " --until-end --max-drift 50s --out "
            + results
            + " --checkpoint state --checkpoint-every 100ms --runner flink --parallelism ";
    Process job = start(command + 2);
    Tidemark.await(job, () -> !committedValues(results).isEmpty());
    job.destroyForcibly().waitFor();
    send(0, 6_000);
    growTo(3);

    Tidemark.Ended resumed = run(command + 1);

    assertThat(resumed.err()).contains("Read 60,000 rows: 60,000 counted");
    assertThat(committedValues(results))
        .hasSize(600)
        .doesNotHaveDuplicates()
        .allMatch(row -> row.endsWith(":100}"));
  }

  @Test
  void aNewPartitionIsReadFromItsFirstOffsetOrTheJobSaysWhatIsGone() throws Exception {
    createTopic(1);
    send(0, 1, 11);
    String command =
        "run " + address + SECONDS + " --idle 1s --out out.csv --checkpoint state --runner flink";
    Process job = start(command);
    awaitCounts(job, 1);
    growTo(2);
    send(1, 12, 21);
    assertThat(awaitCounts(job, 2)).containsExactly("1", "2");
    job.destroy();
    assertThat(job.waitFor()).as(err()).isZero();
    growTo(3);
    send(2, 22, 23);
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 2), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();

    Tidemark.Ended resumed = run(command);

    assertThat(resumed.err()).contains("retention has removed offset 0 of partition 2");
    assertThat(resumed.status()).isOne();
  }

  private void growTo(int partitions) throws Exception {
    kafka
        .admin()
        .createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions, List.of(List.of(1)))))
        .all()
        .get();
  }

  @Test
  void aLeftJoinGoesOnWithoutAnEmptyTopicOnceThatIsIdle() throws Exception {
    createTopic(1);
    String empty = address;
    createTopic(1);
    send(0, 1, 100);
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          a: {from: '%s', time: t, time-format: epoch-s, delay: 0}
          b: {from: '%s', time: t, time-format: epoch-s, delay: 0, idle: 1s}
        stages:
          pairs: {left-join: [a, b], key: t, between: [0, 5s], columns: [a.t]}
        """
            .formatted(address, empty));

    Process job = start("run --job job.yaml --out out.csv --runner flink");

    assertThat(awaitCounts(job, 1)).as(err()).containsExactly("1");
  }
}
