package dev.tidemark.engine.internal.state;

import dev.tidemark.job.UsageException;
import org.apache.datasketches.hll.HllSketch;

/** What the sketch library can do on the Java that is running. */
public final class Sketches {
  private Sketches() {}

  /**
   * No release of DataSketches can write a sketch on every Java from 17 on. The one in use counts
   * on all of them, but writes only on 17 and 21, and that must not come to light in mid-run.
   */
  public static void checkStorable() {
    try {
      HllSketch.heapify(new HllSketch().toCompactByteArray());
    } catch (LinkageError unsupported) {
      throw new UsageException(
          "distinct counts and percentiles cannot go into a checkpoint on Java "
              + Runtime.version().feature()
              + ", where DataSketches cannot write them; run this job on Java 17 or 21, or without checkpoints",
          unsupported);
    }
  }
}
