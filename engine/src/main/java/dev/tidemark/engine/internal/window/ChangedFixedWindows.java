package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.job.internal.rules.WindowGrid;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;

/** Puts a key's changed windows together from its slices, with a few merges for each window. */
record ChangedFixedWindows(WindowGrid grid, Aggregates aggregates) implements ChangedWindows {
  private record Part(long start, Cells cells, int cell) {}

  @Override
  public long sliceOf(long time) {
    return grid.sliceStart(grid.clamp(time));
  }

  @Override
  public void forEach(
      NavigableSet<Long> slices, long watermark, EarlyRule.Parts parts, PartVisitor visitor) {
    LongList ends = unfiredEnds(slices, watermark);
    for (int from = 0, to = 0; from < ends.size(); from = to) {
      while (to < ends.size() && grid.startOf(ends.getLong(to)) < ends.getLong(from)) {
        to++;
      }
      assemble(ends.subList(from, to), parts, visitor);
    }
  }

  /** In order, and each once. */
  private LongList unfiredEnds(NavigableSet<Long> slices, long watermark) {
    LongList ends = new LongArrayList();
    long passed = watermark;
    for (long slice : slices) {
      passed = Math.max(passed, slice);
      for (long lastEnd = grid.lastEndFor(slice); passed < lastEnd; ) {
        passed = grid.firstEndAfter(passed);
        ends.add(passed);
      }
    }
    return ends;
  }

  /**
   * For windows that all overlap the first. Each is a suffix of the slices before the first's end
   * and a prefix of those after it, so one pass in each direction serves them all.
   */
  private void assemble(LongList ends, EarlyRule.Parts source, PartVisitor visitor) {
    long firstEnd = ends.getLong(0);
    List<Part> parts = new ArrayList<>();
    source.forEach(
        grid.startOf(firstEnd),
        ends.getLong(ends.size() - 1),
        (start, end, cells, cell) -> parts.add(new Part(start, cells, cell)));
    if (parts.size() == 1 && ends.size() == 1) {
      visitor.visit(grid.startOf(firstEnd), firstEnd, parts.get(0).cells(), parts.get(0).cell());
      return;
    }
    int before = (int) parts.stream().filter(part -> part.start() < firstEnd).count();
    Cells windows = aggregates.newCells(ends.size());
    mergeSuffixes(parts.subList(0, before), ends, windows);
    mergePrefixes(parts.subList(before, parts.size()), ends, windows);
    for (int i = 0; i < ends.size(); i++) {
      visitor.visit(grid.startOf(ends.getLong(i)), ends.getLong(i), windows, i);
    }
  }

  private void mergeSuffixes(List<Part> parts, LongList ends, Cells windows) {
    Cells suffix = aggregates.newCells(1);
    for (int window = ends.size() - 1, next = parts.size() - 1; window >= 0; window--) {
      long start = grid.startOf(ends.getLong(window));
      for (; next >= 0 && parts.get(next).start() >= start; next--) {
        aggregates.merge(suffix, 0, parts.get(next).cells(), parts.get(next).cell());
      }
      mergeUnlessEmpty(windows, window, suffix);
    }
  }

  private void mergePrefixes(List<Part> parts, LongList ends, Cells windows) {
    Cells prefix = aggregates.newCells(1);
    for (int window = 0, next = 0; window < ends.size(); window++) {
      for (; next < parts.size() && parts.get(next).start() < ends.getLong(window); next++) {
        aggregates.merge(prefix, 0, parts.get(next).cells(), parts.get(next).cell());
      }
      mergeUnlessEmpty(windows, window, prefix);
    }
  }

  private void mergeUnlessEmpty(Cells windows, int window, Cells merged) {
    if (merged.count(0) > 0) {
      aggregates.merge(windows, window, merged, 0);
    }
  }

  @Override
  public void removeFired(NavigableSet<Long> slices, long start, long end) {
    while (!slices.isEmpty() && grid.lastEndFor(slices.first()) <= end) {
      slices.pollFirst();
    }
  }

  @Override
  public long firstEndReplacedBy(long start, long end) {
    return end;
  }
}
