package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.InProcess;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** Jobs on topics that end by themselves. Those that need a signal are in the sandbox. */
class TopicsTest extends BrokerTest {
  private static final String SECONDS =
      " --time t --time-format epoch-s --window tumbling:10s --delay 0";

  private InProcess run(String arguments) {
    return InProcess.run(
        Stream.of(arguments.split(" ", -1))
            .map(word -> word.replace("FOLDER", folder.toString()))
            .toArray(String[]::new));
  }

  private static void send(String topic, int partition, long... seconds) {
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      send(producer, topic, partition, seconds);
    }
  }

  private static void send(
      KafkaProducer<String, String> producer, String topic, int partition, long... seconds) {
    for (long time : seconds) {
      var unused =
          producer.send(new ProducerRecord<>(topic, partition, null, "{\"t\":" + time + "}"));
    }
    producer.flush();
  }

  private static List<String> counts(String topic) throws Exception {
    return committedValues(topic).stream().map(row -> row.replaceAll(".*:|}", "")).toList();
  }

  @Test
  void aBoundedReadEndsBeforeAnOpenTransactionAndAnEndedPartitionHoldsTheWatermark()
      throws Exception {
    String topic = createTopic(3, Map.of());
    send(topic, 0, 1, 2);
    // Only the first partition's watermark keeps each second row from being late.
    send(
        topic, 1, LongStream.range(0, 20_000).map(row -> row % 2 == 0 ? 100 + row : row).toArray());
    String command = "run " + addressOf(topic) + SECONDS + " --until-end --out FOLDER/";
    try (KafkaProducer<String, String> open = transaction(topic)) {
      send(open, topic, 0, 3);

      run(command + "embedded.csv");
      InProcess flink = run(command + "flink.csv --runner flink --parallelism 3");

      assertThat(flink.err())
          .contains("without its last 1 offset, held up by an open transaction", "20,002 counted");
    }
    assertThat(folder.resolve("flink.csv")).hasSameTextualContentAs(folder.resolve("embedded.csv"));
  }

  @Test
  void aRangeReadsATopicToItsPresentEnd() throws Exception {
    String topic = createTopic(3, Map.of());
    send(topic, 0, 500, 11, 3, 29);
    send(topic, 1, 12, 900, 19, 30);
    String command =
        "run "
            + addressOf(topic)
            + SECONDS
            + " --start latest --between 1970-01-01T00:00:05Z,1970-01-01T00:00:30Z";

    for (String runner : List.of("embedded", "flink --parallelism 2")) {
      InProcess range = run(command + " --out FOLDER/range.csv --runner " + runner);

      assertThat(range.err()).contains("4 counted in 2 results, 4 filtered out (50%), none lost");
      assertThat(Files.readAllLines(folder.resolve("range.csv")))
          .contains("1970-01-01T00:00:10Z,1970-01-01T00:00:20Z,3");
    }
  }

  @Test
  void aMissedBudgetNamesTheSenderAndTheStretchAlsoFromAFinishedJobsFolder() throws Exception {
    String topic = createTopic(1, Map.of());
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      for (int row = 0; row < 6000; row++) {
        boolean isFlood = row >= 4000 && row < 4400;
        // A marker sends the watermark on at once. Flink's timer might do so only after the flood.
        String value =
            "{\"t\":%d,\"host\":\"%s\",\"beat\":%b}"
                .formatted(
                    isFlood ? 0 : 3600 + row, isFlood ? "flood" : "h" + row % 7, row == 3000);
        var unused = producer.send(new ProducerRecord<>(topic, 0, null, value));
      }
    }
    String command =
        "run "
            + addressOf(topic)
            + SECONDS.replace("--delay 0", "--watermark max(marker:beat,budget:1%) --sender host")
            + " --until-end --runner flink --parallelism 2 --checkpoint FOLDER/state --out FOLDER/o.csv";

    for (int run = 0; run < 2; run++) {
      assertThat(run(command).err())
          .containsPattern(
              "was missed: .* while event time went from 1970-01-01T02:0.* from sender 'flood'");
    }
  }

  @Test
  void resultsThatWerePendingAtAFailureAreWrittenByTheNextRun() throws Exception {
    String topic = createTopic(1, Map.of());
    String results = createTopic(1, Map.of("max.message.bytes", "100"));
    send(topic, 0, 1, 2, 11);
    String command =
        "run "
            + addressOf(topic)
            + SECONDS
            + " --until-end --runner flink --checkpoint FOLDER/state --out "
            + addressOf(results);
    InProcess failed = run(command);
    assertThat(failed.status()).as(failed.err()).isOne();
    assertThat(failed.err()).contains("cannot write");
    send(topic, 0, 12);
    AlterConfigOp usualLimit =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", ""), AlterConfigOp.OpType.DELETE);
    kafka
        .admin()
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, results), List.of(usualLimit)))
        .all()
        .get();

    InProcess resumed = run(command);

    assertThat(resumed.status()).as(resumed.err()).isZero();
    assertThat(resumed.err()).contains("resuming from", "3 counted");
    assertThat(counts(results)).containsExactly("2", "1");
  }

  @Test
  void aGapEndsTheJobAtOnceUnlessItIsAcceptedAndThenTheSummaryTellsOfIt() throws Exception {
    String topic = createTopic(1, Map.of());
    send(topic, 0, 1, 2, 3, 11);
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    String command =
        "run "
            + addressOf(topic)
            + SECONDS
            + " --start 0=1 --until-end --runner flink --checkpoint FOLDER/state --out FOLDER/out.csv";

    InProcess refused = run(command);
    InProcess accepted = run(command + " --accept-gaps");

    assertThat(refused.err())
        .contains("retention has removed offset 1")
        .doesNotContain("restarting");
    assertThat(refused.status()).isOne();
    assertThat(accepted.err())
        .contains("1 counted", "retention removed 2 unread offsets")
        .doesNotContain("none lost");
  }

  @Test
  void aRowThatIsTooLargeForTheSideOutputsTopicIsCut() throws Exception {
    String lost = createTopic(1, Map.of());
    Files.writeString(folder.resolve("in.csv"), "t,text\n11,\n1," + "\\".repeat(900_000) + "\n");

    InProcess job =
        run(
            "run FOLDER/in.csv"
                + SECONDS
                + " --runner flink --out FOLDER/out.csv --side-output "
                + addressOf(lost));

    assertThat(job.status()).as(job.err()).isZero();
    assertThat(committedValues(lost)).singleElement().asString().contains("[cut from");
  }

  @Test
  void aFinishedJobsFolderOfVersionTwoStillTellsOfItsGap() throws Exception {
    StoredStateTest.copy("folder-format-2", folder);

    InProcess again =
        run(
            "run "
                + addressOf("gone")
                + SECONDS
                + " --start 0=1 --until-end --runner flink --checkpoint FOLDER/state --out FOLDER/out.csv");

    assertThat(again.err()).contains("already finished", "retention removed 2 unread offsets");
  }

  /**
   * The sample was suspended after rows 1, 11 and 21 of each partition, and two results. This
   * broker has never heard of its transactional ids, as if they had expired.
   */
  @Test
  void aSavepointOfTheFirstReleaseResumes() throws Exception {
    StoredStateTest.copy("savepoint-format-1-topics", folder);
    kafka.create(new NewTopic("orders", 2, (short) 1));
    kafka.create(new NewTopic("counts", 1, (short) 1));
    send("orders", 0, 1, 11, 21, 5, 99);
    send("orders", 1, 1, 11, 21, 22, 99);

    InProcess resumed =
        run(
            "run "
                + addressOf("orders")
                + SECONDS
                + " --until-end --runner flink --parallelism 2 --checkpoint FOLDER/state --out "
                + addressOf("counts"));

    assertThat(resumed.err()).contains("Read 8 rows: 7 counted", "1 late");
    assertThat(counts("counts")).containsExactly("3");
  }
}
