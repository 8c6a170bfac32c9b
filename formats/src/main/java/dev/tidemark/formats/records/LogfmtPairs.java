package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the {@code key=value} pairs of one line, and passes over any other words. A value
 * with spaces is in quotes, and has the escapes of JSON.
 */
final class LogfmtPairs {
  private final String line;
  private int keyStart;
  private int keyEnd;
  private int position;
  private boolean hasOpenQuote;

  LogfmtPairs(String written) {
    line = Colours.removeFrom(written);
    // A syslog's priority stands right before the first key.
    int priorityEnd = line.startsWith("<") ? line.indexOf('>') : -1;
    position = priorityEnd <= "<191".length() ? priorityEnd + 1 : 0;
  }

  /** Whether the line's first word is a pair. */
  static boolean startsWithPair(String line) {
    LogfmtPairs pairs = new LogfmtPairs(line);
    int start = pairs.position;
    return pairs.next() && pairs.keyStart == start;
  }

  /** The time that a line has in front of its pairs, or null. */
  static @Nullable String leadingTime(String line) {
    if (startsWithPair(line)) {
      return null;
    }
    Matcher time = LogPatterns.LEADING_TIME.matcher(Colours.removeFrom(line));
    return time.lookingAt() ? time.group(1) : null;
  }

  /** Moves to the next pair, if there is one. */
  boolean next() {
    while (position < line.length()) {
      keyStart = position;
      while (position < line.length() && isInKey(line.charAt(position))) {
        position++;
      }
      keyEnd = position;
      if (keyEnd > keyStart && line.startsWith("=", position)) {
        position++;
        hasOpenQuote = !skipValue();
        return true;
      }
      if (line.startsWith(" ", position) || line.startsWith("\t", position)) {
        position++;
      } else if (!skipValue() || position == keyEnd) {
        position = keyEnd + 1;
      }
    }
    return false;
  }

  private static boolean isInKey(char c) {
    return c > ' ' && c != '=' && c != '"';
  }

  /** Returns false if the value opens a quote that does not close. */
  private boolean skipValue() {
    if (!line.startsWith("\"", position)) {
      while (position < line.length() && line.charAt(position) > ' ') {
        position++;
      }
      return true;
    }
    for (position++; position < line.length(); position++) {
      if (line.charAt(position) == '\\') {
        position++;
      } else if (line.charAt(position) == '"') {
        position++;
        return true;
      }
    }
    position = line.length();
    return false;
  }

  /** Whether the line ends within this pair's value. */
  boolean hasOpenQuote() {
    return hasOpenQuote;
  }

  boolean hasKey(String name, boolean inAnyCase) {
    return keyEnd - keyStart == name.length()
        && line.regionMatches(inAnyCase, keyStart, name, 0, name.length());
  }

  String key() {
    return line.substring(keyStart, keyEnd);
  }

  String value() {
    String written = line.substring(keyEnd + 1, position);
    if (!written.startsWith("\"") || hasOpenQuote) {
      return written;
    }
    String inside = written.substring(1, written.length() - 1);
    if (inside.indexOf('\\') < 0) {
      return inside;
    }
    byte[] bytes = written.getBytes(UTF_8);
    JsonValue string = JsonValue.parse(bytes, 0, bytes.length);
    // Go also writes escapes like \x1b, which stay as they are.
    return string != null ? string.text() : inside.replaceAll("\\\\([\"\\\\])", "$1");
  }
}
