package dev.tidemark.job.internal;

/**
 * Where in its source each row of one batch was. A source reads ahead of the engine, so its
 * position travels with the rows. Immutable, and valid after the batch has been reused.
 */
public interface Bookmark {
  /** The position for {@link Source#resume} that follows the batch's first {@code rows} rows. */
  byte[] after(int rows);
}
