package dev.tidemark.job.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The bytes of a key, or of a row's text fields: its columns in UTF-8, with a zero byte between
 * them, so that ordering the bytes orders by the first column, then the second. Bytes 0 and 1
 * within a column are escaped in a way that keeps that order.
 */
public final class Keys {
  public static final byte SEPARATOR = 0;
  private static final byte ESCAPE = 1;

  private Keys() {}

  public static void appendColumn(String text, Bytes key) {
    int start = key.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ESCAPE || c >= 0x80) {
        key.truncate(start);
        appendEscaped(text.getBytes(UTF_8), key);
        return;
      }
      key.append(c);
    }
  }

  private static void appendEscaped(byte[] utf8, Bytes key) {
    for (byte b : utf8) {
      if (b == SEPARATOR || b == ESCAPE) {
        key.append(ESCAPE);
        key.append(b + 1);
      } else {
        key.append(b);
      }
    }
  }

  /** Appends the UTF-8 of the column at {@code start}, and returns where the next one starts. */
  public static int readColumn(Bytes key, int start, Bytes column) {
    byte[] bytes = key.array();
    int position = start;
    while (position < key.length() && (bytes[position] & 0xFF) > ESCAPE) {
      position++;
    }
    column.append(bytes, Math.min(start, key.length()), position - start);
    for (; position < key.length() && bytes[position] != SEPARATOR; position++) {
      column.append(bytes[position] == ESCAPE ? bytes[++position] - 1 : bytes[position]);
    }
    return position + 1;
  }

  /** Whether all columns of the key are empty. */
  public static boolean isEmpty(byte[] key, int start, int length) {
    for (int at = start; at < start + length; at++) {
      if (key[at] != SEPARATOR) {
        return false;
      }
    }
    return true;
  }

  /** The text of a key that has one column. */
  public static String text(Bytes key) {
    Bytes column = new Bytes();
    readColumn(key, 0, column);
    return column.toString();
  }
}
