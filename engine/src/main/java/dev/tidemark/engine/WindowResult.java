package dev.tidemark.engine;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.ResultRow;
import java.time.Instant;

/** One window's result for one key. */
public final class WindowResult<R> {
  private final Instant start;
  private final Instant end;
  private final String key;
  private final R value;
  private final Change change;

  WindowResult(ResultRow row, R value) {
    this.start = Instant.ofEpochMilli(row.start());
    this.end = Instant.ofEpochMilli(row.end());
    this.key = Keys.text(row.key());
    this.value = value;
    this.change = row.change();
  }

  /** The window's start, which is in it. */
  public Instant start() {
    return start;
  }

  /** The window's end, which is not in it. */
  public Instant end() {
    return end;
  }

  /** The key; empty without {@link PipelineBuilder#keyBy}. */
  public String key() {
    return key;
  }

  /** The aggregate's value. */
  public R value() {
    return value;
  }

  /** Whether this is the first result for the window and key, or corrects one. */
  public Change change() {
    return change;
  }

  @Override
  public String toString() {
    String window = "[" + start + ", " + end + ") " + (key.isEmpty() ? "" : key + " ");
    return window + value + (change == Change.INSERT ? "" : " (" + change.label() + ")");
  }
}
