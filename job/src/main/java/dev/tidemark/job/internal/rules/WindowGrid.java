package dev.tidemark.job.internal.rules;

import dev.tidemark.job.Windows;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Where windows lie whose bounds do not depend on the events. Every window's start and end cuts
 * time into slices, so all events of a slice are in the same windows. One thread owns a grid.
 */
public sealed interface WindowGrid permits EvenGrid, CumulativeGrid, ZonedGrid, CalendarGrid {
  /** Empty for sessions. */
  static Optional<WindowGrid> of(Windows windows) {
    return of(windows, WindowAlignment.EPOCH);
  }

  static Optional<WindowGrid> of(Windows windows, WindowAlignment alignment) {
    if (windows instanceof Windows.Fixed fixed) {
      long offset = alignment.offsetMillis();
      return Optional.of(
          alignment.isCumulative()
              ? new CumulativeGrid(fixed, offset)
              : new EvenGrid(fixed, offset));
    }
    if (windows instanceof Windows.Aligned aligned) {
      long offset = aligned.offset().toMillis();
      return aligned.zone() instanceof ZoneOffset zone
          ? of(
              aligned.windows(),
              new WindowAlignment(offset - 1000L * zone.getTotalSeconds(), false))
          : Optional.of(new ZonedGrid(aligned));
    }
    return windows instanceof Windows.Calendar calendar
        ? Optional.of(new CalendarGrid(calendar))
        : Optional.empty();
  }

  /** Whether an event may be in several windows. */
  static boolean overlaps(Windows windows) {
    Windows plain = windows instanceof Windows.Aligned aligned ? aligned.windows() : windows;
    return plain instanceof Windows.Fixed fixed && !fixed.size().equals(fixed.slide());
  }

  /** The size and the slide, if they are the same for all windows, whatever the clocks do. */
  static Optional<Windows.Fixed> evenShapeOf(Windows windows) {
    if (windows instanceof Windows.Aligned aligned && aligned.zone() instanceof ZoneOffset) {
      return Optional.of(aligned.windows());
    }
    return windows instanceof Windows.Fixed fixed ? Optional.of(fixed) : Optional.empty();
  }

  /**
   * Keeps a time far enough from the ends of the {@code long} range that nothing here overflows.
   */
  long clamp(long time);

  /**
   * The same throughout a slice and different between nearby ones, for a cache to pick a slot by.
   */
  int sliceNumber(long time);

  long sliceStart(long time);

  long sliceEnd(long time);

  /** The lowest window end above that time: the end of the first window that holds it. */
  long firstEndAfter(long time);

  /** The end of the last window that holds that time. */
  long lastEndFor(long time);

  long startOf(long windowEnd);
}
