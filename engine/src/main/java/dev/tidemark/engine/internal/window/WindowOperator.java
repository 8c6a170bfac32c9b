package dev.tidemark.engine.internal.window;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Job;

/**
 * Keeps the open windows of all keys. A window fires when the watermark reaches its end, and closes
 * when the watermark reaches its end plus the allowed lateness.
 */
public sealed interface WindowOperator permits FixedWindowOperator, SessionWindowOperator {
  /** What {@link #nextWindowEnd} returns when no window is waiting to fire. */
  long NO_WINDOW = Long.MAX_VALUE;

  /** Which of its windows an event joined. */
  enum Joined {
    ALL,
    SOME,
    NONE
  }

  static WindowOperator of(Job job, ResultEmitter results) {
    WindowGrid grid = WindowGrid.of(job.windows()).orElse(null);
    return grid != null
        ? new FixedWindowOperator(grid, job.latenessMillis(), results)
        : new SessionWindowOperator(job.windows().span().toMillis(), job.latenessMillis(), results);
  }

  /** Adds the row to each of its windows that is open, and emits any update that this causes. */
  Joined add(EventBatch batch, int row);

  /** The watermark at which the row last given to {@link #add} would be, or was, lost. */
  long lastDeadline();

  /** Fires and closes windows. Results leave in order of end, then start, then key. */
  void advance(long watermark);

  /** The end of the next window to fire. It may cost a scan, so it is for messages only. */
  long nextWindowEnd();

  /** The memory that open windows take, without their keys. */
  long estimatedBytes();
}
