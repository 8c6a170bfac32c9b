package dev.tidemark.formats;

import dev.tidemark.job.internal.data.Bookmark;
import dev.tidemark.job.internal.data.EventBatch;

/** Takes a source's batches as an engine does: with checkpoints, and a way back to the last one. */
final class ReadProgress {
  /** The position in the last checkpoint. */
  byte[] saved;

  int rowsInBatch;
  private final Read read;
  private Bookmark bookmark;
  private int rowsAtCheckpoint;

  ReadProgress(Read read) {
    this.read = read;
  }

  /** Returns the batch's size. */
  int add(EventBatch batch) {
    read.add(batch);
    bookmark = batch.bookmark();
    rowsInBatch = batch.size();
    return rowsInBatch;
  }

  /** Takes a checkpoint before the last rows of the latest batch. */
  void checkpoint(int rowsLeftOut) {
    if (bookmark != null) {
      saved = bookmark.after(rowsInBatch - rowsLeftOut);
      rowsAtCheckpoint = read.rows.size() - rowsLeftOut;
    }
  }

  void forgetRowsSinceCheckpoint() {
    read.rows.subList(rowsAtCheckpoint, read.rows.size()).clear();
    bookmark = null;
    rowsInBatch = 0;
  }
}
