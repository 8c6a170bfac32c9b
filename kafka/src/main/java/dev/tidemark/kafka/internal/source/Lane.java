package dev.tidemark.kafka.internal.source;

import dev.tidemark.kafka.internal.cluster.Standing;
import java.util.ArrayDeque;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a topic that is being read, with the records that are fetched and not yet rows.
 */
final class Lane {
  final TopicPartition partition;
  final String place;
  final int slot;
  final LaneProgress progress;
  final ArrayDeque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

  /** The consumer's position, which is past the fetched records and any markers after them. */
  long fetchedUpTo;

  boolean isFetchPaused;

  /** When the first fetched record arrived, if that has been asked. */
  long headArrival;

  boolean knowsHeadArrival;

  /** What the engine was last told on live input; null before the first time. */
  @Nullable Boolean toldBacklog;

  Standing standing = Standing.READING;

  /** How long it has been caught up since its last event, while the source was listening. */
  long silentMillis;

  Lane(TopicPartition partition, int slot, LaneProgress progress) {
    this.partition = partition;
    this.place = "partition " + partition.partition();
    this.slot = slot;
    this.progress = progress;
    this.fetchedUpTo = progress.next;
  }

  /** The first offset that has not been made into a row or passed over. */
  long position() {
    return fetched.isEmpty() ? fetchedUpTo : fetched.getFirst().offset();
  }

  /** Whether a bounded read has taken all of its records. */
  boolean isUsedUp() {
    return fetched.isEmpty() && fetchedUpTo >= progress.end;
  }
}
