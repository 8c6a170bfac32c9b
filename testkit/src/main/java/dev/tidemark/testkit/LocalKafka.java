package dev.tidemark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A Kafka cluster of child processes, started from the broker's Maven jars. Node 1 is the only
 * controller and coordinator, so any other can be frozen or killed. Everything binds to 127.0.0.1.
 */
public final class LocalKafka implements AutoCloseable {
  public static final String USER = "reader";
  public static final String PASSWORD = "sandbox-only";

  /** Has the same password, and may do only what access rules allow it. */
  public static final String LIMITED_USER = "limited";

  /** Brokers that start sooner and leave more of a small machine to others, but run slower. */
  public static final List<String> LIGHT = List.of("-XX:TieredStopAtLevel=1");

  private static final long START_SECONDS = 120;

  /** The ports of one broker: without a login, and with SASL/PLAIN. */
  private record Ports(int plain, int sasl) {}

  private final Path folder;
  private final List<String> jvmOptions;
  private final String clusterId = Uuid.randomUuid().toString();
  private final int controllerPort = FreePort.find();
  private final List<Ports> ports = new ArrayList<>();
  private final Map<Integer, Process> running = new ConcurrentHashMap<>();
  private final Thread onExit = new Thread(this::killAll);
  private final Admin admin;

  /**
   * Returns when all brokers are up.
   *
   * @param firstPort broker 1's; 0 for any free one
   */
  public LocalKafka(Path folder, int brokers, int firstPort, List<String> jvmOptions)
      throws IOException, InterruptedException, ExecutionException {
    this.folder = folder;
    this.jvmOptions = jvmOptions;
    Runtime.getRuntime().addShutdownHook(onExit);
    for (int node = 1; node <= brokers; node++) {
      ports.add(
          new Ports(node == 1 && firstPort != 0 ? firstPort : FreePort.find(), FreePort.find()));
      Files.writeString(configOf(node), config(node));
      running.put(
          node,
          java(
                  node,
                  "kafka.tools.StorageTool",
                  "format",
                  "-t=" + clusterId,
                  "-c",
                  configOf(node).toString())
              .start());
    }
    for (int node = 1; node <= brokers; node++) {
      if (process(node).waitFor() != 0) {
        throw new IOException(
            "formatting node " + node + " failed:\n" + Files.readString(logOf(node)));
      }
      running.put(node, java(node, "kafka.Kafka", configOf(node).toString()).start());
    }
    admin = Admin.create(Map.of("bootstrap.servers", servers()));
    for (int waited = 0; !areUp(brokers); waited++) {
      if (waited > START_SECONDS || !running.values().stream().allMatch(Process::isAlive)) {
        close();
        throw new IOException(
            "Kafka did not start; is its port taken?\n" + Files.readString(logOf(1)));
      }
    }
    // Left to itself, Kafka might put its coordinators on a node that is meant to fail.
    for (String own : List.of("__consumer_offsets", "__transaction_state")) {
      create(new NewTopic(own, Map.of(0, List.of(1))).configs(Map.of("cleanup.policy", "compact")));
    }
  }

  private boolean areUp(int brokers) throws InterruptedException, ExecutionException {
    try {
      if (admin.describeCluster().nodes().get(1, TimeUnit.SECONDS).size() == brokers) {
        return true;
      }
      TimeUnit.SECONDS.sleep(1);
      return false;
    } catch (TimeoutException notYet) {
      return false;
    }
  }

  /** The long session and lag times keep a frozen follower in the in-sync set. */
  private String config(int node) {
    Ports own = ports.get(node - 1);
    String listeners =
        "PLAINTEXT://127.0.0.1:" + own.plain() + ",SASL_PLAINTEXT://127.0.0.1:" + own.sasl();
    return String.join(
        "\n",
        "node.id=" + node,
        "process.roles=broker" + (node == 1 ? ",controller" : ""),
        "controller.quorum.voters=1@127.0.0.1:" + controllerPort,
        "controller.listener.names=CONTROLLER",
        "listeners=" + listeners + (node == 1 ? ",CONTROLLER://127.0.0.1:" + controllerPort : ""),
        "advertised.listeners=" + listeners,
        "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
        "sasl.enabled.mechanisms=PLAIN",
        "listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_"
            + USER
            + "=\""
            + PASSWORD
            + "\" user_"
            + LIMITED_USER
            + "=\""
            + PASSWORD
            + "\";",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS;User:" + USER,
        "log.dirs=" + folder.resolve("data-" + node).toString().replace('\\', '/'),
        "log.retention.ms=-1",
        "log.cleaner.dedupe.buffer.size=8388608",
        "auto.create.topics.enable=false",
        "auto.leader.rebalance.enable=false",
        "broker.session.timeout.ms=120000",
        "replica.lag.time.max.ms=120000",
        "group.initial.rebalance.delay.ms=0",
        "offsets.topic.num.partitions=1",
        "transaction.state.log.num.partitions=1",
        "");
  }

  private Path configOf(int node) {
    return folder.resolve("node-" + node + ".properties");
  }

  private Path logOf(int node) {
    return folder.resolve("node-" + node + ".log");
  }

  private ProcessBuilder java(int node, String... mainAndArguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-Xmx768m", "-XX:+UseSerialGC", "-cp", brokerClassPath()));
    command.addAll(List.of(mainAndArguments));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(logOf(node).toFile());
  }

  /** The build writes it, so that a broker never shares the client version of the test. */
  private static String brokerClassPath() {
    try (InputStream in = LocalKafka.class.getResourceAsStream("broker-classpath")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Shuts a node down in good order, which hands its partitions to other replicas. */
  public void stop(int node) throws InterruptedException {
    process(node).destroy();
    process(node).waitFor();
  }

  /** Starts a node that was stopped, and returns before it is up. */
  public void restart(int node) throws IOException, InterruptedException, ExecutionException {
    // The controller would refuse it until its long session had run out.
    admin.unregisterBroker(node).all().get();
    running.put(node, java(node, "kafka.Kafka", configOf(node).toString()).start());
  }

  /** A frozen node keeps its connections and answers nothing. */
  public void setFrozen(int node, boolean frozen) throws IOException, InterruptedException {
    new ProcessBuilder(
            "/bin/sh", "-c", "kill -" + (frozen ? "STOP " : "CONT ") + process(node).pid())
        .start()
        .waitFor();
  }

  private Process process(int node) {
    return requireNonNull(running.get(node));
  }

  public Admin admin() {
    return admin;
  }

  public String servers() {
    return "127.0.0.1:" + ports.get(0).plain();
  }

  /** Where a login is needed. */
  public String saslServers() {
    return "127.0.0.1:" + ports.get(0).sasl();
  }

  /** Creates the topic, and returns its address. */
  public String create(NewTopic topic) throws InterruptedException, ExecutionException {
    admin.createTopics(List.of(topic)).all().get();
    return "kafka://" + servers() + "/" + topic.name();
  }

  /** A producer of text, with those further settings. */
  public KafkaProducer<String, String> producer(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", servers());
    // On a topic that is just made, a second batch can overtake a refused first, which then
    // expires.
    all.put("max.in.flight.requests.per.connection", 1);
    return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
  }

  /** The committed records in partition 0 of a topic, which is given by name or by address. */
  public List<ConsumerRecord<String, String>> committedRecords(String topic) {
    TopicPartition partition = new TopicPartition(topic.replaceAll(".*/", ""), 0);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", servers(),
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "fetch.max.wait.ms", "50");
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }

  private void killAll() {
    running.values().forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    killAll();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
