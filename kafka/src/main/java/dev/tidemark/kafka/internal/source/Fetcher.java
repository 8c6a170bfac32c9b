package dev.tidemark.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.kafka.internal.cluster.Consumers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Keeps the lanes supplied from one consumer, and pauses each lane that has enough waiting. */
final class Fetcher implements AutoCloseable {
  /** Few enough for waiting records to stay in the cache, and to die young. */
  private static final int RECORDS_IN_ALL = 4096;

  private static final int LEAST_RECORDS_IN_EACH = 256;

  private final TopicOptions options;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<Lane> lanes;
  private final int enough;

  Fetcher(TopicOptions options, int partitions, List<Lane> lanes) {
    this.options = options;
    this.lanes = lanes;
    enough = Math.max(LEAST_RECORDS_IN_EACH, RECORDS_IN_ALL / partitions);
    consumer =
        Consumers.of(
            options.address(),
            options.settings(),
            options.readsCommitted(),
            Map.of("max.poll.records", enough));
  }

  KafkaConsumer<byte[], byte[]> consumer() {
    return consumer;
  }

  /** Takes up lanes that have been added, from the given one on. */
  void assign(int firstNew) {
    consumer.assign(lanes.stream().map(lane -> lane.partition).toList());
    for (Lane lane : lanes.subList(firstNew, lanes.size())) {
      consumer.seek(lane.partition, lane.progress.next);
    }
  }

  /** Returns whether any lane moved on. */
  boolean fetch(Duration wait) {
    for (Lane lane : lanes) {
      boolean pause = lane.fetched.size() >= enough || lane.fetchedUpTo >= lane.progress.end;
      if (pause != lane.isFetchPaused) {
        lane.isFetchPaused = pause;
        if (pause) {
          consumer.pause(List.of(lane.partition));
        } else {
          consumer.resume(List.of(lane.partition));
        }
      }
    }
    ConsumerRecords<byte[], byte[]> records = poll(wait);
    for (TopicPartition partition : records.partitions()) {
      Lane lane = lanes.get(partition.partition());
      for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
        if (record.offset() < lane.progress.end) {
          lane.fetched.add(record);
        }
      }
    }
    boolean moved = false;
    for (Lane lane : lanes) {
      long before = lane.fetchedUpTo;
      try {
        lane.fetchedUpTo = consumer.position(lane.partition, Duration.ZERO);
      } catch (org.apache.kafka.common.errors.TimeoutException beingValidated) {
        // It has not moved.
      }
      moved |= lane.fetchedUpTo != before;
    }
    return moved;
  }

  private ConsumerRecords<byte[], byte[]> poll(Duration wait) {
    try {
      return consumer.poll(wait);
    } catch (OffsetOutOfRangeException gone) {
      Map.Entry<TopicPartition, Long> first =
          gone.offsetOutOfRangePartitions().entrySet().iterator().next();
      throw lost(first.getKey(), first.getValue(), gone);
    }
  }

  private TidemarkException lost(TopicPartition partition, long offset, Throwable cause) {
    String place =
        "offset " + offset + " of partition " + partition.partition() + " of " + options.address();
    long logStart =
        requireNonNull(
            consumer
                .beginningOffsets(List.of(partition), options.settings().callTimeout())
                .get(partition));
    return new TidemarkException(
        (offset < logStart
                ? "retention has removed "
                    + place
                    + ", which now starts at "
                    + logStart
                    + ", so "
                    + Texts.count(logStart - offset, "offset")
                    + " will never be read; keep records longer (retention.ms), and"
                : place
                    + " is past the end of its log, which may have been cut back by an unclean election; check --start, or")
            + " start again from what is left, with a new checkpoint folder if there is one",
        cause);
  }

  @Override
  public void close() {
    Consumers.close(consumer);
  }
}
