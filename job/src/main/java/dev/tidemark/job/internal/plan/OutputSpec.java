package dev.tidemark.job.internal.plan;

import java.io.Serializable;
import java.util.List;

/**
 * A stream that is written out.
 *
 * @param columns what to write of each row; empty for a window stage, whose results are written
 *     whole
 */
public record OutputSpec(String stream, List<String> columns) implements Serializable {
  public OutputSpec {
    columns = List.copyOf(columns);
  }
}
