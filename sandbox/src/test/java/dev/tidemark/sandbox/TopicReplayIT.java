package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.FreePort;
import dev.tidemark.testkit.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Topics that are read to their end. */
class TopicReplayIT extends KafkaTest {
  private static final Path FLIGHTS =
      Path.of("..", "examples", "flights-week.csv").toAbsolutePath();

  private JsonNode summary() {
    return Tidemark.json(folder.resolve("summary.json"));
  }

  private String replay(String options) throws Exception {
    Tidemark.Ended run = run("run " + address + " --until-end --summary summary.json" + options);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().replace("1970-01-01T", "");
  }

  @Test
  void aTopicGivesTheSameWindowsAdviceAndLossesAsAFile() throws Exception {
    createTopic(3);
    List<String> lines = Files.readAllLines(FLIGHTS);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("compression.type", "lz4"))) {
      for (int row = 1; row < lines.size(); row++) {
        String airport = lines.get(row).split(",", -1)[2];
        Future<?> unused =
            producer.send(
                new ProducerRecord<>(
                    topic,
                    List.of("EWR", "JFK", "LGA").indexOf(airport),
                    (long) row,
                    airport,
                    lines.get(row)));
      }
    }
    String file =
        " "
            + Files.copy(FLIGHTS, folder.resolve("flights.csv"))
            + " --partition airport --partitions EWR,JFK,LGA";
    String fromTopic = " " + address + " --until-end --header " + lines.get(0);
    String job = " --time scheduled --key airport --window sliding:2h/1h --summary summary.json";

    for (String command :
        List.of(
            "run --delay 30m --agg count,sum:miles",
            "audit --engine flink --delay 30m --out lost.csv",
            "tune")) {
      Tidemark.Ended expected = run(command + file + job);
      JsonNode expectedSummary = summary();
      Tidemark.Ended actual = run(command + fromTopic + job);
      assertThat(actual.status()).as(actual.err()).isZero();
      for (String field : List.of("read", "late", "partial", "watermark", "recommended_delay_ms")) {
        assertThat(summary().get(field))
            .as(command + ": " + field)
            .isEqualTo(expectedSummary.get(field));
      }
      if (command.startsWith("run")) {
        assertThat(actual.out()).isEqualTo(expected.out());
        assertThat(summary().get("late").asInt()).isPositive();
      }
    }
  }

  @Test
  void aPartitionThatIsFetchedLaterIsNotLate() throws Exception {
    createTopic(2);
    send(0, 1, 50, 100);
    send(1, 2, 51);

    assertThat(replay(SECONDS + " --idle 1s")).contains("00:00:00Z,00:00:10Z,2");
    assertThat(summary().get("late").asInt()).isZero();
  }

  @Test
  void poisonTombstonesAndMissingTimestampsAreAccountedFor() throws Exception {
    createTopic(1);
    for (String value :
        Arrays.asList(
            "\0\1 avro",
            null,
            "",
            "{\"t\":1}{\"t\":2}",
            "{\"t\":",
            "{\n  \"t\": 3,\n  \"v\": 1.5\n}\n")) {
      sendLater(0, "key", value);
    }
    flush();

    assertThat(replay(SECONDS + " --key record:key --agg sum:v --side-output side.csv"))
        .endsWith("key,sum_v\n00:00:00Z,00:00:10Z,key,1.5\n");
    assertThat(summary().get("malformed").asInt()).isEqualTo(5);
    assertThat(folder.resolve("side.csv"))
        .content()
        .contains(
            "partition 0 offset 1: it is a tombstone",
            "offset 3: its value holds more than one record");

    createTopic(1);
    RawProducer.sendWithoutTimestamp(kafka.servers(), topic);
    send(0, 5);
    replay(" --window tumbling:1d --delay 0 --side-output side.csv");
    assertThat(List.of(summary().get("counted").asInt(), summary().get("malformed").asInt()))
        .containsExactly(1, 1);
    assertThat(folder.resolve("side.csv")).content().contains("no timestamp (-1)");
  }

  @Test
  void aLongRunOfTombstonesDoesNotDecideTheLayout() throws Exception {
    createTopic(1);
    for (int i = 0; i < 9000; i++) {
      sendLater(0, "key", null);
    }
    for (String value : List.of("{}", "3\ta\t", "4\ta\t")) {
      sendLater(0, null, value);
      flush();
    }

    assertThat(replay(SECONDS + " --header t,k,note --key k")).endsWith("00:00:10Z,a,2\n");
    assertThat(summary().get("malformed").asInt()).isEqualTo(9001);
  }

  @Test
  void aHeaderThatCameAsARecordNamesTheColumns() throws Exception {
    createTopic(2);
    sendLater(0, null, "3;a");
    flush();
    sendLater(1, null, "t;k");
    flush();
    sendLater(1, null, "4;a");
    flush();

    assertThat(replay(SECONDS + " --key k")).endsWith("00:00:10Z,a,2\n");
    assertThat(summary().get("read").asInt()).isEqualTo(2);
  }

  @Test
  void aBoundedReadEndsAtMarkersAndNamesAnOpenTransaction() throws Exception {
    createTopic(1);
    try (KafkaProducer<String, String> producer = transaction("billing-" + topic)) {
      send(producer, 0, 1, 2);
      producer.commitTransaction();
      producer.beginTransaction();
      send(producer, 0, 3);
      producer.abortTransaction();
      try (KafkaConsumer<String, String> group = consumer("g-" + topic)) {
        group.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(2)));
      }
      producer.beginTransaction();
      send(producer, 0, 4, 5);

      assertThat(replay(SECONDS)).endsWith(",2\n");
      assertThat(err()).contains("without its last 2 offsets", "open transaction");
      assertThat(replay(SECONDS + " --isolation read_uncommitted")).endsWith(",5\n");
      assertThat(
              run("offsets " + address + " --group g-" + topic + " --quorum --summary summary.json")
                  .out())
          .contains(
              "transaction 'billing-" + topic + "', open for",
              "pins the last stable offset at 5",
              "The metadata log has leader 1");
    }
    JsonNode partition = summary().at("/partitions/0");
    assertThat(
            Stream.of("log_start", "last_stable", "high_watermark", "committed", "lag")
                .map(field -> partition.get(field).asInt()))
        .containsExactly(0, 5, 7, 2, 0);
    assertThat(partition.get("open_transaction").asString()).isEqualTo("billing-" + topic);
    assertThat(summary().at("/quorum/voters/0/log_end").asLong())
        .isGreaterThanOrEqualTo(summary().at("/quorum/high_watermark").asLong())
        .isPositive();
  }

  @Test
  void readingStartsWhereItIsToldAndNeverJumps() throws Exception {
    createTopic(1);
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      for (long second = 1; second <= 5; second++) {
        producer.send(new ProducerRecord<>(topic, 0, 1000 * second, null, "any bytes")).get();
      }
    }
    String job = " --window tumbling:10s --delay 0 --start ";
    assertThat(replay(job + "1970-01-01T00:00:04Z")).endsWith(",2\n");
    assertThat(replay(job + "latest")).hasLineCount(1);

    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    Tidemark.Ended lost = run("run " + address + " --until-end" + job + "0=1");
    assertThat(lost.err())
        .contains("retention has removed offset 1 of partition 0", "2 offsets will never be read");
    assertThat(lost.status()).isEqualTo(1);
  }

  @Test
  void alignmentBoundsTheStateOfASkewedBackfill() throws Exception {
    createTopic(2);
    for (int partition = 0; partition < 2; partition++) {
      for (int second = 0; second < 30_000; second++) {
        sendLater(partition, null, event(second == 77 ? 999_999_999 : second));
      }
      flush();
    }
    replay(SECONDS + " --max-future 1d --max-drift 30s --watermarks rises.csv");

    // The watermark never trails the rows that have been read by much more than the drift.
    assertThat(Files.readAllLines(folder.resolve("rises.csv")).stream().skip(1))
        .hasSizeGreaterThan(500)
        .allSatisfy(
            line ->
                assertThat(
                        Long.parseLong(line.replaceAll(",.*", ""))
                            - Long.parseLong(line.replaceAll(".*,", "")) / 500)
                    .isLessThan(50));
    assertThat(List.of(summary().get("counted").asInt(), summary().get("future").asInt()))
        .containsExactly(59_998, 2);
  }

  @Test
  void aLoginWorksAndItsPasswordIsNeverPrinted() throws Exception {
    createTopic(1);
    send(0, 1);
    String secured = "kafka://" + kafka.saslServers() + "/" + topic;
    String login =
        "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=\""
            + LocalKafka.USER
            + "\" password=\""
            + LocalKafka.PASSWORD
            + "\";\n";
    Files.writeString(folder.resolve("client.properties"), login);
    assertThat(
            run("run " + secured + " --until-end --kafka-config client.properties" + SECONDS).out())
        .endsWith(",1\n");
    assertThat(run("offsets " + secured + " --kafka-config client.properties").out())
        .contains("1: 1");

    for (String wrong : List.of("\"hunter2\"", "x hunter2")) {
      Files.writeString(
          folder.resolve("client.properties"),
          login.replace("\"" + LocalKafka.PASSWORD + "\"", wrong));
      Tidemark.Ended refused =
          run("offsets " + secured + " --kafka-config client.properties --verbose");
      assertThat(refused.err())
          .contains("--kafka-config")
          .doesNotContain("hunter2", "fault in Tidemark");
      assertThat(refused.status()).isEqualTo(1);
    }
  }

  @Test
  void whatIsNotThereIsNamed() throws Exception {
    createTopic(1);
    send(0, 1);
    Map<String, String> messages =
        Map.of(
            "kafka://127.0.0.1:" + FreePort.find() + "/t", "1 error: cannot reach a Kafka broker",
            address + "-gone", "2 error: there is no topic",
            address + " --out " + address + "-gone", "2 error: there is no topic",
            address + " --out " + address, "2 error: --out " + address + " is also an input",
            address + " --key nope", "2 error: --key: there is no 'nope' in topic");
    for (Map.Entry<String, String> call : messages.entrySet()) {
      Tidemark.Ended run = run("run " + call.getKey() + " --until-end" + SECONDS);
      assertThat(run.status() + " " + run.err()).startsWith(call.getValue());
    }
    assertThat(kafka.admin().listTopics().names().get()).doesNotContain(topic + "-gone");
  }
}
