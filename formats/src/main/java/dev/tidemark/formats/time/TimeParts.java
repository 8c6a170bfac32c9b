package dev.tidemark.formats.time;

import java.util.ArrayList;
import java.util.List;

/** Puts together a time that stands in several columns, such as a date and a time of day. */
public final class TimeParts {
  private static final int DATE_PARTS = 3;
  private static final int CLOCK_PARTS = 3;

  /** As spreadsheets and databases export a date. */
  private static final List<String> MIDNIGHTS =
      List.of(" 00:00:00", "T00:00:00", " 00:00:00.000", " 00:00", " 0:00");

  private TimeParts() {}

  /**
   * The text for a parser of that format. A pattern gets the parts with a space between them. Empty
   * if a part is, so that a date without its time does not pass for midnight.
   */
  public static String join(List<String> parts, boolean isForPattern) {
    List<String> plain = new ArrayList<>(parts.size());
    for (String part : parts) {
      if (part.isBlank()) {
        return "";
      }
      plain.add(isForPattern ? part.strip() : withoutZeroFraction(part.strip()));
    }
    if (isForPattern) {
      return String.join(" ", plain);
    }
    StringBuilder text = new StringBuilder();
    int next = appendDate(plain, text);
    next = appendClock(plain, next, text);
    plain.subList(next, plain.size()).forEach(rest -> text.append(' ').append(rest));
    return text.toString();
  }

  /** Data frames write whole numbers as 7.0 once a column has a missing value. */
  private static String withoutZeroFraction(String part) {
    String whole = part.endsWith(".0") ? part.substring(0, part.length() - 2) : part;
    return isNumber(whole, 1, 8) ? whole : part;
  }

  /** Returns how many parts it took. */
  private static int appendDate(List<String> parts, StringBuilder text) {
    String first = parts.get(0);
    if (isNumber(first, 4, 4)) {
      text.append(first).append('-').append(parts.get(1)).append('-');
      text.append(parts.size() < DATE_PARTS ? "1" : parts.get(2));
      return Math.min(parts.size(), DATE_PARTS);
    }
    if (parts.size() >= DATE_PARTS && isNumber(parts.get(2), 4, 4) && isDayOrMonth(first)) {
      text.append(String.join("/", parts.subList(0, DATE_PARTS)));
      return DATE_PARTS;
    }
    if (isDayOrMonth(first)) {
      text.append(first)
          .append(isNumber(first + parts.get(1), 2, 4) ? '/' : ' ')
          .append(parts.get(1));
      return 2;
    }
    text.append(first);
    for (String midnight : MIDNIGHTS) {
      if (first.endsWith(midnight)) {
        text.setLength(first.length() - midnight.length());
      }
    }
    return 1;
  }

  private static boolean isDayOrMonth(String part) {
    return isNumber(part, 1, 2) || part.chars().allMatch(Character::isLetter);
  }

  /** Takes an hour, a minute and a second, as far as there are any. Returns the next part. */
  private static int appendClock(List<String> parts, int from, StringBuilder text) {
    int next = from;
    for (; next < Math.min(parts.size(), from + CLOCK_PARTS); next++) {
      String part = parts.get(next);
      int point = next == from + CLOCK_PARTS - 1 ? part.indexOf('.') : -1;
      String whole = point < 0 ? part : part.substring(0, point);
      if (!isNumber(whole, 1, 2)) {
        break;
      }
      text.append(next == from ? ' ' : ':').append(whole.length() == 1 ? "0" : "").append(part);
    }
    text.append(next == from + 1 ? ":00" : "");
    return next;
  }

  /**
   * Whether a column's values are times of day that have lost their leading zeros, like 930. Among
   * them 5 means 00:05, and must not be read as an hour.
   */
  public static boolean lacksLeadingZeros(List<String> values) {
    return values.stream()
        .map(value -> withoutZeroFraction(value.strip()))
        .anyMatch(value -> isNumber(value, 3, 3) || isNumber(value, 5, 5));
  }

  private static boolean isNumber(String part, int leastDigits, int mostDigits) {
    if (part.length() < leastDigits || part.length() > mostDigits) {
      return false;
    }
    for (int at = 0; at < part.length(); at++) {
      if (part.charAt(at) < '0' || part.charAt(at) > '9') {
        return false;
      }
    }
    return true;
  }
}
