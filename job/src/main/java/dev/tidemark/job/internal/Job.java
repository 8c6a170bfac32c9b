package dev.tidemark.job.internal;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.List;

/**
 * Everything that decides a run's results, apart from its input.
 *
 * @param strict whether a malformed row ends the run instead of being set aside
 */
public record Job(
    WatermarkSettings watermarks,
    TimeBase timeBase,
    Windows windows,
    Duration allowedLateness,
    List<AggregateSpec> aggregates,
    boolean strict) {

  public Job {
    Durations.nonNegativeMillis(allowedLateness, "the allowed lateness");
    aggregates = List.copyOf(aggregates);
  }

  public long latenessMillis() {
    return Durations.nonNegativeMillis(allowedLateness, "the allowed lateness");
  }

  /** The columns that the aggregates read, each once, in the order of a batch's value columns. */
  public List<String> valueColumns() {
    return AggregateSpec.columnsOf(aggregates);
  }
}
