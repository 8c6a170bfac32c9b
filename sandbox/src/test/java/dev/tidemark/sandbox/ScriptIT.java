package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.LocalKafka;
import java.nio.file.Files;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** SQL scripts in the packaged program, on real brokers and a real Flink cluster. */
class ScriptIT extends KafkaTest {
  private static final String TENS =
      "SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end;";

  private static String events(String options) {
    return "CREATE TABLE events (t BIGINT, ts AS TO_TIMESTAMP_LTZ(t, 0), WATERMARK FOR ts AS ts) WITH ('format' = 'json', %s);"
        .formatted(options);
  }

  private String thisTopic() {
    return "'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s'"
        .formatted(topic, kafka.servers());
  }

  private static String result(int seconds, int count) {
    return "{\"window_start\":\"1970-01-01 00:00:%02d\",\"n\":%d}".formatted(seconds, count);
  }

  @Test
  void fromTopicToTopicEachResultIsWrittenOnceAcrossAKill() throws Exception {
    createTopic(1);
    String results = address;
    String sink =
        "CREATE TABLE tens (window_start TIMESTAMP(0), n BIGINT) WITH ('format' = 'json', 'sink.delivery-guarantee' = 'exactly-once', %s);"
            .formatted(thisTopic());
    createTopic(1);
    Files.writeString(
        folder.resolve("job.sql"),
        "SET 'execution.checkpointing.interval' = '100 ms';"
            + events(thisTopic())
            + sink
            + "INSERT INTO tens "
            + TENS);
    send(0, 1, 2, 11);

    Process first = start("run --job job.sql --checkpoint state");
    Tidemark.await(first, () -> !committedValues(results).isEmpty());
    assertThat(first.isAlive()).as(err()).isTrue();
    first.destroyForcibly().waitFor();
    send(0, 12, 3, 21);
    Process second = start("run --job job.sql --checkpoint state");
    Tidemark.await(second, () -> committedValues(results).size() > 1);

    assertThat(committedValues(results)).as(err()).containsExactly(result(0, 2), result(10, 2));
    assertThat(err()).contains("resuming after row 3");
  }

  @Test
  void aGroupsOffsetsSayWhereToStart() throws Exception {
    createTopic(2);
    send(0, 1, 2, 3);
    send(1, 4);
    try (KafkaConsumer<String, String> member = consumer("readers")) {
      member.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(2)));
    }
    Files.writeString(
        folder.resolve("job.sql"),
        events(thisTopic() + ", 'properties.group.id' = 'readers'") + "SELECT t FROM events;");

    Tidemark.Ended run = run("run --job job.sql --until-end");

    assertThat(run.out().lines()).as(run.err()).containsExactlyInAnyOrder("t", "3", "4");
  }

  @Test
  void aTablesPropertiesLogIn() throws Exception {
    createTopic(1);
    send(0, 1);
    String login =
        """
        , 'scan.bounded.mode' = 'latest-offset', 'properties.security.protocol' = 'SASL_PLAINTEXT',
        'properties.sasl.mechanism' = 'PLAIN', 'properties.sasl.jaas.config' =
        'org.apache.flink.kafka.shaded.org.apache.kafka.common.security.plain.PlainLoginModule required username="%s" password="%s";'
        """
            .formatted(LocalKafka.USER, LocalKafka.PASSWORD);
    Files.writeString(
        folder.resolve("job.sql"),
        events(thisTopic().replace(kafka.servers(), kafka.saslServers()) + login)
            + "SELECT t FROM events;");

    Tidemark.Ended run = run("run --job job.sql");

    assertThat(run.out()).as(run.err()).isEqualTo("t\n1\n");
  }

  @Test
  @Tag("extended")
  void aClusterCompilesTheScriptFromTheJobJar() throws Exception {
    Files.writeString(
        folder.resolve("in.jsonl"), event(1) + "\n" + event(2) + "\n" + event(11) + "\n");
    Files.writeString(
        folder.resolve("job.sql"),
        events("'connector' = 'filesystem', 'path' = 'in.jsonl'") + TENS);

    try (LocalFlink flink = new LocalFlink(folder.resolve("flink"))) {
      flink.addTaskManager("only");
      flink.awaitSlots(1);
      Tidemark.Ended run = run("run --job job.sql --runner " + flink.address());

      assertThat(run.out().lines())
          .as(run.err())
          .containsExactly("window_start,n", "1970-01-01T00:00:00,2", "1970-01-01T00:00:10,1");
    }
  }
}
