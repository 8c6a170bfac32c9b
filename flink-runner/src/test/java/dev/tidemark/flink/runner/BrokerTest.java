package dev.tidemark.flink.runner;

import dev.tidemark.testkit.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the tests against a real broker share. */
@Timeout(180)
@Tag("extended")
public abstract class BrokerTest {
  private static final AtomicInteger TOPICS = new AtomicInteger();

  protected static LocalKafka kafka;

  @TempDir protected Path folder;

  @BeforeAll
  static void startKafka() throws Exception {
    if (kafka == null) {
      Path files = Files.createTempDirectory(Path.of("target"), "kafka").toAbsolutePath();
      kafka = new LocalKafka(files, 1, 0, LocalKafka.LIGHT);
    }
  }

  /** Returns its name. */
  protected static String createTopic(int partitions, Map<String, String> settings)
      throws Exception {
    String name = "topic-" + TOPICS.incrementAndGet();
    kafka.create(new NewTopic(name, partitions, (short) 1).configs(settings));
    return name;
  }

  protected static String addressOf(String topic) {
    return "kafka://" + kafka.servers() + "/" + topic;
  }

  /** A producer whose transaction is open. */
  protected static KafkaProducer<String, String> transaction(String id) {
    KafkaProducer<String, String> producer =
        kafka.producer(Map.of("transactional.id", id, "transaction.timeout.ms", 300_000));
    producer.initTransactions();
    producer.beginTransaction();
    return producer;
  }

  /** The committed values in partition 0, once every transaction there has ended. */
  protected static List<String> committedValues(String topic) throws Exception {
    TopicPartition partition = new TopicPartition(topic, 0);
    long end =
        kafka
            .admin()
            .listOffsets(Map.of(partition, OffsetSpec.latest()))
            .partitionResult(partition)
            .get()
            .offset();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            kafka.servers(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            50);
    List<String> values = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition));
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
