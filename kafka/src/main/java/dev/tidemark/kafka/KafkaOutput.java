package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.TransactionalSink;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.sink.TopicWriter;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A topic that a job's results go to. Given to a builder's {@code checkpoints} as its {@link
 * TransactionalSink}, it shows each result exactly once to readers of committed records, at the
 * checkpoint after it; take one at least every minute. Otherwise results are sent as they come.
 *
 * <p>One thread at a time owns it.
 */
public final class KafkaOutput implements TransactionalSink, AutoCloseable {
  private final String topic;
  private final TopicWriter writer;

  private KafkaOutput(TopicAddress address, ClientSettings settings) {
    topic = address.topic();
    writer = new TopicWriter(List.of(address), settings);
  }

  /**
   * Connects to {@code kafka://HOST:PORT/TOPIC}.
   *
   * @param client for Kafka's clients, such as the properties for TLS and SASL
   * @throws dev.tidemark.job.TidemarkException if no broker answers, or there is no such topic
   */
  public static KafkaOutput open(String address, Properties client) {
    return new KafkaOutput(TopicAddress.parse(address), new ClientSettings(client));
  }

  /**
   * Sends a record, without waiting for the broker.
   *
   * @throws dev.tidemark.job.TidemarkException if this record or an earlier one could not be
   *     written, as when it is too large for the topic
   */
  public void send(byte @Nullable [] key, byte[] value) {
    writer.send(topic, key, requireNonNull(value, "value"));
  }

  @Override
  public void start(Optional<String> position) {
    writer.start(position);
  }

  @Override
  public String prepare() {
    return writer.prepare();
  }

  @Override
  public void commit() {
    writer.commit();
  }

  @Override
  public boolean wasCommitted(String position) {
    return writer.wasCommitted(position);
  }

  /** Waits for the records that were sent; with checkpoints, discards those since the last. */
  @Override
  public void close() {
    writer.close();
  }
}
