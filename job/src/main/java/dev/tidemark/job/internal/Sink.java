package dev.tidemark.job.internal;

import dev.tidemark.job.TransactionalSink;
import org.jspecify.annotations.Nullable;

/** Takes all that a run produces, in order, on the engine's thread. */
public interface Sink {
  /** A result of a window stage. */
  void result(ResultRow row);

  /** A row of any other stream that is written out, with the shape that the plan gives it. */
  default void row(int output, EventBatch batch, int row) {}

  default void setAside(SetAsideRow row) {}

  /**
   * The lowest watermark of the inputs rose after that many rows, and the results that this fired
   * have been delivered. The end of the input is not reported.
   */
  default void watermark(long rows, long watermark) {}

  /** Something that the user should know now. */
  default void warning(String message) {}

  /** A batch is done: what has been written so far should reach its reader. */
  default void flush() {}

  /**
   * Called once, when all else has been checked and before anything is written.
   *
   * @param position what {@link #position} gave for the checkpoint that the run resumes from, or
   *     null. Whatever was written after it will be written again.
   */
  default void start(byte @Nullable [] position) {}

  /** How far the outputs have got, for a checkpoint. Called after {@link #flush}. */
  default byte[] position() {
    return new byte[0];
  }

  /** Makes all up to the last {@link #position} survive a power cut. Called on another thread. */
  default void sync() {}

  /** The outputs that a checkpoint must commit, if there are any. */
  default @Nullable TransactionalSink transactions() {
    return null;
  }
}
