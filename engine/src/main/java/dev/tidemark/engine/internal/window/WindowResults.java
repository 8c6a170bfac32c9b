package dev.tidemark.engine.internal.window;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowLateness;

/** Builds the rows of a {@link WindowNode}. One thread owns it. */
public final class WindowResults {
  private final Batch batch;
  private final KeyEncoder keyColumns;
  private final boolean hasTextBounds;

  /** The bounds whose text was made last. Most results share theirs with the one before. */
  private final long[] boundsInText = {Long.MIN_VALUE, Long.MIN_VALUE};

  private final String[] boundTexts = {"", ""};

  public WindowResults(WindowNode window) {
    batch = new Batch(window.schema());
    keyColumns = new KeyEncoder(batch.schema(), window.resultKeyColumns());
    hasTextBounds = window.boundsType() == Type.TEXT;
  }

  public Batch batch() {
    return batch;
  }

  /** Adds a row whose aggregates the caller sets, and returns its index. */
  public int add(long start, long end, byte[] key, int keyLength, Change change) {
    int row = add(start, end, change);
    keyColumns.decode(key, keyLength, batch, row);
    return row;
  }

  /** The same, where the caller sets the key's columns too. */
  public int add(long start, long end, Change change) {
    int row = batch.addRow(WindowLateness.resultTime(end));
    batch.setChange(row, change);
    setBound(WindowNode.START_COLUMN, row, start);
    setBound(WindowNode.END_COLUMN, row, end);
    return row;
  }

  private void setBound(int column, int row, long time) {
    if (!hasTextBounds) {
      batch.longs(column).set(row, time);
      return;
    }
    if (boundsInText[column] != time || boundTexts[column].isEmpty()) {
      boundsInText[column] = time;
      boundTexts[column] = Texts.time(time);
    }
    batch.texts(column).set(row, boundTexts[column]);
  }
}
