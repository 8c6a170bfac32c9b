package dev.tidemark.engine.internal;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Source;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Reads a source on a thread of its own, a few batches ahead of the engine. */
final class ReadAhead implements AutoCloseable {
  static final int BATCHES = 4;

  /** A batch, and what the source did after filling it. */
  static final class Parcel {
    final EventBatch batch;
    boolean isLast;
    @Nullable Throwable failure;

    private Parcel(int valueColumns) {
      batch = new EventBatch(valueColumns);
    }
  }

  private final BlockingQueue<Parcel> empty = new ArrayBlockingQueue<>(BATCHES);
  private final BlockingQueue<Parcel> filled = new ArrayBlockingQueue<>(BATCHES);
  private final Thread reader;

  ReadAhead(Source source, int valueColumns) {
    for (int i = 0; i < BATCHES; i++) {
      empty.add(new Parcel(valueColumns));
    }
    reader = new Thread(() -> readAll(source), "tidemark-reader");
    reader.setDaemon(true);
    reader.start();
  }

  private void readAll(Source source) {
    try {
      for (boolean more = true; more; ) {
        Parcel parcel = empty.take();
        more = fill(parcel, source);
        parcel.isLast = !more;
        filled.add(parcel);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean fill(Parcel parcel, Source source) {
    try {
      parcel.batch.clear();
      return source.read(parcel.batch);
    } catch (RuntimeException | Error e) {
      parcel.failure = e;
      return false;
    }
  }

  boolean isReady() {
    return !filled.isEmpty();
  }

  /** Waits for the next parcel, which the caller must {@link #giveBack}. */
  Parcel take() {
    try {
      return filled.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidemarkException("interrupted while waiting for input", e);
    }
  }

  /** Throws what the source threw after these rows, if it did. */
  void giveBack(Parcel parcel) {
    if (parcel.failure instanceof RuntimeException e) {
      throw e;
    }
    if (parcel.failure instanceof Error e) {
      throw e;
    }
    empty.add(parcel);
  }

  @Override
  public void close() {
    reader.interrupt();
  }
}
