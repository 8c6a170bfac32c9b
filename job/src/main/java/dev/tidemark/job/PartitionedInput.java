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
}
