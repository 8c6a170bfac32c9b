package dev.tidemark.flink.internal;

import org.apache.flink.api.connector.source.SourceOutput;

/**
 * The output that a reader gets for a split when its source is wrapped by {@code keptIn}.
 *
 * @param <T> the type of the events
 */
public interface KeptOutput<T> extends SourceOutput<T> {
  /** The split's watermark in Tidemark's terms, or {@code Long.MIN_VALUE}. */
  long currentWatermark();
}
