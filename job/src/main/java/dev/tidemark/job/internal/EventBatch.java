package dev.tidemark.job.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A run of rows in stream order, stored by column and reused. One thread owns it at a time.
 *
 * <p>To add a row, a source calls {@link #startRow}, sets what it has, appends to {@link #fields}
 * and then calls {@link #endRow}. A row that is started and not ended leaves no trace.
 */
public final class EventBatch {
  /** A source stops filling at this many rows. */
  public static final int TARGET_ROWS = 4096;

  /** A source also stops at about this much text, which bounds the memory of batches in flight. */
  public static final int TARGET_BYTES = 1 << 18;

  public static final long NO_ARRIVAL = Long.MIN_VALUE;

  /** What a row is. */
  public enum Kind {
    EVENT,
    /** An event that a marker strategy takes as a marker. */
    MARKER,
    /** An event that the future guard has turned down. */
    FUTURE,
    /** Unreadable; its problem says why. */
    MALFORMED,
    /** Not a row of data: its partition has no more events. */
    PARTITION_END,
    /** Not a row of data: its partition has unread events, and so cannot go idle. */
    BACKLOG,
    /** Not a row of data: its partition has no unread events. */
    CAUGHT_UP,
    /** Not a row of data: its partition holds the watermark, even if it had ended. */
    PARTITION_ADDED,
    /** Not a row of data: its partition is now read elsewhere. */
    PARTITION_REMOVED;

    private static final Kind[] ALL = values();
  }

  private final DecimalColumn[] values;
  private final Bytes fields = new Bytes();
  private final RecordTexts records = new RecordTexts();
  private byte[] kinds = new byte[0];
  private long[] times = new long[0];
  private long[] arrivals = new long[0];
  private int[] partitions = new int[0];
  private int[] fieldBounds = {0};
  private @Nullable Object[] attachments = new Object[0];
  private String[] problems = new String[0];
  private int size;
  private long silentMillis;
  private boolean caughtUp;
  private @Nullable Bookmark bookmark;

  public EventBatch(int valueColumns) {
    values = new DecimalColumn[valueColumns];
    for (int column = 0; column < valueColumns; column++) {
      values[column] = new DecimalColumn();
    }
  }

  public void clear() {
    Arrays.fill(attachments, 0, size, null);
    size = 0;
    silentMillis = 0;
    caughtUp = false;
    bookmark = null;
    fields.clear();
    records.clear();
  }

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size >= TARGET_ROWS || records.text().length() >= TARGET_BYTES;
  }

  /** Returns the new row's index. It is in partition 0 and has no arrival time until told. */
  public int startRow() {
    if (size == kinds.length) {
      resize(Math.max(16, 4 * size));
    }
    fields.truncate(fieldBounds[size]);
    arrivals[size] = NO_ARRIVAL;
    partitions[size] = 0;
    return size;
  }

  /**
   * Starts that many rows at once, for a source that fills them by column and then ends them in
   * order. Returns the first one's index.
   */
  public int startRows(int count) {
    if (size + count > kinds.length) {
      resize(Math.max(size + count, TARGET_ROWS));
    }
    Arrays.fill(arrivals, size, size + count, NO_ARRIVAL);
    Arrays.fill(partitions, size, size + count, 0);
    fields.truncate(fieldBounds[size]);
    return size;
  }

  /** For a batch that carries one row at a time: empties it, and starts row 0 with that time. */
  public void restartWithRowAt(long time) {
    size = 0;
    int row = startRow();
    times[row] = time;
    attachments[row] = null;
  }

  @SuppressWarnings(
      "EnumOrdinal") // Never stored, and a byte per row avoids the collector's barrier.
  public void endRow(Kind kind) {
    kinds[size] = (byte) kind.ordinal();
    fieldBounds[++size] = fields.length();
  }

  public void endMalformedRow(String problem) {
    problems[size] = problem;
    endRow(Kind.MALFORMED);
  }

  /** Adds a row that is not data, but tells the engine something about a partition. */
  public void addNotice(Kind kind, int partition) {
    int row = startRow();
    partitions[row] = partition;
    records.set(row, 0, 0, 0);
    endRow(kind);
  }

  /** Copies a row of another batch, and returns its index here. */
  public int append(EventBatch from, int fromRow) {
    int row = startRow();
    times[row] = from.times[fromRow];
    arrivals[row] = from.arrivals[fromRow];
    partitions[row] = from.partitions[fromRow];
    attachments[row] = from.attachments[fromRow];
    problems[row] = from.problems[fromRow];
    fields.append(from.fields.array(), from.fieldsStart(fromRow), from.fieldsLength(fromRow));
    for (int column = 0; column < values.length; column++) {
      values[column].copy(row, from.values[column], fromRow);
    }
    records.copy(row, from.records, fromRow);
    endRow(from.kind(fromRow));
    return row;
  }

  private void resize(int capacity) {
    kinds = Arrays.copyOf(kinds, capacity);
    times = Arrays.copyOf(times, capacity);
    arrivals = Arrays.copyOf(arrivals, capacity);
    partitions = Arrays.copyOf(partitions, capacity);
    fieldBounds = Arrays.copyOf(fieldBounds, capacity + 1);
    attachments = Arrays.copyOf(attachments, capacity);
    problems = Arrays.copyOf(problems, capacity);
    records.resize(capacity);
    for (DecimalColumn column : values) {
      column.resize(capacity);
    }
  }

  public Kind kind(int row) {
    return Kind.ALL[kinds[row]];
  }

  /** Whether the row is an event or a marker. */
  @SuppressWarnings("EnumOrdinal")
  public boolean isEvent(int row) {
    return kinds[row] <= Kind.MARKER.ordinal();
  }

  @SuppressWarnings("EnumOrdinal")
  public void markFuture(int row) {
    kinds[row] = (byte) Kind.FUTURE.ordinal();
  }

  public long time(int row) {
    return times[row];
  }

  public void setTime(int row, long time) {
    times[row] = time;
  }

  public long arrival(int row) {
    return arrivals[row];
  }

  public void setArrival(int row, long arrival) {
    arrivals[row] = arrival;
  }

  /** A slot of the run's {@link PartitionTable}. */
  public int partition(int row) {
    return partitions[row];
  }

  public void setPartition(int row, int slot) {
    partitions[row] = slot;
  }

  /**
   * The rows' text fields, such as keys, one row after another, each joined as {@link Keys}
   * describes.
   */
  public Bytes fields() {
    return fields;
  }

  public int fieldsStart(int row) {
    return fieldBounds[row];
  }

  public int fieldsLength(int row) {
    return fieldBounds[row + 1] - fieldBounds[row];
  }

  public int valueColumns() {
    return values.length;
  }

  public DecimalColumn values(int column) {
    return values[column];
  }

  /** What is wrong with a malformed row. */
  public String problem(int row) {
    return problems[row];
  }

  /** The user's own event. */
  public @Nullable Object attachment(int row) {
    return attachments[row];
  }

  public void attach(int row, @Nullable Object event) {
    attachments[row] = event;
  }

  public RecordTexts records() {
    return records;
  }

  /** On live input, how long the source was caught up and heard nothing before these rows. */
  public long silentMillis() {
    return silentMillis;
  }

  public void addSilence(long millis) {
    silentMillis += millis;
  }

  /** On live input, whether the source had nothing more to read after these rows. */
  public boolean isCaughtUp() {
    return caughtUp;
  }

  public void setCaughtUp(boolean isCaughtUp) {
    caughtUp = isCaughtUp;
  }

  /** Null if the source cannot resume, or has not begun to read. */
  public @Nullable Bookmark bookmark() {
    return bookmark;
  }

  public void setBookmark(Bookmark positions) {
    bookmark = positions;
  }
}
