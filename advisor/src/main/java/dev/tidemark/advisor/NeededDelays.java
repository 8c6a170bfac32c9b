package dev.tidemark.advisor;

import dev.tidemark.core.internal.Saturating;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Counts, for each row, the least delay that would have kept it. */
final class NeededDelays {
  /** For a row that no delay keeps. */
  static final long HOPELESS = Long.MAX_VALUE;

  /** The most that is put in a histogram, which cannot take the whole {@code long} range. */
  static final long GREATEST = 1L << 61;

  /** The needs within one cell of {@link RoundDelays#endOfCell}. */
  private static final class Cell {
    long least = Long.MAX_VALUE;
    long most;
    long rows;

    void add(long from, long to, long count) {
      least = Math.min(least, from);
      most = Math.max(most, to);
      rows += count;
    }
  }

  /** To within 1%, for choosing a delay. */
  private final Histogram needs = new Histogram(2);

  /** For the exact loss at round delays. */
  private final Long2ObjectOpenHashMap<Cell> cells = new Long2ObjectOpenHashMap<>();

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
      cellOf(needMillis).add(needMillis, needMillis, 1);
    }
  }

  private Cell cellOf(long needMillis) {
    return cells.computeIfAbsent(RoundDelays.endOfCell(needMillis), (long end) -> new Cell());
  }

  NeededDelays copy() {
    NeededDelays copy = new NeededDelays();
    copy.needs.add(needs);
    cells.values().forEach(cell -> copy.cellOf(cell.most).add(cell.least, cell.most, cell.rows));
    copy.hopeless = hopeless;
    return copy;
  }

  /** To within 1%, the least delay that loses at most that many, or else as few as any. */
  long leastDelay(long allowed) {
    long toKeep = needs.getTotalCount() - Math.max(0, allowed - hopeless);
    for (HistogramIterationValue bucket : needs.recordedValues()) {
      if (toKeep > 0 && bucket.getTotalCountToThisValue() >= toKeep) {
        return bucket.getValueIteratedTo();
      }
    }
    return 0;
  }

  /** The curve, with a round delay that is at most 5% above the least. */
  DelayChoice choose(long allowed) {
    return new DelayChoice(RoundDelays.slightlyAbove(leastDelay(allowed)), curve());
  }

  LossCurve curve() {
    List<LossCurve.Point> points = new ArrayList<>();
    long delay = 0;
    long lost = needs.getTotalCount() + hopeless;
    for (Cell cell :
        cells.values().stream().sorted(Comparator.comparingLong(each -> each.most)).toList()) {
      points.add(new LossCurve.Point(delay, lost, cell.least - 1));
      delay = cell.most;
      lost -= cell.rows;
    }
    points.add(new LossCurve.Point(delay, lost, Long.MAX_VALUE));
    return new LossCurve(points);
  }
}
