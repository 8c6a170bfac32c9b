package dev.tidemark.advisor;

import dev.tidemark.core.internal.Saturating;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Counts, for each row, the least delay that would have kept it. */
final class NeededDelays {
  /** For a row that no delay keeps. */
  static final long HOPELESS = Long.MAX_VALUE;

  /** The most that is put in a histogram, which cannot take the whole {@code long} range. */
  static final long GREATEST = 1L << 61;

  private final Histogram needs = new Histogram(2);
  private long hopeless;

  /** A row is kept while the frontier minus the delay is below its deadline. */
  static long of(long frontier, long deadline) {
    return frontier < deadline
        ? 0
        : Math.min(GREATEST, Saturating.subtract(frontier, deadline - 1));
  }

  void add(long needMillis) {
    if (needMillis == HOPELESS) {
      hopeless++;
    } else if (needMillis > 0) {
      needs.recordValue(needMillis);
    }
  }

  NeededDelays copy() {
    NeededDelays copy = new NeededDelays();
    copy.needs.add(needs);
    copy.hopeless = hopeless;
    return copy;
  }

  LossCurve curve() {
    long lost = needs.getTotalCount() + hopeless;
    List<LossCurve.Point> points = new ArrayList<>(List.of(new LossCurve.Point(0, lost)));
    for (HistogramIterationValue bucket : needs.recordedValues()) {
      lost -= bucket.getCountAtValueIteratedTo();
      points.add(new LossCurve.Point(bucket.getValueIteratedTo(), lost));
    }
    return new LossCurve(points);
  }
}
