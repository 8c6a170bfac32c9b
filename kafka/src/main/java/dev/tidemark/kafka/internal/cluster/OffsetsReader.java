package dev.tidemark.kafka.internal.cluster;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.ListOffsetsResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic's offsets from its brokers. It joins no group and creates nothing. One thread owns
 * it.
 */
public final class OffsetsReader implements AutoCloseable {
  /** A broker that is slower than this is shown as unknown, rather than holding up the rest. */
  private static final Duration LONGEST_WAIT_FOR_OFFSETS = Duration.ofSeconds(3);

  private static final long RETRY_MILLIS = 200;
  private static final int ATTEMPTS = 6;

  /**
   * A broker answers in this order, the highest first. All of them only rise, so a gap between two
   * is a real one, and never just records that came in between.
   */
  private enum Offset {
    LOG_END,
    HIGH_WATERMARK,
    LAST_STABLE,
    LOG_START
  }

  private record Asked(Offset offset, int broker) {}

  private final TopicAddress address;
  private final ClientSettings settings;
  private final BrokerLines lines;
  private final List<Node> seeds = new ArrayList<>();
  private Map<Integer, Node> brokers = Map.of();
  private Map<Asked, BrokerLines.Question> lastRound = Map.of();

  public OffsetsReader(TopicAddress address, ClientSettings settings) {
    this.address = address;
    this.settings = settings;
    for (String server : address.servers().split(",", -1)) {
      int colon = server.lastIndexOf(':');
      int port = Integer.parseInt(server.substring(colon + 1));
      if (port > 65_535) {
        throw new UsageException("there is no port " + port + "; check " + address);
      }
      seeds.add(
          new Node(-1 - seeds.size(), server.substring(0, colon).replaceAll("[\\[\\]]", ""), port));
    }
    try {
      lines = new BrokerLines(settings.forClient(address, Map.of(), Map.of()));
    } catch (KafkaException | IllegalArgumentException e) {
      throw settings.explain("connect to", address, e);
    }
  }

  /**
   * Reads once.
   *
   * @param withFollowers whether to ask for the log end of each replica, and not only the leader's
   * @throws TidemarkException if no broker answers, or the topic is unknown or forbidden
   */
  public TopicOffsets read(boolean withFollowers) {
    long askedAt = MonotonicClock.INSTANCE.millis();
    try {
      MetadataResponse.TopicMetadata topic = describe();
      List<MetadataResponse.PartitionMetadata> partitions =
          topic.partitionMetadata().stream()
              .sorted(Comparator.comparingInt(MetadataResponse.PartitionMetadata::partition))
              .toList();
      Map<Asked, Map<Integer, Long>> answers = askOffsets(partitions, withFollowers);
      return new TopicOffsets(
          topic.topicId().toString(),
          partitions.stream().map(partition -> offsetsOf(partition, answers)).toList(),
          askedAt);
    } catch (KafkaException | IllegalArgumentException e) {
      throw settings.explain("read", address, e);
    }
  }

  /**
   * Asks again for a moment, since a broker may not yet have heard of a topic that is just made.
   */
  private MetadataResponse.TopicMetadata describe() {
    long deadline = MonotonicClock.INSTANCE.millis() + settings.callTimeout().toMillis();
    Errors error = null;
    for (int attempt = 0;
        attempt < ATTEMPTS && MonotonicClock.INSTANCE.millis() < deadline;
        attempt++) {
      LockSupport.parkNanos(attempt == 0 ? 0 : RETRY_MILLIS * 1_000_000);
      MetadataResponse metadata = askAnyBroker();
      if (metadata != null) {
        brokers = metadata.brokersById();
        MetadataResponse.TopicMetadata topic = metadata.topicMetadata().iterator().next();
        if (topic.error() == Errors.NONE) {
          return topic;
        }
        error = topic.error();
      }
    }
    if (error == Errors.UNKNOWN_TOPIC_OR_PARTITION) {
      throw address.unknown();
    }
    if (error != null) {
      throw error.exception();
    }
    throw new TidemarkException(
        "cannot reach a Kafka broker at "
            + address.servers()
            + "; check the address and that the broker is up, and if it needs TLS or SASL, give --kafka-config");
  }

  private @Nullable MetadataResponse askAnyBroker() {
    List<BrokerLines.Question> questions =
        Stream.concat(brokers.values().stream().limit(5), seeds.stream())
            .map(
                broker ->
                    new BrokerLines.Question(
                        broker, new MetadataRequest.Builder(List.of(address.topic()), false)))
            .toList();
    lines.ask(
        questions,
        settings.callTimeout(),
        () -> questions.stream().anyMatch(question -> question.answer != null));
    return questions.stream()
        .map(question -> (MetadataResponse) question.answer)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private Map<Asked, Map<Integer, Long>> askOffsets(
      List<MetadataResponse.PartitionMetadata> partitions, boolean withFollowers) {
    Map<Asked, BrokerLines.Question> questions = new LinkedHashMap<>();
    for (Offset offset : Offset.values()) {
      for (Node broker : brokers.values()) {
        List<Integer> there =
            partitions.stream()
                .filter(
                    partition ->
                        (offset == Offset.LOG_END && withFollowers)
                            ? partition.replicaIds.contains(broker.id())
                            : partition.leaderId.equals(Optional.of(broker.id())))
                .map(MetadataResponse.PartitionMetadata::partition)
                .toList();
        if (!there.isEmpty()) {
          questions.put(
              new Asked(offset, broker.id()),
              new BrokerLines.Question(broker, request(offset, there)));
        }
      }
    }
    // A broker that left the last round unanswered gets only a moment, or it would make every
    // reading old.
    Map<Asked, BrokerLines.Question> before = lastRound;
    lastRound = questions;
    long momentOver = MonotonicClock.INSTANCE.millis() + RETRY_MILLIS;
    BooleanSupplier othersHaveAnswered =
        () ->
            MonotonicClock.INSTANCE.millis() > momentOver
                && questions.entrySet().stream()
                    .allMatch(
                        asked ->
                            asked.getValue().answer != null
                                || wentUnanswered(asked.getKey(), before));
    lines.ask(
        List.copyOf(questions.values()),
        Collections.min(List.of(settings.callTimeout(), LONGEST_WAIT_FOR_OFFSETS)),
        othersHaveAnswered);
    Map<Asked, Map<Integer, Long>> answers = new HashMap<>();
    questions.forEach(
        (asked, question) ->
            answers.put(
                asked,
                question.answer instanceof ListOffsetsResponse response
                    ? byPartition(response)
                    : Map.of()));
    return answers;
  }

  private static boolean wentUnanswered(Asked asked, Map<Asked, BrokerLines.Question> round) {
    BrokerLines.Question question = round.get(asked);
    return question != null && question.answer == null;
  }

  private ListOffsetsRequest.Builder request(Offset offset, List<Integer> partitions) {
    ListOffsetsRequest.Builder request =
        offset == Offset.LOG_END
            ? ListOffsetsRequest.Builder.forReplica(
                ApiKeys.LIST_OFFSETS.latestVersion(), ListOffsetsRequest.DEBUGGING_REPLICA_ID)
            : ListOffsetsRequest.Builder.forConsumer(
                false,
                offset == Offset.LAST_STABLE
                    ? IsolationLevel.READ_COMMITTED
                    : IsolationLevel.READ_UNCOMMITTED);
    long which =
        offset == Offset.LOG_START
            ? ListOffsetsRequest.EARLIEST_TIMESTAMP
            : ListOffsetsRequest.LATEST_TIMESTAMP;
    return request.setTargetTimes(
        List.of(
            new ListOffsetsRequestData.ListOffsetsTopic()
                .setName(address.topic())
                .setPartitions(
                    partitions.stream()
                        .map(
                            partition ->
                                new ListOffsetsRequestData.ListOffsetsPartition()
                                    .setPartitionIndex(partition)
                                    .setTimestamp(which))
                        .toList())));
  }

  private static Map<Integer, Long> byPartition(ListOffsetsResponse response) {
    Map<Integer, Long> offsets = new HashMap<>();
    response.topics().stream()
        .flatMap(topic -> topic.partitions().stream())
        .filter(partition -> partition.errorCode() == Errors.NONE.code() && partition.offset() >= 0)
        .forEach(partition -> offsets.put(partition.partitionIndex(), partition.offset()));
    return offsets;
  }

  private static PartitionOffsets offsetsOf(
      MetadataResponse.PartitionMetadata partition, Map<Asked, Map<Integer, Long>> answers) {
    BiFunction<Offset, Integer, OptionalLong> answer =
        (offset, broker) -> {
          Long value =
              answers.getOrDefault(new Asked(offset, broker), Map.of()).get(partition.partition());
          return value == null ? OptionalLong.empty() : OptionalLong.of(value);
        };
    int leader = partition.leaderId.orElse(-1);
    OptionalLong lastStable =
        atLeast(answer.apply(Offset.LOG_START, leader), answer.apply(Offset.LAST_STABLE, leader));
    OptionalLong highWatermark = atLeast(lastStable, answer.apply(Offset.HIGH_WATERMARK, leader));
    List<PartitionOffsets.Replica> replicas = new ArrayList<>();
    for (int id : partition.replicaIds) {
      boolean inSync = partition.inSyncReplicaIds.contains(id);
      replicas.add(
          new PartitionOffsets.Replica(
              id,
              inSync,
              atLeast(
                  inSync ? highWatermark : OptionalLong.empty(),
                  answer.apply(Offset.LOG_END, id))));
    }
    return new PartitionOffsets(
        partition.partition(),
        leader < 0 ? OptionalInt.empty() : OptionalInt.of(leader),
        answer.apply(Offset.LOG_START, leader),
        lastStable,
        highWatermark,
        replicas);
  }

  /** An offset has by now reached any lower one that was read after it. */
  private static OptionalLong atLeast(OptionalLong lower, OptionalLong offset) {
    return offset.isPresent() && lower.orElse(0) > offset.getAsLong() ? lower : offset;
  }

  @Override
  public void close() {
    lines.close();
  }
}
