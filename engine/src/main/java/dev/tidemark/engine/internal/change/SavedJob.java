package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;

/** What is known of the job that took a checkpoint, without reading its state. */
public interface SavedJob {
  JobDescription description();

  JobHistory history();

  /** The highest event time that the input has passed on. */
  long highestTime(String input);

  Figures figuresOf(String stage);

  /**
   * How a stage stood.
   *
   * @param entries the rows that it held, or the cells of its open windows
   * @param filteredLater rows that it held and a filter then removed, which only it has booked
   * @param duplicatesLater the same for duplicates
   */
  record Figures(long watermark, long entries, long filteredLater, long duplicatesLater) {}
}
