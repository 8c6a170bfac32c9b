package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.plan.WindowNode;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One window's result for one key. Results are equal if all their parts are. */
public final class WindowResult<R> {
  private final Instant start;
  private final Instant end;
  private final String key;
  private final R value;
  private final Change change;
  private final boolean isFinal;

  private WindowResult(
      Instant start, Instant end, String key, R value, Change change, boolean isFinal) {
    this.start = requireNonNull(start, "start");
    this.end = requireNonNull(end, "end");
    this.key = requireNonNull(key, "key");
    this.value = value;
    this.change = requireNonNull(change, "change");
    this.isFinal = isFinal;
  }

  WindowResult(Batch results, int row, ResultReader<R> value) {
    this(
        Instant.ofEpochMilli(results.longs(WindowNode.START_COLUMN).get(row)),
        Instant.ofEpochMilli(results.longs(WindowNode.END_COLUMN).get(row)),
        results.texts(WindowNode.FIRST_KEY_COLUMN).get(row),
        value.read(results, row),
        results.change(row),
        !results.isEarly());
  }

  /** A final result with those parts, such as one that a test expects. */
  public static <R> WindowResult<R> of(
      Instant start, Instant end, String key, R value, Change change) {
    return new WindowResult<>(start, end, key, value, change, true);
  }

  /** An early result with the same parts as this one. */
  public WindowResult<R> asEarly() {
    return new WindowResult<>(start, end, key, value, change, false);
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

  /**
   * False for one of the {@link WindowBuilder#earlyResults}, and for its retraction. With allowed
   * lateness, a final result may still be corrected.
   */
  public boolean isFinal() {
    return isFinal;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WindowResult<?> that
        && change == that.change
        && isFinal == that.isFinal
        && start.equals(that.start)
        && end.equals(that.end)
        && key.equals(that.key)
        && Objects.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(change, start, end, key, value);
  }

  @Override
  public String toString() {
    String window = "[" + start + ", " + end + ") " + (key.isEmpty() ? "" : key + " ");
    if (!isFinal) {
      return window + value + " (early " + change.label() + ")";
    }
    return window + value + (change == Change.INSERT ? "" : " (" + change.label() + ")");
  }
}
