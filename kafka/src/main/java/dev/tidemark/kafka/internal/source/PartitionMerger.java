package dev.tidemark.kafka.internal.source;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.data.EventBatch;
import java.util.List;

/** Makes one batch of rows from the buffers' fetched records, in their {@link MergeOrder}. */
final class PartitionMerger {
  private final TopicOptions options;
  private final List<PartitionBuffer> buffers;
  private final MergeOrder order;
  private final RecordDecoder decoder;
  private final EventBatch batch;
  private final TopicBookmark bookmark;
  private final long futureLimit;
  private long bytes;

  PartitionMerger(
      TopicOptions options,
      String topicId,
      List<PartitionBuffer> buffers,
      MergeOrder order,
      RecordDecoder decoder,
      EventBatch batch) {
    this.options = options;
    this.buffers = buffers;
    this.order = order;
    this.decoder = decoder;
    this.batch = batch;
    futureLimit =
        options.maxFuture() == null || options.untilEnd()
            ? Long.MAX_VALUE
            : Saturating.add(MonotonicClock.INSTANCE.millis(), options.maxFuture().toMillis());
    buffers.forEach(PartitionBuffer::passNonRows);
    bookmark = new TopicBookmark(topicId, decoder.state(), buffers);
    batch.setBookmark(bookmark);
  }

  /** Call it after the batch's last row. */
  void noteDecoderState() {
    bookmark.setDecoderState(decoder.state());
  }

  void tellBacklog(PartitionBuffer buffer, boolean hasBacklog) {
    buffer.toldBacklog = hasBacklog;
    batch.addNotice(hasBacklog ? EventBatch.Kind.BACKLOG : EventBatch.Kind.CAUGHT_UP, buffer.slot);
    bookmark.addNotice(buffer, false);
  }

  /** The batch counts only its text, but its bookmark and users' own events hold whole records. */
  boolean isFull() {
    return batch.isFull() || bytes >= EventBatch.TARGET_BYTES;
  }

  /**
   * Makes rows until the batch is full or more records are needed. Returns whether any buffer moved
   * on.
   */
  boolean merge() {
    order.refresh();
    boolean moved = false;
    for (PartitionBuffer buffer; !isFull() && (buffer = order.next()) != null; moved = true) {
      if (buffer.fetched.isEmpty()) {
        finish(buffer);
      } else {
        take(buffer);
      }
      order.onAdvanced(buffer);
    }
    return moved;
  }

  private void take(PartitionBuffer buffer) {
    FetchedRecord record = buffer.removeFirst();
    bytes += record.size();
    int row = batch.startRow();
    batch.setPartition(row, buffer.slot);
    batch.records().setInputName(row, buffer.place);
    if (decoder.decode(record, buffer.progress.clock, batch, row)) {
      // As in the engine, a row that is set aside neither moves its partition nor ends its silence.
      boolean counts = batch.isEvent(row) && batch.time(row) <= futureLimit;
      buffer.silentMillis = counts ? 0 : buffer.silentMillis;
      bookmark.addRecord(buffer, record, counts ? batch.time(row) : TopicBookmark.NO_TIME);
    }
  }

  /**
   * A partition that has ended falls silent, as it would in a file of the same rows, and so gives
   * the same results. It lets go of the watermark only if it had no rows, or if state is to be
   * bounded.
   */
  private void finish(PartitionBuffer buffer) {
    bookmark.addNotice(buffer, true);
    boolean letsGo =
        (options.maxDrift() != null || buffer.progress.holdsAt() == Long.MIN_VALUE)
            && buffers.stream().anyMatch(other -> !other.progress.isFinished);
    batch.addNotice(
        letsGo ? EventBatch.Kind.PARTITION_END : EventBatch.Kind.CAUGHT_UP, buffer.slot);
  }
}
