package dev.tidemark.core.internal.learning;

/**
 * A measure of how far a stream has got in event time. A budget's watermark is one of these minus a
 * delay. None ever falls, so an event is behind the watermark exactly if it is further behind the
 * reference than the delay.
 */
enum Reference {
  /** The highest event time, as for a fixed delay. */
  HIGHEST_TIME,

  /** The arrival time, less the shortest transit. It is steadier where events are sparse. */
  ARRIVAL_TIME,

  /** The earlier of the last two events' times, which a lone early event does not move. */
  LAST_TWO_EVENTS,

  /** The earliest time among the last ten or so events, which stays with a backlog as it drains. */
  LAST_TEN_EVENTS,

  /** The earliest time that a sender may still owe. */
  SENDERS;

  static final int COUNT = values().length;

  /** From 0 to below {@link #COUNT}. Snapshots list the references in this order. */
  @SuppressWarnings("EnumOrdinal")
  int index() {
    return ordinal();
  }
}
