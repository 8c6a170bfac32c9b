package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A well-formed JSON value where it lies in an array of bytes. It serves to take a record apart
 * before a scanner reads the pieces, which keep their bytes exactly. One thread uses a value and
 * its parts.
 */
public final class JsonValue {

  private static final Pattern INDEX = Pattern.compile("\\[(\\d{0,9})]\\.?");

  private final JsonParser parser;
  final byte[] bytes;
  final int start;
  final int end;

  private JsonValue(JsonParser parser, byte[] bytes, int start, int end) {
    this.parser = parser;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** Null unless those bytes are one JSON value, with any space around it. */
  public static @Nullable JsonValue parse(byte[] bytes, int from, int to) {
    JsonParser parser = new JsonParser(true, JsonPath.NO_FIELDS, 0);
    parser.setText(bytes, to);
    int start = parser.skipSpace(from);
    int end = parser.skipValue(start, 0);
    return end == JsonParser.FAILED || parser.skipSpace(end) != to
        ? null
        : new JsonValue(parser, bytes, start, end);
  }

  boolean isObject() {
    return bytes[start] == '{';
  }

  boolean isArray() {
    return bytes[start] == '[';
  }

  boolean isString() {
    return bytes[start] == '"';
  }

  boolean isNull() {
    return bytes[start] == 'n';
  }

  /** What it is as a field: a string's contents, or any other value's JSON. Null for a null. */
  public byte @Nullable [] asField() {
    if (!isString()) {
      return isNull() ? null : Arrays.copyOfRange(bytes, start, end);
    }
    Bytes contents = new Bytes();
    JsonEscapes.unescape(bytes, start + 1, end - 1, contents);
    return Arrays.copyOf(contents.array(), contents.length());
  }

  /** The same as text, which is empty for a null. */
  String text() {
    byte[] field = asField();
    return field == null ? "" : Texts.decode(field, 0, field.length);
  }

  /** Empty unless it is a whole number, or a string that spells one. */
  OptionalLong asLong() {
    try {
      return OptionalLong.of(Long.parseLong(text()));
    } catch (NumberFormatException other) {
      return OptionalLong.empty();
    }
  }

  void appendTo(Bytes json) {
    json.append(bytes, start, end - start);
  }

  /** A member of an object. Its name is a string. */
  record Member(JsonValue name, JsonValue value) {}

  /** By name, in their order. A value other than an object has none. */
  Map<String, Member> members() {
    Map<String, Member> members = new LinkedHashMap<>();
    for (int at = parser.skipSpace(start + 1); isObject() && at < end - 1; ) {
      JsonValue name = partAt(at);
      JsonValue value = partAt(afterPunctuation(name));
      members.put(name.text(), new Member(name, value));
      at = afterPunctuation(value);
    }
    return members;
  }

  /** Null if the member is absent or null. */
  static @Nullable JsonValue valueOf(Map<String, Member> members, String name) {
    Member member = members.get(name);
    return member == null || member.value.isNull() ? null : member.value;
  }

  /** A value other than an array has none. */
  void forEachItem(Consumer<JsonValue> action) {
    for (int at = parser.skipSpace(start + 1); isArray() && at < end - 1; ) {
      JsonValue item = partAt(at);
      action.accept(item);
      at = afterPunctuation(item);
    }
  }

  private JsonValue partAt(int at) {
    return new JsonValue(parser, bytes, at, parser.skipValue(at, 0));
  }

  private int afterPunctuation(JsonValue part) {
    return parser.skipSpace(parser.skipSpace(part.end) + 1);
  }

  /**
   * Finds the values at a path like {@code a.b[0].c}, where {@code []} stands for every item of an
   * array. Names match as those of columns do. Returns false if some step led nowhere.
   */
  public boolean find(String path, Consumer<JsonValue> found) {
    if (path.isEmpty()) {
      found.accept(this);
      return true;
    }
    Matcher index = INDEX.matcher(path);
    return index.lookingAt()
        ? findInItems(index.group(1), path.substring(index.end()), found)
        : findInMembers(path, found);
  }

  private boolean findInItems(String index, String rest, Consumer<JsonValue> found) {
    int[] seen = {0};
    int[] matched = {0};
    forEachItem(
        item -> {
          boolean isMeant = index.isEmpty() || seen[0] == Integer.parseInt(index);
          matched[0] += isMeant && item.find(rest, found) ? 1 : 0;
          seen[0]++;
        });
    return isArray() && matched[0] == (index.isEmpty() ? seen[0] : 1);
  }

  /** A literal name with dots beats nesting, and then the exact case wins. */
  private boolean findInMembers(String path, Consumer<JsonValue> found) {
    JsonValue best = null;
    int bestLength = 0;
    for (Map.Entry<String, Member> member : members().entrySet()) {
      String name = member.getKey();
      boolean isFirstStep =
          path.regionMatches(true, 0, name, 0, name.length())
              && (path.length() == name.length() || ".[".indexOf(path.charAt(name.length())) >= 0);
      if (isFirstStep
          && !name.isEmpty()
          && (name.length() > bestLength
              || (name.length() == bestLength && path.startsWith(name)))) {
        best = member.getValue().value;
        bestLength = name.length();
      }
    }
    return best != null
        && best.find(
            path.substring(bestLength + (path.startsWith(".", bestLength) ? 1 : 0)), found);
  }
}
