package dev.tidemark.job.internal;

/** Delivers a stream's rows in order. One thread at a time reads it. */
public interface Source extends AutoCloseable {
  /**
   * Adds the next rows to an empty batch. A live source returns soon even when it has none, and
   * then says in the batch how long it has been silent.
   *
   * @return false if the input has ended; the batch may still hold its last rows
   */
  boolean read(EventBatch batch);

  @Override
  void close();
}
