package dev.tidemark.job.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.SetAsideReason;

/**
 * A row for the side output. It refers to its batch, so it is valid only during the call that
 * passes it, and costs little unless someone asks for its text.
 *
 * @param number the row's place among the data rows, from 1
 * @param watermark the one it was judged against; {@code Long.MIN_VALUE} if there was none yet
 * @param bound what it ran into: the time at which its window closed, or for a future row the clock
 */
public record SetAsideRow(
    long number,
    SetAsideReason reason,
    long watermark,
    long bound,
    PartitionTable partitions,
    EventBatch batch,
    int index) {

  public boolean isReadable() {
    return reason != SetAsideReason.MALFORMED;
  }

  public long time() {
    return batch.time(index);
  }

  public String partition() {
    return isReadable() ? partitions.name(batch.partition(index)) : "";
  }

  public String record() {
    return batch.records().record(index);
  }

  /** The place and the cause in plain words. */
  public String detail() {
    String place = batch.records().place(index);
    return place.isEmpty() ? cause() : place + ": " + cause();
  }

  private String cause() {
    return switch (reason) {
      case LATE -> "its window closed when the watermark reached " + Texts.time(bound);
      case PARTIAL -> "some of its windows had closed; it is counted in the others";
      case FUTURE ->
          bound == Long.MIN_VALUE
              ? "far ahead of the rows that follow it"
              : Durations.formatRoughly(Saturating.subtract(time(), bound)) + " ahead of the clock";
      case MALFORMED -> String.valueOf(batch.attachment(index));
    };
  }
}
