package dev.tidemark.engine.internal.window;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.util.NavigableSet;

/** A slice is one gap long, since rows that are less than a gap apart are in the same session. */
record ChangedSessions(long gapMillis) implements ChangedWindows {
  @Override
  public long sliceOf(long time) {
    return Saturating.subtract(time, Math.floorMod(time, gapMillis));
  }

  @Override
  public void forEach(
      NavigableSet<Long> slices, long watermark, EarlyRule.Parts parts, PartVisitor visitor) {
    PartVisitor unlessFired =
        (start, end, cells, cell) -> {
          if (!WindowLateness.hasFired(end, watermark)) {
            visitor.visit(start, end, cells, cell);
          }
        };
    for (long slice : slices) {
      parts.forEach(slice, Saturating.add(slice, gapMillis), unlessFired);
    }
  }

  @Override
  public void removeFired(NavigableSet<Long> slices, long start, long end) {
    long lastRow = Math.max(start, Saturating.subtract(end, gapMillis));
    slices.subSet(sliceOf(start), true, sliceOf(lastRow), true).clear();
  }

  @Override
  public long firstEndReplacedBy(long start, long end) {
    return Saturating.add(start, gapMillis);
  }
}
