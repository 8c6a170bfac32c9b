package dev.tidemark.formats.time;

import static dev.tidemark.formats.time.TextCursor.NONE;

import java.time.LocalDate;
import java.time.Month;
import java.time.MonthDay;
import java.time.Year;
import java.util.List;

/** Reads the date at the start of a time's text. */
final class DateReader {
  /** How the last date was written. */
  enum Shape {
    YEAR_FIRST,
    MONTH_NAME,
    /** Two small numbers and then the year, which only a {@link DateOrder} can settle. */
    NUMBERS,
    /** The same with dots, which no country writes month first. */
    DOTTED_NUMBERS
  }

  private static final List<String> MONTHS =
      List.of(
          "january february march april may june july august september october november december"
              .split(" ", -1));
  private static final List<String> WEEKDAYS =
      List.of("monday tuesday wednesday thursday friday saturday sunday".split(" ", -1));
  private static final List<String> ORDINAL_ENDINGS = List.of("st", "nd", "rd", "th");
  private static final int ABBREVIATED = 3;

  /** Two-digit years from here on are in the 1900s, as in POSIX. */
  private static final int PIVOT_YEAR = 69;

  private final TextCursor text;
  private final DateOrder order;
  private int month;

  int year;
  int day;

  Shape shape = Shape.YEAR_FIRST;
  boolean hasShortYear;

  DateReader(TextCursor text, DateOrder order) {
    this.text = text;
    this.order = order;
  }

  boolean read() {
    year = NONE;
    hasShortYear = false;
    if (text.word(WEEKDAYS, ABBREVIATED) != NONE) {
      skipPunctuation();
    }
    int digits = text.countDigits();
    if (digits == 0) {
      return readMonthNameFirst();
    }
    return digits > 2 ? readYearFirst(digits) : readSmallNumberFirst();
  }

  /** In {@code Wed Jan 31 10:00:00 2024} the year comes after the time. Syslog has none. */
  boolean awaitsYear() {
    return year == NONE;
  }

  boolean readYear() {
    int digits = text.countDigits();
    if (digits == 2) {
      int value = text.digits(2);
      hasShortYear = true;
      year = value + (value >= PIVOT_YEAR ? 1900 : 2000);
    } else {
      year = digits == 4 ? text.digits(4) : NONE;
    }
    return year != NONE;
  }

  /** As milliseconds since 1970, or {@link TimeParser#UNREADABLE} if there is no such date. */
  long startOfDay() {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return TimeParser.UNREADABLE;
    }
    return LocalDate.of(year, month, day).toEpochDay() * 86_400_000;
  }

  /** The same for a date that has no year. */
  long startOfDay(MissingYears years) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).maxLength()) {
      return TimeParser.UNREADABLE;
    }
    LocalDate date = years.dateOf(MonthDay.of(month, day));
    return date == null ? TimeParser.UNREADABLE : date.toEpochDay() * 86_400_000;
  }

  private boolean readYearFirst(int digits) {
    shape = Shape.YEAR_FIRST;
    year = text.digits(4);
    if (digits == 8 || digits == 12 || digits == 14) {
      month = text.digits(2);
      day = text.digits(2);
      return true;
    }
    if (digits != 4 || !text.acceptAnyOf("-/.")) {
      return false;
    }
    month = text.isAtLetter() ? monthName() : text.oneOrTwoDigits();
    day = text.acceptAnyOf("-/.") ? text.oneOrTwoDigits() : NONE;
    return day != NONE;
  }

  private boolean readSmallNumberFirst() {
    if (order == DateOrder.YEAR_FIRST && readShortYearFirst()) {
      return true;
    }
    int first = text.oneOrTwoDigits();
    text.word(ORDINAL_ENDINGS);
    int mark = text.peek();
    skipPunctuation();
    if (text.isAtLetter()) {
      shape = Shape.MONTH_NAME;
      day = first;
      month = monthName();
      // In 31/Jan/24:14:05:06 the number before the colon is the year.
      return (text.peek() == ' ' && isBeforeTimeOfDay()) || readYearAfterPunctuation();
    }
    int second = text.oneOrTwoDigits();
    if ("-/.".indexOf(mark) < 0) {
      return false;
    }
    shape = mark == '.' ? Shape.DOTTED_NUMBERS : Shape.NUMBERS;
    day = order == DateOrder.MONTH_FIRST ? second : first;
    month = order == DateOrder.MONTH_FIRST ? first : second;
    boolean isSettled =
        order == DateOrder.DAY_FIRST || order == DateOrder.MONTH_FIRST || first == second;
    if (!text.accept((char) mark)) {
      return isSettled && text.peek() == ' ' && isBeforeTimeOfDay();
    }
    if (text.peek() == ' ' && isBeforeTimeOfDay()) {
      return isSettled;
    }
    text.skipSpaces();
    return readYear() && isSettled;
  }

  private boolean readShortYearFirst() {
    int start = text.position;
    shape = Shape.YEAR_FIRST;
    if (readYear() && text.acceptAnyOf("-/.")) {
      month = text.isAtLetter() ? monthName() : text.oneOrTwoDigits();
      day = text.acceptAnyOf("-/.") ? text.oneOrTwoDigits() : NONE;
      if (day != NONE && !text.isAtDigit(0)) {
        return true;
      }
    }
    text.position = start;
    year = NONE;
    return false;
  }

  private boolean readMonthNameFirst() {
    shape = Shape.MONTH_NAME;
    month = monthName();
    skipPunctuation();
    day = text.oneOrTwoDigits();
    text.word(ORDINAL_ENDINGS);
    return isBeforeTimeOfDay() ? day != NONE : readYearAfterPunctuation();
  }

  private boolean isBeforeTimeOfDay() {
    int start = text.position;
    skipPunctuation();
    int digits = text.countDigits();
    boolean found = digits <= 2 && text.peek(digits) == ':';
    text.position = start;
    return found;
  }

  private boolean readYearAfterPunctuation() {
    skipPunctuation();
    return readYear();
  }

  /** From 1, or 0 if there is none here. */
  private int monthName() {
    return text.word(MONTHS, ABBREVIATED) + 1;
  }

  private void skipPunctuation() {
    text.acceptAnyOf("-/.");
    text.accept(',');
    text.skipSpaces();
  }
}
