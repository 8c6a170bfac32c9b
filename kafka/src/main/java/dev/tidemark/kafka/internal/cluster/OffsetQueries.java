package dev.tidemark.kafka.internal.cluster;

import java.time.Duration;

/** One way of asking the brokers for a topic's offsets, for {@link OffsetsReader}. */
interface OffsetQueries extends AutoCloseable {
  /** A broker that is slower than this is shown as unknown, rather than holding up the rest. */
  Duration LONGEST_WAIT_FOR_OFFSETS = Duration.ofSeconds(3);

  /** All that a broker gets which left the last round unanswered, or every reading would be old. */
  long SHORT_WAIT_MILLIS = 200;

  /** A broker may not yet have heard of a topic that is just made, so it is asked again. */
  int ATTEMPTS = 6;

  long RETRY_MILLIS = 200;

  /**
   * Asks for the highest kind of offset first. All of them only rise, so a gap between two is a
   * real one, and never just records that came in between.
   */
  TopicOffsets read(boolean withFollowers);

  @Override
  void close();
}
