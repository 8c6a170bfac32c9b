package dev.tidemark.kafka.internal.cluster;

import dev.tidemark.job.TidemarkException;
import org.apache.kafka.common.KafkaException;

/**
 * Reads a topic's offsets from its brokers. It joins no group and creates nothing. One thread owns
 * it.
 *
 * <p>A replica's log end can be asked for only through the client's internal network layer, which
 * differs between releases. With any other kafka-clients than the one that Tidemark is built with,
 * this uses the public Admin client, and log ends are unknown.
 */
public final class OffsetsReader implements AutoCloseable {
  private final TopicAddress address;
  private final ClientSettings settings;
  private final OffsetQueries queries;

  public OffsetsReader(TopicAddress address, ClientSettings settings) {
    this.address = address;
    this.settings = settings;
    try {
      queries = connect(address, settings);
    } catch (KafkaException | IllegalArgumentException e) {
      throw settings.explain("connect to", address, e);
    }
  }

  private static OffsetQueries connect(TopicAddress address, ClientSettings settings) {
    try {
      return new DirectQueries(address, settings);
    } catch (LinkageError otherRelease) {
      return new AdminQueries(address, settings);
    }
  }

  /**
   * Reads once.
   *
   * @param withFollowers whether to ask for the log end of each replica, and not only the leader's
   * @throws TidemarkException if no broker answers, or the topic is unknown or forbidden
   */
  public TopicOffsets read(boolean withFollowers) {
    try {
      return queries.read(withFollowers);
    } catch (KafkaException | IllegalArgumentException e) {
      throw settings.explain("read", address, e);
    }
  }

  @Override
  public void close() {
    queries.close();
  }
}
