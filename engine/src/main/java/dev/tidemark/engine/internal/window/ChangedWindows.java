package dev.tidemark.engine.internal.window;

import java.util.NavigableSet;

/**
 * Leads from the slices of time in which a key has had rows to the windows that those have changed.
 * All rows of one slice and key are in the same windows.
 */
sealed interface ChangedWindows permits ChangedFixedWindows, ChangedSessions {
  /** The start of the slice that holds that time. */
  long sliceOf(long time);

  /** Shows each window that holds one of the slices and has not fired. It may show others too. */
  void forEach(
      NavigableSet<Long> slices, long watermark, EarlyRule.Parts parts, PartVisitor visitor);

  /** Removes the slices that have no window left to fire, now that this one has. */
  void removeFired(NavigableSet<Long> slices, long start, long end);

  /** The lowest end among the windows that this one can have grown from, itself included. */
  long firstEndReplacedBy(long start, long end);
}
