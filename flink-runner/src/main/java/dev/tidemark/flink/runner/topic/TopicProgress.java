package dev.tidemark.flink.runner.topic;

/**
 * How far some of a topic's partitions are in event time.
 *
 * @param lowest the lowest watermark of those that hold it, or {@code Long.MAX_VALUE} if none does
 * @param highest the highest watermark of any
 * @param hasEvents whether any has had an event
 * @param hasEnded whether a bounded read has taken all their records
 */
record TopicProgress(long lowest, long highest, boolean hasEvents, boolean hasEnded) {
  static final TopicProgress OF_NO_PARTITION =
      new TopicProgress(Long.MAX_VALUE, Long.MIN_VALUE, false, true);
  static final TopicProgress UNKNOWN =
      new TopicProgress(Long.MIN_VALUE, Long.MIN_VALUE, false, false);

  TopicProgress and(TopicProgress other) {
    return new TopicProgress(
        Math.min(lowest, other.lowest),
        Math.max(highest, other.highest),
        hasEvents || other.hasEvents,
        hasEnded && other.hasEnded);
  }

  boolean isHeld() {
    return lowest != Long.MAX_VALUE;
  }

  long watermark() {
    return isHeld() ? lowest : highest;
  }
}
