package dev.tidemark.core.internal.learning;

/** What a budget learns from one event. The object is reused. */
public final class BudgetEvent {
  /** For an arrival time or a sender that is not known. */
  static final long UNKNOWN = Long.MIN_VALUE;

  long time;
  long deadline;
  long arrival;
  long sender;
  boolean isLost;

  /**
   * Takes the next event. An arrival or a sender that is not known is {@link Long#MIN_VALUE}.
   *
   * @param deadline the watermark at which the event is lost
   */
  public void set(long time, long deadline, long arrival, long sender, boolean isLost) {
    this.time = time;
    this.deadline = deadline;
    this.arrival = arrival;
    this.sender = sender;
    this.isLost = isLost;
  }
}
