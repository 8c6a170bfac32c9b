package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The strings of one JSON record into which wanted paths go on. It is reused. */
final class StringsToEnter {
  private record Contents(JsonPath path, int start, int end) {}

  private final List<Contents> strings = new ArrayList<>();
  private final Bytes text = new Bytes();
  private final Bytes value = new Bytes();

  /** Made when first needed, as its parser has strings to enter in turn. */
  private @Nullable JsonInString json;

  void clear() {
    strings.clear();
  }

  boolean isEmpty() {
    return strings.isEmpty();
  }

  /** Notes the inside of a string, unless its first character shows that it holds no fields. */
  void add(JsonPath path, byte[] buffer, int start, int end) {
    if ("{[ \\".indexOf(buffer[start]) >= 0) {
      strings.add(new Contents(path, start, end));
    }
  }

  /** Gives the record the fields in those strings, where none of a higher rank was found. */
  void addFields(byte[] buffer, int[] ranks, ScannedRecord record) {
    if (json == null) {
      json = new JsonInString(ranks.length);
    }
    for (Contents string : strings) {
      text.clear();
      JsonEscapes.unescape(buffer, string.start(), string.end(), text);
      boolean isJson = json.read(string.path(), text.array(), 0, text.length());
      for (int field = 0; isJson && field < ranks.length; field++) {
        if (json.claim(field, ranks)) {
          value.clear();
          json.appendField(field, value);
          record.replaceField(field, value);
          record.typed[field] = json.isTyped(field);
        }
      }
    }
  }
}
