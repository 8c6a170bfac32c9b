package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;

/**
 * Finds wanted fields in JSON that is the text of a string, such as the line that a container's
 * runtime has wrapped. Other text has no fields, as a number has none.
 */
final class JsonInString {
  private final JsonParser parser;
  private final ScannedRecord found;

  JsonInString(int fields) {
    parser = new JsonParser(true, JsonPath.NO_FIELDS, fields);
    found = new ScannedRecord(fields);
  }

  /** Reads the text of the string at that path. Returns false if it is not one object or array. */
  boolean read(JsonPath path, byte[] text, int from, int to) {
    parser.setText(text, to);
    int start = parser.skipSpace(from);
    boolean hasParts = start < to && (text[start] == '{' || text[start] == '[');
    int end = hasParts ? parser.parse(path, text, start, to, found) : JsonParser.FAILED;
    if (end == JsonParser.FAILED || parser.skipSpace(end) != to) {
      return false;
    }
    found.setData(text, from, to, 0);
    parser.decodeFields();
    return true;
  }

  /** Takes the field if the text had it with at least the rank so far, which it then raises. */
  boolean claim(int field, int[] ranks) {
    boolean wins = parser.rank(field) > 0 && parser.rank(field) >= ranks[field];
    ranks[field] = Math.max(ranks[field], parser.rank(field));
    return wins;
  }

  void appendField(int field, Bytes target) {
    target.append(found.bytes, found.starts[field], found.ends[field] - found.starts[field]);
  }

  boolean isTyped(int field) {
    return found.typed[field];
  }
}
