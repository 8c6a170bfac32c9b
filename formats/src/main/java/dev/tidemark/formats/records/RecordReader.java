package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.job.TidemarkException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a buffer of input for a scanner, counts lines, and holds records to the size limit. */
public final class RecordReader implements AutoCloseable {
  public static final int MAX_RECORD_BYTES = 8 << 20;

  private static final int SPARE_BYTES = BlockScanner.SPARE_BYTES;

  static final byte BYTE_ORDER_MARK_START = (byte) 0xEF;
  private static final byte[] BYTE_ORDER_MARK = {BYTE_ORDER_MARK_START, (byte) 0xBB, (byte) 0xBF};

  private static final int UNKNOWN = -1;
  private static final String CUT_BY_NULS =
      "it breaks off in NUL bytes, such as a crash of its writer leaves";

  private final String name;
  private final ByteSource source;
  private final RecordScanner scanner;
  private final ScannedRecord record;
  private final long firstLine;
  private byte[] buffer;
  private int position;
  private int limit;
  private long line = 1;
  private long bytesFetched;

  /** Where the next of the {@link NulRuns} starts. Unknown if it is not after the position. */
  private int nulsAt = UNKNOWN;

  /** Also after the NUL that ends a JSON record, since a LF may follow that too. */
  private boolean afterCarriageReturn;

  private boolean sourceEnded;

  /** Lines before {@code firstLine} are passed over without being scanned. */
  RecordReader(
      String name,
      ByteSource source,
      int bufferBytes,
      RecordScanner scanner,
      int fields,
      long firstLine) {
    this.name = name;
    this.source = source;
    this.buffer = new byte[bufferBytes + SPARE_BYTES];
    this.scanner = scanner;
    this.record = new ScannedRecord(fields);
    this.firstLine = firstLine;
  }

  RecordScanner scanner() {
    return scanner;
  }

  public ScannedRecord record() {
    return record;
  }

  /** Valid, like the bounds of the records' text in it, until the next {@link #refill}. */
  public byte[] buffer() {
    return buffer;
  }

  public int position() {
    return position;
  }

  /** Where the text in the buffer ends. */
  public int limit() {
    return limit;
  }

  /** Moves to the next record if the buffer holds all of it. */
  public boolean nextBuffered() {
    while (position < limit) {
      if (afterCarriageReturn
          || buffer[position] == BYTE_ORDER_MARK_START
          || buffer[position] == 0) {
        if (skipPrefix()) {
          continue;
        }
      }
      int next = scan();
      if (next == RecordScanner.NEED_MORE) {
        return false;
      }
      afterCarriageReturn = buffer[next - 1] == '\r' || buffer[next - 1] == 0;
      position = next;
      record.line = line;
      line += record.lineBreaks;
      if (record.isData) {
        return true;
      }
    }
    return false;
  }

  /** See {@link RecordScanner#blockScanners}. */
  public @Nullable Supplier<BlockScanner> blockScanners() {
    return scanner.blockScanners();
  }

  /**
   * Passes the rest of a line break, and returns whether a record may start in the buffer there.
   */
  public boolean moveToRecordStart() {
    if (afterCarriageReturn && position < limit) {
      skipPrefix();
    }
    return position < limit && line >= firstLine;
  }

  /** Moves past that many lines, the last of which has its LF or CRLF at {@code lineBreak}. */
  public void skipLines(int count, int lineBreak) {
    position = lineBreak + (buffer[lineBreak] == '\r' ? 2 : 1);
    line += count;
  }

  /** Makes each {@link #refill} ask for at least that much. */
  public void growBuffer(int bytes) {
    if (buffer.length < bytes + SPARE_BYTES) {
      buffer = Arrays.copyOf(buffer, bytes + SPARE_BYTES);
    }
  }

  /**
   * The LF of a CRLF, NUL bytes, or the byte-order mark of a file that was appended or rotated in.
   */
  private boolean skipPrefix() {
    int start = position;
    int markEnd = start + BYTE_ORDER_MARK.length;
    if (afterCarriageReturn && buffer[start] == '\n') {
      position++;
    } else if (markEnd <= limit && Arrays.equals(buffer, start, markEnd, BYTE_ORDER_MARK, 0, 3)) {
      position = markEnd;
    } else {
      position = NulRuns.end(buffer, start, limit);
    }
    afterCarriageReturn = false;
    return position > start;
  }

  private int scan() {
    if (line < firstLine) {
      return LineEnds.skip(buffer, position, limit, sourceEnded, record);
    }
    if (nulsAt <= position) {
      nulsAt = NulRuns.find(buffer, position, limit, sourceEnded);
    }
    try {
      return nulsAt == limit
          ? scanner.scan(buffer, position, limit, sourceEnded, record)
          : scanBeforeNuls();
    } catch (BrokenInputException e) {
      throw located(e);
    }
  }

  /** No record goes on across lost text. The first NUL may be the end that its format gives it. */
  private int scanBeforeNuls() {
    int next = scanner.scan(buffer, position, nulsAt + 1, false, record);
    if (next != RecordScanner.NEED_MORE) {
      return next;
    }
    if (LineEnds.isBreak(buffer[nulsAt - 1])) {
      return scanner.scan(buffer, position, nulsAt, true, record);
    }
    record.setData(buffer, position, nulsAt, LineEnds.countBreaks(buffer, position, nulsAt));
    record.problem = CUT_BY_NULS;
    return nulsAt;
  }

  /**
   * Reads more, after {@link #nextBuffered} has run out. Returns false if there is nothing more,
   * either for now or because the input {@link #hasEnded}.
   */
  public boolean refill() {
    if (sourceEnded) {
      try {
        scanner.onEnd();
      } catch (BrokenInputException e) {
        throw located(e);
      }
      return false;
    }
    makeRoom();
    nulsAt = UNKNOWN;
    int count = source.read(buffer, limit, buffer.length - SPARE_BYTES - limit);
    sourceEnded = count == ByteSource.END;
    limit += Math.max(count, 0);
    bytesFetched += Math.max(count, 0);
    if (count == 0 && position < limit && scanner.holdsRecord() && source.isCaughtUp()) {
      scanner.releaseRecord();
      return true;
    }
    return count != 0;
  }

  private void makeRoom() {
    if (position > 0) {
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
    }
    if (limit > MAX_RECORD_BYTES) {
      throw located(scanner.whyUnfinished().orElseGet(RecordReader::tooLong));
    }
    if (limit == buffer.length - SPARE_BYTES) {
      buffer = Arrays.copyOf(buffer, Math.min(4 * limit, MAX_RECORD_BYTES + 1) + SPARE_BYTES);
    }
  }

  static BrokenInputException tooLong() {
    return new BrokenInputException(
        "this record is longer than the limit of "
            + (MAX_RECORD_BYTES >> 20)
            + " MiB; check that the input is text with one record on each line",
        0);
  }

  /** Moves to the next record, reading as needed. False if there is none, or none for now. */
  public boolean next() {
    while (!nextBuffered()) {
      if (!refill()) {
        return false;
      }
    }
    return true;
  }

  public boolean hasEnded() {
    return sourceEnded && position == limit;
  }

  /** Whether live input has broken off within a record. */
  public boolean hasUnfinishedRecord() {
    return LineEnds.hasText(buffer, position, limit);
  }

  /** Moves past that record, and returns what there is of it. */
  public byte[] takeUnfinishedRecord() {
    byte[] text = Arrays.copyOfRange(buffer, position, limit);
    position = limit;
    return text;
  }

  /** Makes that text the next to be scanned, ahead of the source's. The buffer must be used up. */
  public void insert(byte[] text) {
    if (text.length > buffer.length - SPARE_BYTES) {
      buffer = new byte[text.length + SPARE_BYTES];
    }
    System.arraycopy(text, 0, buffer, 0, text.length);
    position = 0;
    limit = text.length;
    nulsAt = UNKNOWN;
  }

  /** The line on which the next record starts. */
  public long line() {
    return line;
  }

  /** How much the source has given. */
  public long bytesFetched() {
    return bytesFetched;
  }

  /** What reading on from {@link #position} depends on. */
  public void save(DataOutput out) throws IOException {
    out.writeLong(line);
    out.writeBoolean(afterCarriageReturn);
    scanner.save(out);
  }

  /** For a new reader, whose bytes start where the saved one stood. */
  public void restore(DataInput in) throws IOException {
    line = in.readLong();
    afterCarriageReturn = in.readBoolean();
    scanner.restore(in);
  }

  public boolean isCaughtUp() {
    return source.isCaughtUp() && !scanner.holdsRecord();
  }

  /** See {@link RecordScanner#excuse}. */
  public @Nullable String excuse() {
    try {
      return CUT_BY_NULS.equals(record.problem) ? null : scanner.excuse(buffer, record);
    } catch (BrokenInputException e) {
      throw located(e);
    }
  }

  private TidemarkException located(BrokenInputException e) {
    return new TidemarkException(
        name + " line " + (line + e.lineBreaks) + ": " + e.getMessage(), e);
  }

  @Override
  public void close() {
    source.close();
  }
}
