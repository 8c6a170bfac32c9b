package dev.tidemark.formats;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.records.RecordReader;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.data.EventBatch;
import java.util.Arrays;

/**
 * Reads the rows of one file of a followed log, and tracks its position in that file. Each file has
 * its own reader, since a rotated file may still grow beside its successor, and may have a
 * different header.
 */
final class LogFileReader implements AutoCloseable {
  private static final String CUT_START =
      "this may be only the end of a record, since the file before it broke off within one";

  private final RecordReader records;
  private final RowReader rows;
  private long offset;
  private byte[] carried;
  private int rowsToPassOver;
  private boolean isAtEnd;

  /** When the file last had more text. */
  private long activeAtMillis;

  private long bytesFetched;

  /**
   * @param text the file's text from the place on
   */
  LogFileReader(
      String name,
      ByteSource text,
      LogPosition.Place place,
      DetectedFormat reading,
      Notices notices,
      BlockSizes sizes,
      long nowMillis) {
    records = reading.layout().reader(name, text, sizes.bufferBytes());
    rows = new RowReader(name, records, reading.decoder(), sizes, notices, this::pass);
    if (place.isBegun()) {
      Stored.fromBytes(place.readerState(), records::restore);
    }
    offset = place.offset();
    carried = place.carried();
    records.insert(carried);
    rows.doubtNextRecord(place.startsInRecord() ? CUT_START : null);
    rowsToPassOver = place.rowsToPassOver();
    activeAtMillis = nowMillis;
  }

  private void pass(byte[] bytes, int from, int to) {
    int fromCarried = Math.min(carried.length, to - from);
    if (fromCarried > 0) {
      carried = Arrays.copyOfRange(carried, fromCarried, carried.length);
    }
    offset += to - from - fromCarried;
  }

  LogPosition.Place place() {
    return new LogPosition.Place(
        offset,
        carried,
        Stored.toBytes(records::save),
        rows.doubtsNextRecord(),
        isAtEnd,
        rowsToPassOver);
  }

  /** Adds the next rows to an empty batch, if there are any now. */
  void read(EventBatch batch, long nowMillis) {
    rowsToPassOver -= rows.passOver(rowsToPassOver, batch);
    if (rowsToPassOver == 0) {
      rows.read(batch, EventBatch.TARGET_ROWS);
    }
    isAtEnd = batch.size() == 0 && records.isCaughtUp();
    if (records.bytesFetched() != bytesFetched) {
      bytesFetched = records.bytesFetched();
      activeAtMillis = nowMillis;
    }
  }

  /** Whether the last read found no further record, and nothing is on its way. */
  boolean isAtEnd() {
    return isAtEnd;
  }

  long quietMillis(long nowMillis) {
    return nowMillis - activeAtMillis;
  }

  boolean hasUnfinishedRecord() {
    return isAtEnd && records.hasUnfinishedRecord();
  }

  /** Whether the unfinished record lacks whole lines, and not the end of one. */
  boolean endsWithLineBreak() {
    return records.buffer()[records.limit() - 1] == '\n';
  }

  /** For the next file to finish. */
  byte[] takeUnfinishedRecord() {
    return rows.takeUnfinishedRecord();
  }

  void setAsideUnfinishedRecord(EventBatch batch, String problem) {
    rows.setAsideUnfinishedRecord(batch, problem);
  }

  /** Gives the unfinished record a line break. Returns false if it lacks more than that. */
  boolean endLastLine() {
    byte[] text = takeUnfinishedRecord();
    boolean lacksBreak = text[text.length - 1] != '\n';
    carried = Arrays.copyOf(text, text.length + (lacksBreak ? 1 : 0));
    carried[carried.length - 1] = '\n';
    records.insert(carried);
    isAtEnd = !lacksBreak;
    return lacksBreak;
  }

  long line() {
    return records.line();
  }

  @Override
  public void close() {
    records.close();
  }
}
