package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.LocalKafka;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the tests against Kafka share: one cluster for all of them, and a topic for each. */
@Timeout(180)
abstract class KafkaTest {
  static final String SECONDS = " --time t --time-format epoch-s --window tumbling:10s --delay 0";
  private static final AtomicInteger TOPICS = new AtomicInteger();

  static LocalKafka kafka;
  private static KafkaProducer<String, String> producer;

  @TempDir Path folder;
  String topic;
  String address;
  private final List<Future<?>> unconfirmed = new ArrayList<>();
  private final List<Process> started = new ArrayList<>();

  @BeforeAll
  static void startKafka() throws Exception {
    if (kafka == null) {
      kafka =
          new LocalKafka(
              Files.createTempDirectory(Path.of("target"), "kafka").toAbsolutePath(),
              Integer.getInteger("brokers", 1),
              0,
              LocalKafka.LIGHT);
      producer = kafka.producer(Map.of());
    }
  }

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  /** Makes this test's topic, on broker 1 alone. */
  void createTopic(int partitions) throws Exception {
    createTopic(partitions, Map.of(), 1);
  }

  /** The first replica leads. */
  void createTopic(int partitions, Map<String, String> settings, Integer... replicas)
      throws Exception {
    topic = "topic-" + TOPICS.incrementAndGet();
    Map<Integer, List<Integer>> placed =
        IntStream.range(0, partitions)
            .boxed()
            .collect(Collectors.toMap(partition -> partition, partition -> List.of(replicas)));
    address = kafka.create(new NewTopic(topic, placed).configs(settings));
  }

  static String event(long seconds) {
    return "{\"t\":" + seconds + "}";
  }

  void sendLater(int partition, String key, String value) {
    unconfirmed.add(producer.send(new ProducerRecord<>(topic, partition, key, value)));
  }

  /** Returns when the broker has all that was sent. */
  void flush() throws Exception {
    for (Future<?> sent : unconfirmed) {
      sent.get();
    }
    unconfirmed.clear();
  }

  void send(int partition, long... seconds) throws Exception {
    send(producer, partition, seconds);
  }

  void send(KafkaProducer<String, String> through, int partition, long... seconds)
      throws Exception {
    for (long time : seconds) {
      through.send(new ProducerRecord<>(topic, partition, null, event(time))).get();
    }
  }

  /** A producer whose transaction is open. */
  KafkaProducer<String, String> transaction(String id) {
    KafkaProducer<String, String> transactional =
        kafka.producer(Map.of("transactional.id", id, "transaction.timeout.ms", 300_000));
    transactional.initTransactions();
    transactional.beginTransaction();
    return transactional;
  }

  static Properties consumerProperties(String group) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "bootstrap.servers",
            kafka.servers(),
            "group.id",
            group,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest"));
    properties.putAll(Map.of("enable.auto.commit", "false", "heartbeat.interval.ms", "200"));
    return properties;
  }

  static KafkaConsumer<String, String> consumer(String group) {
    return new KafkaConsumer<>(
        consumerProperties(group), new StringDeserializer(), new StringDeserializer());
  }

  /** The committed values in partition 0 of a topic. */
  static List<String> committedValues(String topicAddress) {
    return kafka.committedRecords(topicAddress).stream().map(ConsumerRecord::value).toList();
  }

  Tidemark.Ended run(String arguments) throws Exception {
    return Tidemark.run(folder, arguments);
  }

  Process start(String arguments) throws IOException {
    started.add(Tidemark.start(folder, arguments));
    return started.get(started.size() - 1);
  }

  String err() throws IOException {
    return Files.readString(folder.resolve("err"));
  }

  /** Starts a command with a server, and returns that. */
  Live listen(String arguments) throws Exception {
    Process process = start(arguments + " --listen 0");
    Tidemark.await(process, () -> err().contains("/metrics"));
    assertThat(err()).contains("http://127.0.0.1:");
    return new Live(process, err().replaceAll("(?s).*(http://\\S+/),.*", "$1"));
  }

  /** A running command, seen through its server. */
  record Live(Process process, String url) {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    HttpResponse<String> get(String path) throws Exception {
      return HTTP.send(
          HttpRequest.newBuilder(URI.create(url + path)).build(),
          HttpResponse.BodyHandlers.ofString());
    }

    /** The first status in which the field at that JSON pointer has that text in it. */
    JsonNode await(String pointer, String text) throws Exception {
      return await(status -> status.at(pointer).toString().contains(text));
    }

    JsonNode await(Predicate<JsonNode> condition) throws Exception {
      String last = "";
      for (int attempt = 0;
          attempt < 600 && !process.waitFor(100, TimeUnit.MILLISECONDS);
          attempt++) {
        HttpResponse<String> response = get("status");
        last = response.body();
        if (response.statusCode() == 200 && condition.test(new JsonMapper().readTree(last))) {
          return new JsonMapper().readTree(last);
        }
      }
      throw new AssertionError("the awaited status never came; the last was " + last);
    }

    /** The status once the watermark has stood still for several idle timeouts. */
    JsonNode awaitStall() throws Exception {
      long since = await(status -> true).at("/inputs/0/stalled_ms").asLong();
      return await(status -> status.at("/inputs/0/stalled_ms").asLong() > since + 2500);
    }
  }

  /** The counts of the results in out.csv, once there are that many. */
  List<String> awaitCounts(Process process, int results) throws Exception {
    Path out = folder.resolve("out.csv");
    Tidemark.await(process, () -> Files.exists(out) && Files.readAllLines(out).size() > results);
    return Files.readAllLines(out).stream()
        .skip(1)
        .map(line -> line.replaceAll(".*,", ""))
        .toList();
  }
}
