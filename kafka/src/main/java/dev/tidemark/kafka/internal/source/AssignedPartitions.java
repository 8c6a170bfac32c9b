package dev.tidemark.kafka.internal.source;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.kafka.internal.cluster.EndsWatch;
import dev.tidemark.kafka.internal.cluster.OffsetsReader;
import dev.tidemark.kafka.internal.cluster.Standing;
import dev.tidemark.kafka.internal.cluster.TopicOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads some of a topic's partitions, for a runner that shares a topic out among several readers.
 * It notices all that a {@link TopicSource} does, and leaves the order of records to its caller.
 * One thread owns it.
 */
public final class AssignedPartitions implements AutoCloseable {
  private final TopicOptions options;
  private final List<Lane> lanes = new ArrayList<>();
  private final TopicIdentity identity;
  private final Fetcher fetcher;
  private final EndsWatch ends;
  private final LossWatch losses;

  /**
   * Finds the topic, and reads nothing yet.
   *
   * @param topicPosition one that a {@link TopicSource} gave, which tells what topic is meant
   * @throws TidemarkException if no broker answers, or the topic is unknown, forbidden or another
   */
  public AssignedPartitions(
      TopicOptions options, byte[] topicPosition, boolean acceptsGaps, Consumer<String> warnings) {
    this.options = options;
    OffsetsReader reader = new OffsetsReader(options.address(), options.settings());
    TopicOffsets offsets;
    try {
      offsets = reader.read(false);
      identity = new TopicIdentity(options.address(), offsets);
      TopicBookmark.Position begun = TopicBookmark.Position.read(topicPosition);
      identity.checkResumed(begun.topicId(), begun.partitions());
      fetcher = new Fetcher(options, identity, offsets.partitions().size(), lanes);
    } catch (RuntimeException e) {
      reader.close();
      throw options.settings().explain("read", options.address(), e);
    }
    ends = new EndsWatch(reader, offsets, options.idleTimeout());
    losses = new LossWatch(options, fetcher, ends, warnings);
    if (acceptsGaps) {
      losses.acceptGaps(warnings);
    }
  }

  public AssignedPartition assign(int partition, byte[] position) {
    Lane lane =
        new Lane(
            new TopicPartition(options.address().topic(), partition),
            lanes.size(),
            AssignedPartition.fromPosition(position));
    lanes.add(lane);
    fetcher.assign(lanes.size() - 1);
    return new AssignedPartition(lane, options);
  }

  /** How many the whole topic has by now. */
  public int partitionsInTopic() {
    return ends.latest().orElseThrow().partitions().size();
  }

  /**
   * Fetches what has arrived, without waiting, and renews the partitions' standings.
   *
   * @param listenedMillis since the last call
   * @throws TidemarkException where records would be lost, or the cluster has long been away
   */
  public void look(long listenedMillis) {
    TopicOffsets now = ends.latest().orElseThrow();
    identity.check(now);
    boolean hasMoved;
    try {
      for (Lane lane : lanes) {
        losses.settleGap(lane);
        if (lane.partition.partition() < now.partitions().size()) {
          lane.markIfUnmarked(now.partitions().get(lane.partition.partition()));
        }
      }
      hasMoved = !lanes.isEmpty() && fetcher.fetch(Duration.ZERO, false);
    } catch (KafkaException e) {
      throw options.settings().explain("read", options.address(), e);
    }
    lanes.forEach(lane -> lane.standing = standingOf(lane));
    losses.checkContact(hasMoved || !isListeningInVain(), listenedMillis);
  }

  /** Whether {@link #look} has failed because the cluster is away, which may pass. */
  public boolean hasOutageTimedOut() {
    return losses.hasOutageTimedOut();
  }

  private Standing standingOf(Lane lane) {
    if (lane.isUsedUp()) {
      return Standing.FINISHED;
    }
    return lane.fetched.isEmpty()
        ? ends.standing(lane.partition.partition(), lane.fetchedUpTo, options.readsCommitted())
        : Standing.READING;
  }

  /** A bounded read needs every partition. A live one goes on while any reader's can be reached. */
  private boolean isListeningInVain() {
    return options.untilEnd()
        ? lanes.stream().anyMatch(lane -> lane.fetched.isEmpty() && !lane.isUsedUp())
        : IntStream.range(0, partitionsInTopic())
            .mapToObj(
                partition -> ends.standing(partition, Long.MAX_VALUE, options.readsCommitted()))
            .allMatch(Standing.UNREACHABLE::equals);
  }

  @Override
  public void close() {
    ends.close();
    fetcher.close();
  }
}
