package dev.tidemark.kafka.internal.source;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.EventBatch;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes one batch of rows from the lanes' fetched records. The next row is the one that arrived
 * first among the partitions' next records. A bounded read waits until every partition has shown
 * its next record, so its order, and thus its results, never depend on how the fetches fall.
 */
final class LaneMerger {
  private final TopicOptions options;
  private final List<Lane> lanes;
  private final Alignment alignment;
  private final RecordDecoder decoder;
  private final EventBatch batch;
  private final TopicBookmark bookmark;
  private final long futureLimit;
  private long bytes;

  LaneMerger(
      TopicOptions options,
      String topicId,
      List<Lane> lanes,
      Alignment alignment,
      RecordDecoder decoder,
      EventBatch batch) {
    this.options = options;
    this.lanes = lanes;
    this.alignment = alignment;
    this.decoder = decoder;
    this.batch = batch;
    futureLimit =
        options.maxFuture() == null || options.untilEnd()
            ? Long.MAX_VALUE
            : Saturating.add(MonotonicClock.INSTANCE.millis(), options.maxFuture().toMillis());
    for (Lane lane : lanes) {
      // Markers need not be read again, and retention may remove them.
      lane.progress.next =
          Math.max(lane.progress.next, Math.min(lane.position(), lane.progress.end));
    }
    bookmark = new TopicBookmark(topicId, decoder.state(), lanes);
    batch.setBookmark(bookmark);
  }

  void tellBacklog(Lane lane, boolean hasBacklog) {
    lane.toldBacklog = hasBacklog;
    batch.addNotice(hasBacklog ? EventBatch.Kind.BACKLOG : EventBatch.Kind.CAUGHT_UP, lane.slot);
    note(lane, TopicBookmark.ANNOUNCED, TopicBookmark.NO_TIME, lane.progress.mark);
  }

  private void note(Lane lane, long offset, long time, LogMark mark) {
    bookmark.add(lane.partition.partition(), offset, time, mark);
    TopicBookmark.apply(lane.progress, offset, time, mark);
  }

  /** The batch counts only the bytes that it holds as text, and not users' own events. */
  boolean isFull() {
    return batch.isFull() || bytes >= EventBatch.TARGET_BYTES;
  }

  /**
   * Makes rows until the batch is full or more records are needed. Returns whether any lane moved
   * on.
   */
  boolean merge() {
    boolean moved = false;
    for (Lane lane; !isFull() && (lane = next()) != null; moved = true) {
      if (lane.fetched.isEmpty()) {
        finish(lane);
      } else {
        take(lane);
      }
    }
    return moved;
  }

  /** The lane whose turn it is, or null if that cannot be said without more records. */
  private @Nullable Lane next() {
    long limit = alignment.limit(lanes);
    Lane first = null;
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.progress.isFinished || lane.progress.reached > limit) {
        continue;
      }
      if (!lane.knowsHeadArrival) {
        if (lane.fetched.isEmpty()) {
          if (options.untilEnd()) {
            return lane.isUsedUp() ? lane : null;
          }
          continue;
        }
        if (!decoder.canDecode(lane.fetched.getFirst())) {
          return null;
        }
        lane.headArrival = decoder.arrivalOf(lane.fetched.getFirst());
        lane.knowsHeadArrival = true;
      }
      first = first == null || comesBefore(lane, first) ? lane : first;
    }
    return first;
  }

  /** Of two that arrived at once, the partition that is further behind goes first. */
  private static boolean comesBefore(Lane lane, Lane other) {
    return lane.headArrival != other.headArrival
        ? lane.headArrival < other.headArrival
        : lane.progress.holdsAt() < other.progress.holdsAt();
  }

  private void take(Lane lane) {
    ConsumerRecord<byte[], byte[]> record = lane.removeFirst();
    LogMark mark = LogMark.of(record);
    bytes += Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    int row = batch.startRow();
    batch.setPartition(row, lane.slot);
    batch.records().setInputName(row, lane.place);
    if (decoder.decode(record, batch, row)) {
      // As in the engine, a row that is set aside neither moves its partition nor ends its silence.
      boolean counts = batch.isEvent(row) && batch.time(row) <= futureLimit;
      lane.silentMillis = counts ? 0 : lane.silentMillis;
      note(lane, record.offset(), counts ? batch.time(row) : TopicBookmark.NO_TIME, mark);
    }
  }

  /**
   * A partition that has ended falls silent, as it would in a file of the same rows, and so gives
   * the same results. It lets go of the watermark only if it had no rows, or if state is to be
   * bounded.
   */
  private void finish(Lane lane) {
    note(lane, TopicBookmark.FINISHED, TopicBookmark.NO_TIME, lane.progress.mark);
    boolean letsGo =
        (options.maxDrift() != null || lane.progress.holdsAt() == Long.MIN_VALUE)
            && lanes.stream().anyMatch(other -> !other.progress.isFinished);
    batch.addNotice(letsGo ? EventBatch.Kind.PARTITION_END : EventBatch.Kind.CAUGHT_UP, lane.slot);
  }
}
