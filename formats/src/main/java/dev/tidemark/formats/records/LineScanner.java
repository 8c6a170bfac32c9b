package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Scans a log whose records are lines. With {@link Setting#MULTILINE}, a record also has the lines
 * below it that start no record, so it is held until the next one starts or live input pauses.
 */
final class LineScanner implements RecordScanner {
  /** Follows the problem of a line that starts no record. */
  static final String MAY_CONTINUE = "; if it continues a record, add " + Setting.MULTILINE;

  private final LineParser parser;
  private final boolean isMultiline;
  private final @Nullable String[] values;
  private boolean hasSeenRecord;
  private boolean holdsRecord;
  private boolean isReleased;

  LineScanner(LineParser parser, int fields, boolean isMultiline) {
    this.parser = parser;
    this.isMultiline = isMultiline;
    values = new String[fields];
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    holdsRecord = false;
    int end = LineEnds.end(buffer, start, limit);
    if (end == limit && !atEnd) {
      return NEED_MORE;
    }
    record.setData(buffer, start, end, 1);
    record.problem = parser.parse(Texts.decode(buffer, start, end), values);
    if (record.problem == null) {
      if (isMultiline && !addFurtherLines(buffer, limit, atEnd, record)) {
        holdsRecord = true;
        return NEED_MORE;
      }
      record.setFields(field -> values[field]);
    }
    return LineEnds.after(record.textEnd, limit, atEnd);
  }

  /** Returns false if more may come. Blank lines at the end are left out. */
  private boolean addFurtherLines(byte[] buffer, int limit, boolean atEnd, ScannedRecord record) {
    int firstEnd = record.textEnd;
    for (int end = firstEnd; end < limit; ) {
      int start = end + 1;
      end = LineEnds.end(buffer, start, limit);
      if (end == limit && !atEnd) {
        if (!isReleased) {
          return false;
        }
      } else if (LineEnds.hasText(buffer, start, end)) {
        if (startsRecord(Texts.decode(buffer, start, end))) {
          break;
        }
        record.textEnd = end;
      }
    }
    isReleased = false;
    hasSeenRecord = true;
    if (record.textEnd > firstEnd) {
      record.lineBreaks += LineEnds.countBreaks(buffer, firstEnd, record.textEnd);
      appendToValues(Texts.decode(buffer, firstEnd, record.textEnd).replace("\r\n", "\n"));
    }
    return true;
  }

  /** Zeros and a byte-order mark stand where a file was truncated or another was appended. */
  private boolean startsRecord(String line) {
    return line.startsWith("\0") || line.startsWith("\uFEFF") || parser.startsRecord(line);
  }

  private void appendToValues(String furtherLines) {
    for (int field = 0; field < values.length; field++) {
      if (values[field] != null && parser.takesFurtherLines(field)) {
        values[field] += furtherLines;
      }
    }
  }

  @Override
  public boolean holdsRecord() {
    return holdsRecord;
  }

  @Override
  public void releaseRecord() {
    isReleased = true;
  }

  @Override
  public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    String line = Texts.decode(buffer, record.textStart, record.textEnd);
    if (line.isBlank() || line.strip().startsWith("#")) {
      return "";
    }
    boolean isRest = hasSeenRecord && record.problem != null && !parser.startsRecord(line);
    return isRest ? Layout.REST_OF_RECORD : null;
  }

  @Override
  public Optional<BrokenInputException> whyUnfinished() {
    if (!holdsRecord) {
      return Optional.empty();
    }
    return Optional.of(
        new BrokenInputException(
            "this record and the lines that continue it pass the limit of %d MiB; give a %s that matches the first line of every record, or leave out %s"
                .formatted(RecordReader.MAX_RECORD_BYTES >> 20, Setting.PATTERN, Setting.MULTILINE),
            0));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    if (isMultiline) {
      out.writeBoolean(hasSeenRecord);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    hasSeenRecord = isMultiline && in.readBoolean();
  }
}
