package dev.tidemark.job.internal.range;

import dev.tidemark.job.internal.rules.WindowGrid;
import java.util.Optional;

/** A scalar function that gives a bound of a row's window, such as its end. */
public interface WindowBoundFunction {
  /** The windows; empty for sessions, and if the bound is on another clock than they are. */
  Optional<WindowGrid> grid();
}
