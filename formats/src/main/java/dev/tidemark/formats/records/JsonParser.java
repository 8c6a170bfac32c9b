package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.Words;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Checks one JSON value against RFC 8259 and notes where the wanted fields are, without building
 * anything. It also takes the NaN and Infinity that Python writes. Each method takes a position and
 * returns the one after what it read, or {@link #FAILED}.
 */
final class JsonParser {
  static final int MAX_DEPTH = 500;
  static final int FAILED = -1;
  static final String TOO_DEEP = "it is nested deeper than the limit of " + MAX_DEPTH + " levels";

  private static final long QUOTES = Words.repeat('"');
  private static final long BACKSLASHES = Words.repeat('\\');

  private final boolean allowLineBreaks;
  private final JsonPath root;
  private final int[] ranks;
  private final StringsToEnter strings = new StringsToEnter();
  private byte[] buffer = new byte[0];
  private int limit;
  private ScannedRecord record = new ScannedRecord(0);
  private boolean stringHadEscapes;

  private boolean anyFieldEscaped;

  /** Why a value that is well-formed cannot hold the declared fields below it, if so. */
  @Nullable String misfit;

  /** At or past the limit if the value was merely cut short. */
  int failedAt;

  String failure = "";

  JsonParser(boolean allowLineBreaks, JsonPath root, int fields) {
    this.allowLineBreaks = allowLineBreaks;
    this.root = root;
    this.ranks = new int[fields];
  }

  int parse(byte[] bytes, int start, int end, ScannedRecord target) {
    return parse(root, bytes, start, end, target);
  }

  /** The same for a value at that path. */
  int parse(JsonPath path, byte[] bytes, int start, int end, ScannedRecord target) {
    setText(bytes, end);
    strings.clear();
    record = target;
    anyFieldEscaped = false;
    misfit = null;
    for (int field = 0; field < ranks.length; field++) {
      ranks[field] = 0;
      target.starts[field] = 0;
      target.ends[field] = 0;
      target.escaped[field] = false;
      target.typed[field] = true;
    }
    return value(start, path, 0);
  }

  /** Undoes the escapes in the fields that were found, and adds those that lie within strings. */
  void decodeFields() {
    if (anyFieldEscaped) {
      record.unescape(JsonEscapes::unescape);
    }
    if (hasStringsToEnter()) {
      strings.addFields(buffer, ranks, record);
    }
  }

  /** If so, some fields may not be known before {@link #decodeFields}. */
  boolean hasStringsToEnter() {
    return !strings.isEmpty();
  }

  /** See {@link JsonPath#ranks}; 0 if the value did not have the field. */
  int rank(int field) {
    return ranks[field];
  }

  /** For {@link #skipValue} and {@link #skipSpace}. */
  void setText(byte[] bytes, int end) {
    buffer = bytes;
    limit = end;
  }

  /** Checks a value that lies within that many objects and arrays, and looks for no field in it. */
  int skipValue(int start, int depth) {
    return value(start, null, depth);
  }

  private int value(int start, @Nullable JsonPath path, int depth) {
    int first = at(start);
    int end;
    if (first == '"') {
      end = string(start);
      if (path != null && path.entersStrings && end != FAILED) {
        strings.add(path, buffer, start + 1, end - 1);
      }
    } else if (first >= '0' && first <= '9') {
      end = number(start);
    } else {
      end = otherValue(start, path, depth);
    }
    if (path != null && path.fields.length > 0 && end != FAILED) {
      capture(path, first, start, end);
    }
    if (path != null && path.declaredBelow.length > 0 && first != '{' && end != FAILED) {
      captureAbove(path, first, start, end);
    }
    return end;
  }

  private int otherValue(int start, @Nullable JsonPath path, int depth) {
    int first = at(start);
    if (depth == MAX_DEPTH && (first == '{' || first == '[')) {
      return fail(start, TOO_DEEP);
    }
    return switch (first) {
      case '{' -> object(start, path != null && path.hasWantedMembers ? path : null, depth + 1);
      case '[' -> array(start, path != null && path.hasWantedElements ? path : null, depth + 1);
      case '-' -> at(start + 1) == 'I' ? word(start, "-Infinity") : number(start + 1);
      case 't' -> word(start, "true");
      case 'f' -> word(start, "false");
      case 'n' -> word(start, "null");
      case 'N' -> word(start, "NaN");
      case 'I' -> word(start, "Infinity");
      default -> fail(start, "a value should come");
    };
  }

  /** The members of a null are null, and no other value but an object has any. */
  private void captureAbove(JsonPath path, int first, int start, int end) {
    if (first != 'n') {
      misfit =
          Texts.quote(Texts.decode(buffer, start, end))
              + " in column "
              + Texts.quote(path.text())
              + " does not fit its type, ROW";
    }
    for (int field : path.declaredBelow) {
      record.starts[field] = start;
      record.ends[field] = start;
      record.typed[field] = true;
      record.escaped[field] = false;
    }
  }

  private void capture(JsonPath path, int first, int start, int end) {
    int quote = first == '"' ? 1 : 0;
    for (int i = 0; i < path.fields.length; i++) {
      int field = path.fields[i];
      if (path.ranks[i] >= ranks[field]) {
        ranks[field] = path.ranks[i];
        record.typed[field] = first != '"';
        record.starts[field] = start + quote;
        record.ends[field] = first == 'n' ? start : end - quote;
        record.escaped[field] = first == '"' && stringHadEscapes;
        anyFieldEscaped |= record.escaped[field];
      }
    }
  }

  private int object(int start, @Nullable JsonPath path, int depth) {
    int at = skipSpace(start + 1);
    if (at(at) == '}') {
      return at + 1;
    }
    for (JsonPath previous = null; ; at = skipSpace(at + 1)) {
      JsonPath member =
          path == null
              ? null
              : previous == null ? path.likelyFirstMember : previous.likelyNextMember;
      int nameEnd;
      if (member != null && isAt(at, member.quotedName)) {
        nameEnd = at + member.quotedName.length;
      } else {
        nameEnd = at(at) == '"' ? string(at) : fail(at, "a name in double quotes should come");
        if (nameEnd == FAILED) {
          return FAILED;
        }
        member = path == null ? null : path.member(buffer, at, nameEnd, previous);
      }
      int colon = skipSpace(nameEnd);
      at =
          at(colon) == ':'
              ? value(skipSpace(colon + 1), member, depth)
              : fail(colon, "':' should come");
      if (at == FAILED) {
        return FAILED;
      }
      at = skipSpace(at);
      if (at(at) != ',') {
        return at(at) == '}' ? at + 1 : fail(at, "',' or '}' should come");
      }
      previous = member;
    }
  }

  private boolean isAt(int start, byte[] name) {
    if (start + name.length > limit) {
      return false;
    }
    for (int done = 0; done + Long.BYTES < name.length; done += Long.BYTES) {
      if (Words.get(buffer, start + done) != Words.get(name, done)) {
        return false;
      }
    }
    int tail = Math.max(0, name.length - Long.BYTES);
    return Words.head(buffer, start + tail, name.length - tail)
        == Words.head(name, tail, name.length - tail);
  }

  private int array(int start, @Nullable JsonPath path, int depth) {
    int at = skipSpace(start + 1);
    if (at(at) == ']') {
      return at + 1;
    }
    for (int index = 0; ; index++, at = skipSpace(at + 1)) {
      at = value(at, path == null ? null : path.element(index), depth);
      if (at == FAILED) {
        return FAILED;
      }
      at = skipSpace(at);
      if (at(at) != ',') {
        return at(at) == ']' ? at + 1 : fail(at, "',' or ']' should come");
      }
    }
  }

  private int string(int start) {
    stringHadEscapes = false;
    int at = start + 1;
    while (true) {
      at = skipPlainText(at);
      int c = at(at);
      if (c == '"') {
        return at + 1;
      }
      if (c != '\\') {
        return fail(at, "a string should have closed");
      }
      stringHadEscapes = true;
      at = escape(at + 1);
      if (at == FAILED) {
        return FAILED;
      }
    }
  }

  private int skipPlainText(int start) {
    int at = start;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = Words.get(buffer, at);
      long stops =
          Words.firstEqual(word, QUOTES)
              | Words.firstEqual(word, BACKSLASHES)
              | Words.firstBelow(word, ' ');
      if (stops != 0) {
        return at + Words.firstMarked(stops);
      }
    }
    while (at(at) >= ' ' && at(at) != '"' && at(at) != '\\') {
      at++;
    }
    return at;
  }

  private int escape(int start) {
    if (at(start) != 'u') {
      return JsonEscapes.meaningOf(at(start)) >= 0
          ? start + 1
          : fail(start, "an escape should come");
    }
    for (int at = start + 1; at <= start + 4; at++) {
      if (!HexFormat.isHexDigit(at(at))) {
        return fail(at, "a hexadecimal digit should come");
      }
    }
    return start + 5;
  }

  /** Without its sign. */
  private int number(int start) {
    int at = at(start) == '0' ? start + 1 : digits(start);
    if (at != FAILED && at(at) == '.') {
      at = digits(at + 1);
    }
    if (at != FAILED && (at(at) | 0x20) == 'e') {
      at = digits(at(at + 1) == '+' || at(at + 1) == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private int digits(int start) {
    int at = start;
    for (int run = Long.BYTES; run == Long.BYTES && at + Long.BYTES <= limit; at += run) {
      long word = Words.get(buffer, at);
      run = Words.firstMarked(Words.nonDigits(word ^ Words.repeat('0')));
    }
    while (at(at) >= '0' && at(at) <= '9') {
      at++;
    }
    return at > start ? at : fail(start, "a digit should come");
  }

  private int word(int start, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (at(start + i) != word.charAt(i)) {
        return fail(start + i, "a value should come");
      }
    }
    return start + word.length();
  }

  int skipSpace(int start) {
    int at = start;
    for (int c = at(at); c <= ' ' && isSpace(c); c = at(at)) {
      at++;
    }
    return at;
  }

  private boolean isSpace(int c) {
    return c == ' ' || c == '\t' || (allowLineBreaks && LineEnds.isBreak(c));
  }

  /** Zero at the limit, which nothing accepts. */
  private int at(int position) {
    return position < limit ? buffer[position] & 0xFF : 0;
  }

  private int fail(int position, String why) {
    failedAt = position;
    failure = why;
    return FAILED;
  }
}
