package dev.tidemark.kafka.internal.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Makes consumers that join no group, commit nothing, create no topic and never jump. */
public final class Consumers {
  private Consumers() {}

  public static KafkaConsumer<byte[], byte[]> of(
      TopicAddress address,
      ClientSettings settings,
      boolean readsCommitted,
      Map<String, ?> defaults) {
    return create(address, settings, readsCommitted, defaults, "");
  }

  /** One that can ask for that group's offsets. */
  public static KafkaConsumer<byte[], byte[]> ofGroup(
      TopicAddress address, ClientSettings settings, String group) {
    return create(address, settings, true, Map.of(), group);
  }

  /** Closes one without waiting for a broker that does not answer. */
  @SuppressWarnings("deprecation") // Its successor is missing from kafka-clients 3.9.
  public static void close(KafkaConsumer<?, ?> consumer) {
    consumer.close(Duration.ofMillis(200));
  }

  private static KafkaConsumer<byte[], byte[]> create(
      TopicAddress address,
      ClientSettings settings,
      boolean readsCommitted,
      Map<String, ?> defaults,
      String group) {
    Map<String, Object> usual =
        new HashMap<>(Map.of("fetch.max.wait.ms", 50, "receive.buffer.bytes", -1));
    usual.putAll(defaults);
    Map<String, Object> fixed =
        Map.of(
            "group.id",
            group,
            "group.instance.id",
            "",
            "group.protocol",
            "classic",
            "enable.auto.commit",
            false,
            "allow.auto.create.topics",
            false,
            "auto.offset.reset",
            "none",
            "isolation.level",
            readsCommitted ? "read_committed" : "read_uncommitted");
    return new KafkaConsumer<>(
        settings.forClient(address, usual, fixed),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }
}
