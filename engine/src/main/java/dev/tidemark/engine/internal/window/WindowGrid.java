package dev.tidemark.engine.internal.window;

import dev.tidemark.job.Windows;

/**
 * The arithmetic of fixed windows. Every window's start and end cuts time into slices, so all
 * events of a slice are in the same windows. When the slide does not divide the size, each period
 * of one slide holds two slices.
 */
public final class WindowGrid {
  private final long size;
  private final long slide;

  /** How far into each period the window ends fall; a whole slide if they fall on its edge. */
  private final long cut;

  public WindowGrid(Windows.Fixed windows) {
    size = windows.size().toMillis();
    slide = windows.slide().toMillis();
    cut = size % slide == 0 ? slide : size % slide;
  }

  /**
   * Keeps a time far enough from the ends of the {@code long} range that nothing here overflows.
   */
  public long clamp(long time) {
    return Math.max(Long.MIN_VALUE + 3 * size, Math.min(time, Long.MAX_VALUE - 3 * size));
  }

  /** A number that differs between nearby slices, for a cache to pick its slot by. */
  int sliceNumber(long time) {
    long period = Math.floorDiv(time, slide);
    return (int) (2 * period) + (time - period * slide >= cut ? 1 : 0);
  }

  long sliceStart(long time) {
    long intoPeriod = Math.floorMod(time, slide);
    return time - (intoPeriod >= cut ? intoPeriod - cut : intoPeriod);
  }

  long sliceEnd(long time) {
    long intoPeriod = Math.floorMod(time, slide);
    return time - intoPeriod + (intoPeriod >= cut ? slide : cut);
  }

  /** The lowest window end above that time: the end of the first window that holds it. */
  public long firstEndAfter(long time) {
    return time - Math.floorMod(time - cut, slide) + slide;
  }

  /** The end of the last window that holds that time. */
  public long lastEndFor(long time) {
    return time - Math.floorMod(time, slide) + size;
  }

  long startOf(long windowEnd) {
    return windowEnd - size;
  }
}
