package dev.tidemark.job.internal;

import dev.tidemark.job.Change;
import org.jspecify.annotations.Nullable;

/** One window's result for one key. The object is reused: a sink must copy what it keeps. */
public final class ResultRow {
  private final int output;
  private final Bytes key = new Bytes();
  private final Decimal[] numbers;
  private final @Nullable Object[] objects;
  private long start;
  private long end;
  private long count;
  private Change change = Change.INSERT;

  public ResultRow(int output, int aggregates) {
    this.output = output;
    numbers = new Decimal[aggregates];
    objects = new Object[aggregates];
    for (int i = 0; i < aggregates; i++) {
      numbers[i] = new Decimal();
    }
  }

  public void set(long newStart, long newEnd, long newCount, Change newChange) {
    start = newStart;
    end = newEnd;
    count = newCount;
    change = newChange;
  }

  /** Which of the job's outputs it is for. */
  public int output() {
    return output;
  }

  public long start() {
    return start;
  }

  public long end() {
    return end;
  }

  /** How many events the window holds for this key. */
  public long count() {
    return count;
  }

  public Change change() {
    return change;
  }

  /** As {@link Keys} describes. */
  public Bytes key() {
    return key;
  }

  /** The value of the job's aggregate at that index, unless it is a custom one. */
  public Decimal number(int aggregate) {
    return numbers[aggregate];
  }

  /** The value of the custom aggregate at that index. */
  public @Nullable Object object(int aggregate) {
    return objects[aggregate];
  }

  public void setObject(int aggregate, @Nullable Object value) {
    objects[aggregate] = value;
  }
}
