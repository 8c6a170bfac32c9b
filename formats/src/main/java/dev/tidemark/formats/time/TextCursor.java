package dev.tidemark.formats.time;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;

/**
 * A position in the text of a time. A method that does not find what it looks for leaves the
 * position as it was.
 */
final class TextCursor {
  /** What the methods that return a number return for none. */
  static final int NONE = -1;

  private byte[] bytes = new byte[0];
  private int end;
  int position;

  void reset(byte[] text, int start, int textEnd) {
    bytes = text;
    position = start;
    end = textEnd;
  }

  boolean isAtEnd() {
    return position == end;
  }

  /** Zero at the end. */
  int peek() {
    return peek(0);
  }

  int peek(int ahead) {
    return position + ahead < end ? bytes[position + ahead] & 0xFF : 0;
  }

  boolean accept(char c) {
    boolean found = peek() == c;
    position += found ? 1 : 0;
    return found;
  }

  boolean acceptAnyOf(String characters) {
    boolean found = characters.indexOf(peek()) >= 0;
    position += found ? 1 : 0;
    return found;
  }

  /** Also the no-break spaces that spreadsheets and Java put before AM and PM. */
  boolean skipSpaces() {
    int start = position;
    for (int length = spaceLength(); length > 0; length = spaceLength()) {
      position += length;
    }
    return position > start;
  }

  private int spaceLength() {
    return switch (peek()) {
      case ' ', '\t', 0xA0 -> 1;
      case 0xC2 -> peek(1) == 0xA0 ? 2 : 0;
      case 0xE2 -> peek(1) == 0x80 && peek(2) == 0xAF ? 3 : 0;
      default -> 0;
    };
  }

  boolean isAtDigit(int ahead) {
    int c = peek(ahead);
    return c >= '0' && c <= '9';
  }

  int countDigits() {
    int count = 0;
    while (isAtDigit(count)) {
      count++;
    }
    return count;
  }

  /** Exactly that many digits, whatever follows them. */
  int digits(int count) {
    int value = 0;
    for (int i = 0; i < count; i++) {
      if (!isAtDigit(i)) {
        return NONE;
      }
      value = 10 * value + peek(i) - '0';
    }
    position += count;
    return value;
  }

  int oneOrTwoDigits() {
    int count = countDigits();
    return count == 1 || count == 2 ? digits(count) : NONE;
  }

  boolean isAtLetter() {
    int lower = peek() | 0x20;
    return lower >= 'a' && lower <= 'z';
  }

  /** Takes the letters here if they spell one of the words, in any case; returns its index. */
  int word(List<String> words) {
    return word(words, Integer.MAX_VALUE);
  }

  /** Like {@link #word(List)}, and takes a word cut short if that many letters are left of it. */
  int word(List<String> words, int leastLetters) {
    int start = position;
    while (isAtLetter()) {
      position++;
    }
    int length = position - start;
    for (int index = 0; index < words.size() && length > 0; index++) {
      String word = words.get(index);
      if (length <= word.length()
          && length >= Math.min(leastLetters, word.length())
          && spells(start, length, word)) {
        return index;
      }
    }
    position = start;
    return NONE;
  }

  private boolean spells(int start, int length, String word) {
    for (int i = 0; i < length; i++) {
      if ((bytes[start + i] | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Takes a word, or a zone's id like America/Port-au-Prince. */
  String name() {
    int start = position;
    boolean isId = false;
    while (isAtLetter()
        || peek() == '/'
        || (isId && (isAtDigit(0) || "_+-".indexOf(peek()) >= 0))) {
      isId |= peek() == '/';
      position++;
    }
    return new String(bytes, start, position - start, US_ASCII);
  }

  /** Takes the rest of the text if it stands in those brackets. */
  boolean acceptRestWithin(char open, char close) {
    boolean found = peek() == open && bytes[end - 1] == close;
    position = found ? end : position;
    return found;
  }
}
