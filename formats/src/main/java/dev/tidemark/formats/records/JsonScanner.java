package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** JSON objects as records, or arrays if columns are wanted by position. */
final class JsonScanner implements RecordScanner {
  /** What lies between records. */
  enum Framing {
    /** A line break or a NUL. Only here is there a safe place to resume after a syntax error. */
    LINES,
    /** The punctuation of an array, or just white space. */
    SEQUENCE,
    /** Nothing that concerns the scanner: its caller knows where each record starts. */
    SINGLE
  }

  static final String ARRAY_WITHOUT_NAMES = "it is an array, not a JSON object";

  private final Framing framing;
  private final boolean onePerLine;
  private final boolean takesArrays;
  private final JsonParser parser;
  private final @Nullable Supplier<BlockScanner> blockScanners;
  private boolean inArray;

  JsonScanner(Framing framing, JsonPath root, List<WantedField> wanted) {
    this.framing = framing;
    this.onePerLine = framing == Framing.LINES;
    this.takesArrays = root.hasWantedElements;
    this.parser = new JsonParser(!onePerLine, root, wanted.size());
    this.blockScanners = onePerLine ? () -> new JsonLinesScanner(wanted) : null;
  }

  static boolean startsObject(String line) {
    return line.startsWith("{")
        && (line.length() == 1 || "\"}".indexOf(line.substring(1).strip().charAt(0)) >= 0);
  }

  /** Not fooled by a log whose lines start with a time in brackets. */
  static boolean startsArray(List<String> lines) {
    return startsArrayOfRecords(lines.get(0))
        || 2 * lines.stream().filter(JsonScanner::isArrayOfColumns).count() > lines.size();
  }

  private static boolean isArrayOfColumns(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return line.startsWith("[")
        && line.contains(",")
        && JsonValue.parse(bytes, 0, bytes.length) != null;
  }

  private static boolean startsArrayOfRecords(String first) {
    return first.startsWith("[")
        && (first.length() == 1 || "{[]".indexOf(first.substring(1).strip().charAt(0)) >= 0);
  }

  static boolean isOnePerLine(List<String> lines) {
    if (lines.isEmpty()) {
      return true;
    }
    boolean continuesBelow = lines.size() > 1 && lines.get(1).startsWith("\"");
    String first = lines.get(0);
    boolean opensPart = first.endsWith("{") || first.endsWith("[");
    boolean isNextWhole = lines.size() > 1 && isWholeLikeFirst(lines.get(1), first);
    return !startsArrayOfRecords(first)
        && !first.equals("{")
        && !(startsObject(first) && opensPart && !isNextWhole)
        && !(first.endsWith(",") && continuesBelow);
  }

  /** Whether a line starts with the first one's first name, which was thus only cut short. */
  private static boolean isWholeLikeFirst(String line, String first) {
    return line.startsWith(first.substring(0, first.indexOf(':') + 1));
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    byte first = buffer[start];
    if (first != '{' && framing != Framing.SINGLE) {
      if (first == '#') {
        return LineEnds.skip(buffer, start, limit, atEnd, record);
      }
      if (skipsBetweenRecords(first)) {
        record.setSkipped(LineEnds.isBreak(first) ? 1 : 0);
        return start + 1;
      }
    }
    int end = parser.parse(buffer, start, limit, record);
    int next =
        onePerLine
            ? endLine(buffer, start, end, limit, atEnd, record)
            : endValue(buffer, start, end, limit, atEnd, record);
    if (next != NEED_MORE && record.problem == null) {
      if (first == '[' && !takesArrays) {
        record.problem = ARRAY_WITHOUT_NAMES;
      } else if (first != '{' && first != '[') {
        record.problem = Texts.quote(Texts.decode(buffer, start, end)) + " is not a JSON object";
      } else if (parser.misfit != null) {
        record.problem = parser.misfit;
      } else {
        parser.decodeFields();
      }
    }
    return next;
  }

  @Override
  public @Nullable Supplier<BlockScanner> blockScanners() {
    return blockScanners;
  }

  private boolean skipsBetweenRecords(byte b) {
    if (!onePerLine && b == (inArray ? ']' : '[')) {
      inArray = !inArray;
      return true;
    }
    return b == ' ' || b == '\t' || LineEnds.isBreak(b) || (b == ',' && inArray);
  }

  private int endLine(
      byte[] buffer, int start, int end, int limit, boolean atEnd, ScannedRecord record) {
    int after = end == JsonParser.FAILED ? start : parser.skipSpace(end);
    if (after > start && after < limit && buffer[after] == '{' && buffer[start] == '{') {
      record.setData(buffer, start, end, 0);
      return after;
    }
    int lineEnd =
        after > start && after < limit && buffer[after] == 0
            ? after
            : endOfLine(buffer, after, limit);
    record.setData(buffer, start, lineEnd, 1);
    if (end == JsonParser.FAILED) {
      record.problem = notJson(parser.failure, parser.failedAt - start);
    } else if (lineEnd > after) {
      record.problem = notJson("the line should end", after - start);
    }
    return LineEnds.after(lineEnd, limit, atEnd);
  }

  /** The next line break, or NUL next to an object, which is how GELF ends a record. */
  static int endOfLine(byte[] buffer, int from, int limit) {
    int at = from;
    while (at < limit
        && !LineEnds.isBreak(buffer[at])
        && !(buffer[at] == 0 && isNextToObject(buffer, from, at, limit))) {
      at++;
    }
    return at;
  }

  private static boolean isNextToObject(byte[] buffer, int from, int at, int limit) {
    return (at > from && buffer[at - 1] == '}') || (at + 1 < limit && buffer[at + 1] == '{');
  }

  private int endValue(
      byte[] buffer, int start, int end, int limit, boolean atEnd, ScannedRecord record) {
    if (!atEnd
        && (end == JsonParser.FAILED
            ? parser.failedAt >= limit
            : end == limit && buffer[start] != '{' && buffer[start] != '[')) {
      return NEED_MORE;
    }
    if (end == JsonParser.FAILED) {
      throw unreadable(
          parser.failedAt >= limit ? "it ends within a record" : parser.failure,
          LineEnds.countBreaks(buffer, start, Math.min(parser.failedAt, limit)));
    }
    record.setData(buffer, start, end, LineEnds.countBreaks(buffer, start, end));
    return end;
  }

  static BrokenInputException unreadable(String why, int lineBreaks) {
    return new BrokenInputException(
        "this JSON cannot be read on: " + why + "; mend it there", lineBreaks);
  }

  @Override
  public Optional<BrokenInputException> whyUnfinished() {
    return Optional.of(
        new BrokenInputException(
            RecordReader.tooLong().getMessage()
                + ", or give "
                + Setting.RECORDS
                + " if the events are in an array within it",
            0));
  }

  static String notJson(String why, int offset) {
    return "unreadable JSON at byte " + (offset + 1) + ": " + why;
  }

  @Override
  public void onEnd() {
    if (inArray) {
      throw new BrokenInputException(
          "the JSON array never closes, so the input may be cut short; if it is whole, add ']'", 0);
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeBoolean(inArray);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    inArray = in.readBoolean();
  }
}
