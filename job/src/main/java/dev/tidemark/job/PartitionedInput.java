package dev.tidemark.job;

/**
 * An input as a reader of a partitioned log sees it: one that knows which partitions there are, and
 * which of them have unread records. The first mention of a partition makes it hold the watermark.
 *
 * @param <E> the event's type
 */
public interface PartitionedInput<E> {
  /** Takes the next event of that partition. */
  void accept(E event, String partition);

  /** Books a record that could not be made into an event as malformed. */
  void countMalformed();

  /**
   * Says whether the partition has records that have not been delivered, for whatever reason. While
   * it has, it cannot go idle, and the input is not quiet.
   */
  void setBacklog(String partition, boolean hasBacklog);

  /** Says that the partition has no more events, so that it no longer holds the watermark. */
  void finishPartition(String partition);

  /**
   * Makes the partition hold the watermark from now on, also if it was finished or removed. It
   * cannot lower the watermark.
   */
  default void addPartition(String partition) {
    setBacklog(partition, false);
  }

  /**
   * Says that the partition is now read elsewhere, so that it no longer holds the watermark. Unlike
   * finishing, this never ends the stream, and the partition's next mention brings it back.
   */
  default void removePartition(String partition) {
    throw new UnsupportedOperationException("this input cannot give up a partition");
  }
}
