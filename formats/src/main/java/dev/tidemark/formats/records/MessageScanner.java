package dev.tidemark.formats.records;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Words;
import dev.tidemark.job.internal.setting.Setting;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the wanted fields in a message: bytes that are exactly one record, line breaks and all. */
public final class MessageScanner {
  private static final long LINE_BREAKS = Words.repeat('\n');

  private final @Nullable RecordScanner scanner;
  private final ScannedRecord record;
  private final boolean isRaw;
  private final boolean isJson;
  private final boolean takesArrays;

  /**
   * @param given null if no field comes from the message itself, which may then be anything
   */
  public MessageScanner(@Nullable Layout given, int fields) {
    // Each message is a record, so no parts are joined.
    Layout layout = given instanceof ContainerLogLayout log ? log.wholeLines() : given;
    if (layout instanceof W3cLayout) {
      throw new UsageException(
          "a #Fields: line cannot name the columns of a topic's other messages; give %s and %s"
              .formatted(Setting.SEPARATOR, Setting.HEADER));
    }
    record = new ScannedRecord(fields);
    isRaw = layout instanceof RawLayout;
    isJson = layout instanceof JsonLayout;
    JsonPath root = JsonPath.root(layout instanceof JsonLayout json ? json.wanted() : List.of());
    takesArrays = root.hasWantedElements;
    if (layout instanceof JsonLayout json) {
      scanner = json.newScanner(JsonScanner.Framing.SINGLE, root);
    } else if (layout instanceof DeclaredCsvLayout table) {
      scanner = new DeclaredCsvScanner(table);
    } else if (layout instanceof DelimitedLayout table) {
      scanner = new DelimitedScanner(table);
    } else {
      scanner = layout instanceof LogLayout lines ? lines.newScanner() : null;
    }
  }

  /** The line of a sample that the layout takes as its header, from 1; 0 if it has none. */
  public static long headerLine(Layout layout) {
    return layout instanceof DelimitedLayout table
            && table.header().names().stream().anyMatch(name -> !name.isEmpty())
        ? table.firstLine() - 1
        : 0;
  }

  /**
   * Scans the message that fills the text from that start on. The record is valid until the next
   * call, and has a problem unless the message is one record.
   */
  public ScannedRecord scan(Bytes text, int start) {
    int messageEnd = text.length();
    if (isRaw) {
      RawLayout.take(text.array(), start, messageEnd, record);
      return record;
    }
    // The scanners are fast only where a line break ends the record, with a word to spare.
    text.appendWord(LINE_BREAKS, Long.BYTES);
    text.truncate(messageEnd);
    byte[] buffer = text.array();
    int end = messageEnd + Long.BYTES;
    int from = start;
    while (from < end
        && buffer[from] >= 0
        && buffer[from] <= ' '
        && (isJson || LineEnds.isBreak(buffer[from]))) {
      from++;
    }
    record.setData(buffer, from, end, 0);
    if (scanner == null) {
      Arrays.fill(record.starts, 0);
      Arrays.fill(record.ends, 0);
    } else if (from == end) {
      record.problem = "its value is empty";
    } else if (isJson
        && buffer[from] != '{'
        && !(buffer[from] == '[' && takesArrays)
        && !(scanner instanceof DebeziumScanner && buffer[from] == 'n')) {
      record.problem = "its value is not a JSON object";
    } else {
      scanOne(scanner, buffer, from, messageEnd);
    }
    return record;
  }

  private void scanOne(RecordScanner with, byte[] buffer, int from, int messageEnd) {
    try {
      int next = with.scan(buffer, from, messageEnd + Long.BYTES, true, record);
      if (!record.isData) {
        record.problem = "its value holds no record";
      } else if (record.problem == null && LineEnds.hasText(buffer, next, messageEnd)) {
        record.problem = "its value holds more than one record";
      }
    } catch (BrokenInputException e) {
      record.problem = String.valueOf(e.getMessage()).replace("; mend it there", "");
    }
  }
}
