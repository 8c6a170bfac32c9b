package dev.tidemark.engine.internal.state;

/** A summary of many values that a cell refers to, and that the limit on state counts. */
interface Sketch {
  long estimatedBytes();
}
