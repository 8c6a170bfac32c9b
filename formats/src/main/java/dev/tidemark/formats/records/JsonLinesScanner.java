package dev.tidemark.formats.records;

import static dev.tidemark.formats.records.JsonParser.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.formats.records.JsonShapes.Member;
import dev.tidemark.formats.records.JsonShapes.Step;
import dev.tidemark.job.internal.Words;
import java.util.List;

/**
 * Finds the lines that hold just one well-formed JSON record. It follows the {@link JsonShapes} of
 * earlier lines, and leaves a line of another shape, and any unusual value, to the {@link
 * JsonParser}.
 */
final class JsonLinesScanner implements BlockScanner {
  /** With this bit flipped, just the quote and the control characters are at most a space. */
  private static final long QUOTE_TO_SPACE = Words.repeat('"' ^ ' ');

  private static final long BACKSLASHES = Words.repeat('\\');
  private static final long ZEROS = Words.repeat('0');
  private static final int NULL_LENGTH = 4;
  private static final long NULL = Words.head("null".getBytes(UTF_8), 0, NULL_LENGTH);

  private final JsonParser parser;
  private final JsonShapes shapes;
  private final ScannedRecord record;
  private final int fieldCount;
  private final boolean takesArrays;

  JsonLinesScanner(List<WantedField> wanted) {
    fieldCount = wanted.size();
    JsonPath root = JsonPath.root(wanted);
    takesArrays = root.hasWantedElements;
    parser = new JsonParser(false, root, fieldCount);
    shapes = new JsonShapes(root, parser, fieldCount);
    record = new ScannedRecord(fieldCount);
  }

  @Override
  public void scan(byte[] text, int from, int to, ScannedBlock block) {
    parser.setText(text, to);
    block.setFieldsMissing();
    for (int line = from; line < to && block.size < block.reserve(block.size + 1); ) {
      int end = followShapes(text, line, block);
      int next = end == FAILED ? FAILED : endLine(text, line, end, block);
      line = next == FAILED ? parseLine(text, line, to, block) : next;
    }
    for (int field = 0; field < fieldCount; field++) {
      block.field(field).unescape(block.size, JsonEscapes::unescape);
    }
  }

  /** Sets the next record's fields, and returns where the object ends, or {@code FAILED}. */
  private int followShapes(byte[] text, int start, ScannedBlock block) {
    int at = start;
    Step step = shapes.start.firstStep;
    while (step != null) {
      if (!step.isAt(text, at)) {
        step = step.alternative;
        continue;
      }
      at += step.length;
      Member member = step.target;
      if (member == null) {
        return at;
      }
      at = takeValue(text, at, member, block);
      step = at == FAILED ? null : member.firstStep;
    }
    return FAILED;
  }

  private int takeValue(byte[] text, int start, Member member, ScannedBlock block) {
    boolean isString = text[start] == '"';
    int end = isString ? endOfPlainString(text, start) : endOfPlainNumber(text, start);
    if (end == FAILED) {
      return takeOtherValue(text, start, member, block);
    }
    if (member.fields.length > 0) {
      int quote = isString ? 1 : 0;
      setFields(member, start + quote, end - quote, !isString, block);
    }
    return member.hasWantedParts ? FAILED : end;
  }

  private int takeOtherValue(byte[] text, int start, Member member, ScannedBlock block) {
    byte first = text[start];
    if (member.hasWantedParts && (first == '{' || first == '[' || first == '"')) {
      return FAILED;
    }
    if (member.declaredBelow.length > 0 && first != 'n') {
      return FAILED;
    }
    int end =
        Words.head(text, start, NULL_LENGTH) == NULL
            ? start + NULL_LENGTH
            : parser.skipValue(start, member.depth);
    for (int field : member.declaredBelow) {
      block.field(field).set(block.size, start, start, true);
    }
    if (end == FAILED || member.fields.length == 0) {
      return end;
    }
    if (first == '"') {
      setFields(member, start + 1, end - 1, false, block);
      for (int field : member.fields) {
        block.field(field).setEscaped(block.size);
      }
    } else {
      setFields(member, start, first == 'n' ? start : end, true, block);
    }
    return end;
  }

  private static void setFields(
      Member member, int start, int end, boolean isTyped, ScannedBlock block) {
    // Mostly there is one, and a loop would cost more than the rest.
    block.field(member.fields[0]).set(block.size, start, end, isTyped);
    if (member.fields.length > 1) {
      for (int field : member.fields) {
        block.field(field).set(block.size, start, end, isTyped);
      }
    }
  }

  /** For a string without escapes. The line's break ends the search. */
  private static int endOfPlainString(byte[] text, int start) {
    for (int at = start + 1; ; at += Long.BYTES) {
      long word = Words.get(text, at);
      long stops =
          Words.firstBelow(word ^ QUOTE_TO_SPACE, ' ' + 1) | Words.firstEqual(word, BACKSLASHES);
      if (stops != 0) {
        int stop = at + Words.firstMarked(stops);
        return text[stop] == '"' ? stop + 1 : FAILED;
      }
    }
  }

  /** For a number without an exponent. */
  private static int endOfPlainNumber(byte[] text, int start) {
    int first = text[start] == '-' ? start + 1 : start;
    int end = endOfDigits(text, first);
    if (end == first || (text[first] == '0' && end > first + 1)) {
      return FAILED;
    }
    if (text[end] == '.') {
      int fraction = end + 1;
      end = endOfDigits(text, fraction);
      if (end == fraction) {
        return FAILED;
      }
    }
    return (text[end] | 0x20) == 'e' ? FAILED : end;
  }

  private static int endOfDigits(byte[] text, int start) {
    for (int at = start; ; at += Long.BYTES) {
      long others = Words.nonDigits(Words.get(text, at) ^ ZEROS);
      if (others != 0) {
        return at + Words.firstMarked(others);
      }
    }
  }

  /** Adds the record if its line ends after it, and returns the next line's start or FAILED. */
  private int endLine(byte[] text, int start, int objectEnd, ScannedBlock block) {
    int end = text[objectEnd] == '\n' ? objectEnd : parser.skipSpace(objectEnd);
    int lineFeed = text[end] == '\r' ? end + 1 : end;
    if (text[lineFeed] != '\n') {
      return FAILED;
    }
    block.starts[block.size] = start;
    block.ends[block.size++] = end;
    return lineFeed + 1;
  }

  /** Returns where the next line starts. */
  private int parseLine(byte[] text, int start, int to, ScannedBlock block) {
    int row = block.size;
    boolean isRecord = text[start] == '{' || (text[start] == '[' && takesArrays);
    int end = isRecord ? parser.parse(text, start, to, record) : FAILED;
    boolean isPlain = end != FAILED && parser.misfit == null && !parser.hasStringsToEnter();
    int next = !isPlain ? FAILED : endLine(text, start, end, block);
    if (next == FAILED) {
      for (int field = 0; field < fieldCount; field++) {
        block.field(field).set(row, 0, 0, true);
      }
      block.startRunAt(row);
      return LineEnds.afterLineFeed(text, start);
    }
    for (int field = 0; field < fieldCount; field++) {
      block.field(field).set(row, record.starts[field], record.ends[field], record.typed[field]);
      if (record.escaped[field]) {
        block.field(field).setEscaped(row);
      }
    }
    shapes.learn(text, start);
    return next;
  }
}
