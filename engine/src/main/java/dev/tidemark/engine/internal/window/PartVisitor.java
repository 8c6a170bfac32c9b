package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Cells;

/** Is shown the parts in which a key's rows are aggregated: slices of time, or sessions. */
@FunctionalInterface
public interface PartVisitor {
  /** The part is {@code [start, end)}. Its cell must not be changed. */
  void visit(long start, long end, Cells cells, int cell);
}
