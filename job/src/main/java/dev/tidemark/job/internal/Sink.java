package dev.tidemark.job.internal;

/** Takes all that a run produces, in order, on the engine's thread. */
public interface Sink {
  void result(ResultRow row);

  default void setAside(SetAsideRow row) {}

  /**
   * The watermark rose after that many rows, and the results that this fired have been delivered.
   * The end of the input is not reported.
   */
  default void watermark(long rows, long watermark) {}

  /** Something that the user should know now. */
  default void warning(String message) {}

  /** A batch is done: what has been written so far should reach its reader. */
  default void flush() {}
}
