package dev.tidemark.job.internal.data;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.Change;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one {@link Schema}, stored by column. Each row also has an event time and says which
 * {@link Change} it is. Inputs, stages and outputs all exchange rows in this form.
 *
 * <p>A batch is reused, so whoever is given one must copy what it keeps. One thread owns it at a
 * time.
 */
public sealed class Batch permits EventBatch {
  private static final int LEAST_CAPACITY = 16;

  private final Schema schema;
  private final Vector[] vectors;
  private long[] times = {};

  /** Null stands for an insert, so that a source need not set it. */
  private @Nullable Change[] changes = {};

  private boolean isEarly;

  int size;

  public Batch(Schema schema) {
    this.schema = schema;
    vectors = new Vector[schema.size()];
    for (int column = 0; column < vectors.length; column++) {
      vectors[column] = schema.column(column).type().newVector();
    }
  }

  public final Schema schema() {
    return schema;
  }

  public final int size() {
    return size;
  }

  public void clear() {
    for (Vector vector : vectors) {
      vector.clear(size);
    }
    size = 0;
  }

  /** Adds an insert with that event time, and returns its row. The caller sets every column. */
  public final int addRow(long time) {
    ensureCapacity(size + 1);
    times[size] = time;
    changes[size] = null;
    return size++;
  }

  /** For a batch that carries one row at a time: empties it, and adds row 0. */
  public final void resetToOneRow(long time) {
    clear();
    addRow(time);
  }

  /** Empties it, and adds that many inserts. The caller sets their times and columns. */
  public final void resetToRows(int count) {
    clear();
    ensureCapacity(count);
    Fills.clear(changes, count);
    size = count;
  }

  /**
   * Makes this batch show the rows of another, with those vectors as its columns. Nothing is
   * copied, so a batch that is used in this way must never be written to.
   */
  public final void showRowsOf(Batch source, Vector[] columns) {
    System.arraycopy(columns, 0, vectors, 0, vectors.length);
    times = source.times;
    changes = source.changes;
    isEarly = source.isEarly;
    size = source.size;
  }

  /** The same with the other's own columns, and with those event times. */
  public final void showRowsOf(Batch source, long[] eventTimes) {
    showRowsOf(source, source.vectors);
    times = eventTimes;
  }

  final void ensureCapacity(int rows) {
    if (rows > times.length) {
      resize(Math.max(Math.max(rows, LEAST_CAPACITY), 2 * times.length));
    }
  }

  void resize(int capacity) {
    times = Arrays.copyOf(times, capacity);
    changes = Arrays.copyOf(changes, capacity);
    for (Vector vector : vectors) {
      vector.ensureCapacity(capacity);
    }
  }

  /** How many rows it has room for. A vector that is computed from it needs as much. */
  public final int capacity() {
    return times.length;
  }

  /** The event time. */
  public final long time(int row) {
    return times[row];
  }

  /** The event times by row, for loops over many rows. Valid until a row is added. */
  public final long[] times() {
    return times;
  }

  public final long lowestTime(Selection rows) {
    long lowest = Long.MAX_VALUE;
    for (int i = 0; i < rows.size(); i++) {
      lowest = Math.min(lowest, times[rows.row(i)]);
    }
    return lowest;
  }

  public final long highestTime(Selection rows) {
    long highest = Long.MIN_VALUE;
    for (int i = 0; i < rows.size(); i++) {
      highest = Math.max(highest, times[rows.row(i)]);
    }
    return highest;
  }

  public final void setTime(int row, long time) {
    times[row] = time;
  }

  public final Change change(int row) {
    return requireNonNullElse(changes[row], Change.INSERT);
  }

  public final void setChange(int row, Change change) {
    changes[row] = change;
  }

  /** Whether its rows are early results or their retractions. No batch mixes those with others. */
  public final boolean isEarly() {
    return isEarly;
  }

  /** It stays so when the batch is emptied. */
  public final void setEarly(boolean early) {
    isEarly = early;
  }

  public final Vector vector(int column) {
    return vectors[column];
  }

  public final TextVector texts(int column) {
    return (TextVector) vectors[column];
  }

  public final DecimalVector decimals(int column) {
    return (DecimalVector) vectors[column];
  }

  public final LongVector longs(int column) {
    return (LongVector) vectors[column];
  }

  public final DoubleVector doubles(int column) {
    return (DoubleVector) vectors[column];
  }

  public final BooleanVector booleans(int column) {
    return (BooleanVector) vectors[column];
  }

  public final ObjectVector objects(int column) {
    return (ObjectVector) vectors[column];
  }

  /** The bytes of text in the rows from {@code from} up to, but not including, {@code to}. */
  public final long textBytes(int from, int to) {
    long bytes = 0;
    for (Vector vector : vectors) {
      if (vector instanceof TextVector texts) {
        for (int row = from; row < to; row++) {
          bytes += texts.length(row);
        }
      }
    }
    return bytes;
  }
}
