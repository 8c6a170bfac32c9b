package dev.tidemark.core.strategy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Something whose state a generator's snapshot holds. The defaults are for having none. */
public interface Stateful {
  /** Writes everything that later answers depend on. */
  default void save(DataOutput out) throws IOException {}

  /** Reads exactly what {@link #save} wrote, into a newly created object. */
  default void restore(DataInput in) throws IOException {}
}
