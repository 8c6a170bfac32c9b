package dev.tidemark.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.kafka.internal.cluster.Consumers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Keeps the lanes supplied from one consumer, and pauses each lane that has enough records or bytes
 * waiting. It takes a partition up at its {@link LogMark}, and stops a lane at a {@link Gap} where
 * the log does not go on from there.
 */
final class Fetcher implements AutoCloseable {
  /** Few enough for waiting records to stay in the cache, and to die young. */
  private static final int RECORDS_IN_ALL = 4096;

  private static final int LEAST_RECORDS_IN_EACH = 256;

  /** For the waiting records, and again for the compressed bytes that the consumer holds. */
  private static final long BYTES_IN_ALL =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final int LEAST_BYTES_IN_EACH = 1 << 16;
  private static final int MOST_FETCHED_FROM_EACH = 1 << 20;

  /** In a shorter lull, no topic can be deleted, made again and filled up to the same offset. */
  private static final long LULL_MILLIS = 500;

  private final TopicOptions options;
  private final TopicIdentity identity;
  private final List<Lane> lanes;
  private final Map<TopicPartition, Lane> lanesByPartition = new HashMap<>();
  private final int enoughRecords;
  private final long enoughBytes;
  private final PollLimit limit;
  private KafkaConsumer<byte[], byte[]> consumer;

  Fetcher(TopicOptions options, TopicIdentity identity, int partitions, List<Lane> lanes) {
    this.options = options;
    this.identity = identity;
    this.lanes = lanes;
    enoughRecords = Math.max(LEAST_RECORDS_IN_EACH, RECORDS_IN_ALL / partitions);
    enoughBytes = Math.max(LEAST_BYTES_IN_EACH, BYTES_IN_ALL / partitions);
    limit =
        new PollLimit(enoughBytes, options.settings().number("max.poll.records", enoughRecords));
    consumer = newConsumer();
  }

  private KafkaConsumer<byte[], byte[]> newConsumer() {
    return Consumers.of(
        options.address(),
        options.settings().with("max.poll.records", limit.records()),
        options.readsCommitted(),
        Map.of(
            "fetch.max.bytes",
            (int) BYTES_IN_ALL,
            "max.partition.fetch.bytes",
            (int) Math.min(enoughBytes, MOST_FETCHED_FROM_EACH)),
        limit.keys(),
        limit.values());
  }

  KafkaConsumer<byte[], byte[]> consumer() {
    return consumer;
  }

  /** Takes up lanes that have been added, from the given one on. */
  void assign(int firstNew) {
    consumer.assign(lanes.stream().map(lane -> lane.partition).toList());
    for (Lane lane : lanes.subList(firstNew, lanes.size())) {
      lanesByPartition.put(lane.partition, lane);
      lane.isFetchPaused = false;
      seek(lane);
    }
  }

  /** Makes the consumer go on from what the lane has fetched, and check that it is still there. */
  void seek(Lane lane) {
    lane.awaitsMark = lane.gap == null && lane.fetchedMark.hasRecord();
    if (lane.gap != null) {
      consumer.seek(lane.partition, lane.gap.resumeAt());
    } else if (lane.fetchedMark.isKnown()) {
      consumer.seek(lane.partition, lane.fetchedMark.asSeekTarget());
    } else {
      consumer.seek(lane.partition, lane.fetchedUpTo);
    }
  }

  /**
   * Returns whether any lane moved on.
   *
   * @param needsMore whether to fetch even for lanes that have their share of bytes
   */
  boolean fetch(Duration wait, boolean needsMore) {
    long before = 0;
    for (Lane lane : lanes) {
      before += lane.fetchedUpTo;
      setPaused(
          lane,
          lane.fetched.size() >= enoughRecords
              || (lane.fetchedBytes >= enoughBytes && !needsMore)
              || lane.fetchedUpTo >= lane.progress.end
              || lane.gap != null);
    }
    try {
      poll(wait);
    } catch (OffsetOutOfRangeException broken) {
      broken
          .offsetOutOfRangePartitions()
          .forEach((partition, offset) -> onOutOfRange(laneOf(partition), offset, broken));
    }
    return lanes.stream().mapToLong(lane -> lane.fetchedUpTo).sum() != before;
  }

  private Lane laneOf(TopicPartition partition) {
    return requireNonNull(lanesByPartition.get(partition));
  }

  private void setPaused(Lane lane, boolean isPaused) {
    if (isPaused != lane.isFetchPaused) {
      lane.isFetchPaused = isPaused;
      if (isPaused) {
        consumer.pause(List.of(lane.partition));
      } else {
        consumer.resume(List.of(lane.partition));
      }
    }
  }

  private void poll(Duration wait) {
    limit.startPoll();
    ConsumerRecords<byte[], byte[]> polled = consumer.poll(wait);
    int kept = 0;
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      int whole = 0;
      while (whole < records.size() && !PollLimit.isDropped(records.get(whole))) {
        whole++;
      }
      kept += whole;
      if (whole > 0) {
        receive(laneOf(partition), records.subList(0, whole));
      }
    }
    if (limit.endPoll(kept, kept < polled.count())) {
      Consumers.close(consumer);
      consumer = newConsumer();
      assign(0);
    } else {
      lanes.forEach(this::passMarkers);
    }
  }

  private void receive(Lane lane, List<ConsumerRecord<byte[], byte[]>> records) {
    long now = MonotonicClock.INSTANCE.millis();
    boolean mayBeAnotherTopic =
        !identity.isProvenById() && now - lane.fetchedAtMillis > LULL_MILLIS;
    lane.fetchedAtMillis = now;
    if (mayBeAnotherTopic && lane.fetchedMark.hasRecord() && !lane.awaitsMark) {
      seek(lane);
      return;
    }
    LogMark mark = lane.fetchedMark;
    // If compaction has removed the marked record, the epoch alone has vouched for the log.
    boolean startsAtMark = lane.awaitsMark && records.get(0).offset() == mark.offset();
    lane.awaitsMark = false;
    if (startsAtMark && LogMark.of(records.get(0)).checksum() != mark.checksum()) {
      stopAtCut(lane, mark.offset());
    } else {
      lane.add(records.subList(startsAtMark ? 1 : 0, records.size()));
    }
  }

  /** The consumer's position also passes transaction markers, which come as no records. */
  private void passMarkers(Lane lane) {
    if (!lane.isFetchPaused && lane.gap == null) {
      try {
        lane.fetchedUpTo =
            Math.max(lane.fetchedUpTo, consumer.position(lane.partition, Duration.ZERO));
      } catch (TimeoutException epochIsBeingChecked) {
        // It has not moved.
      }
    }
  }

  private void onOutOfRange(Lane lane, long offset, OffsetOutOfRangeException broken) {
    OffsetAndMetadata divergent =
        broken instanceof LogTruncationException cut
            ? cut.divergentOffsets().get(lane.partition)
            : null;
    if (divergent != null) {
      stopAtCut(lane, divergent.offset());
      return;
    }
    List<TopicPartition> asked = List.of(lane.partition);
    Duration timeout = options.settings().callTimeout();
    long logStart = requireNonNull(consumer.beginningOffsets(asked, timeout).get(lane.partition));
    if (offset >= logStart) {
      long end = requireNonNull(consumer.endOffsets(asked, timeout).get(lane.partition));
      stopAtCut(lane, Math.min(offset, end));
      return;
    }
    if (lane.fetchedUpTo < Math.min(logStart, lane.progress.end)) {
      lane.gap = Gap.removed(options.address(), lane, logStart);
    } else {
      // Retention took the marked record, but nothing that is still to be read.
      lane.fetchedMark = LogMark.NONE;
    }
    seek(lane);
  }

  private void stopAtCut(Lane lane, long offset) {
    if (!identity.isProvenById()) {
      throw identity.changed(lane);
    }
    lane.gap = Gap.cutBack(options.address(), lane, lane.fetchedUpTo, offset, offset);
    seek(lane);
  }

  @Override
  public void close() {
    Consumers.close(consumer);
  }
}
