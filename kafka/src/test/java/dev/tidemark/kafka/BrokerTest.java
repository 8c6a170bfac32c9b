package dev.tidemark.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.testkit.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the tests against a real broker share: one broker for all of them, and a topic for each. */
@Timeout(180)
public abstract class BrokerTest {
  private static final AtomicInteger TOPICS = new AtomicInteger();

  protected static LocalKafka kafka;
  private static KafkaProducer<String, String> producer;

  @TempDir protected Path folder;
  protected String topic;
  protected String address;
  private final List<Future<?>> unconfirmed = new ArrayList<>();

  @BeforeAll
  static void startKafka() throws Exception {
    if (kafka == null) {
      kafka = cluster(1);
      producer = kafka.producer(Map.of());
    }
  }

  static LocalKafka cluster(int brokers) throws Exception {
    Path files = Files.createTempDirectory(Path.of("target"), "kafka").toAbsolutePath();
    return new LocalKafka(files, brokers, 0, LocalKafka.LIGHT);
  }

  protected void createTopic(int partitions) throws Exception {
    createTopic(partitions, Map.of());
  }

  protected void createTopic(int partitions, Map<String, String> settings) throws Exception {
    topic = "topic-" + TOPICS.incrementAndGet();
    address = kafka.create(new NewTopic(topic, partitions, (short) 1).configs(settings));
  }

  /** Replaces the topic with one of the same name, with one partition that has those events. */
  protected void makeTopicAnew(long... seconds) throws Exception {
    kafka.admin().deleteTopics(List.of(topic)).all().get();
    await(() -> !kafka.admin().listTopics().names().get().contains(topic));
    kafka.create(new NewTopic(topic, 1, (short) 1));
    try (KafkaProducer<String, String> fresh = kafka.producer(Map.of())) {
      send(fresh, 0, seconds);
    }
  }

  protected static String event(long seconds) {
    return "{\"t\":" + seconds + "}";
  }

  public static Long secondsOf(ConsumerRecord<byte[], byte[]> record) {
    return Long.parseLong(new String(record.value(), UTF_8).replaceAll("\\D", ""));
  }

  protected void sendLater(int partition, String key, String value) {
    unconfirmed.add(producer.send(new ProducerRecord<>(topic, partition, key, value)));
  }

  /** Returns when the broker has all that was sent. */
  protected void flush() throws Exception {
    for (Future<?> sent : unconfirmed) {
      sent.get();
    }
    unconfirmed.clear();
  }

  protected void send(int partition, long... seconds) throws Exception {
    send(producer, partition, seconds);
  }

  protected void send(KafkaProducer<String, String> through, int partition, long... seconds)
      throws Exception {
    for (long time : seconds) {
      through.send(new ProducerRecord<>(topic, partition, null, event(time))).get();
    }
  }

  /** A producer whose transaction is open. */
  protected KafkaProducer<String, String> transaction(String id) {
    KafkaProducer<String, String> transactional = kafka.producer(Map.of("transactional.id", id));
    transactional.initTransactions();
    transactional.beginTransaction();
    return transactional;
  }

  protected static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      TimeUnit.MILLISECONDS.sleep(20);
    }
  }

  protected static Properties properties(Map<String, ?> settings) {
    Properties properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  protected static Properties consumerProperties(String group) {
    return properties(
        Map.of(
            "bootstrap.servers", kafka.servers(),
            "group.id", group,
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "enable.auto.commit", "false",
            "fetch.max.wait.ms", "50",
            "heartbeat.interval.ms", "200"));
  }

  protected static KafkaConsumer<String, String> consumer(String group) {
    return new KafkaConsumer<>(
        consumerProperties(group), new StringDeserializer(), new StringDeserializer());
  }

  /** The committed values in partition 0 of a topic. */
  protected static List<String> committedValues(String topicAddress) {
    return kafka.committedRecords(topicAddress).stream().map(ConsumerRecord::value).toList();
  }
}
