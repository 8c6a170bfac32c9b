package dev.tidemark.formats.time;

import static dev.tidemark.formats.time.TextCursor.NONE;
import static dev.tidemark.formats.time.ZoneReader.NO_OFFSET;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.job.internal.Words;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * Times written as a date and a time of day: ISO 8601 and its everyday forms, RFC 1123, the times
 * of access logs, and dates with the day or the month first.
 */
final class CalendarParser extends ZonedTimeParser {
  /** A year for dates that have none, in which they all exist. */
  static final Year LEAP_YEAR = Year.of(2024);

  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final int ISO_MINUTE_LENGTH = "2024-01-31T10:00".length();

  private static final long ZERO_SECONDS_IN_UTC = Words.get(":00.000Z".getBytes(US_ASCII), 0);
  private static final long PUNCTUATION_OF_SECONDS = 0xFF000000FF0000FFL;

  private static final List<String> HALVES_OF_DAY = List.of("am", "pm", "a", "p");
  private static final List<String> AT = List.of("at");

  private final TextCursor text = new TextCursor();
  private final DateOrder order;
  private final boolean seesAllRows;
  final DateReader date;
  final ZoneReader zone;

  /** The first two words of the last ISO time, which reach to its minute, and that minute. */
  private long isoHead;

  private long isoTail;
  private long isoMinute = UNREADABLE;

  /** Whether the last time had no offset of its own. */
  boolean wasLocal;

  /** Whether any time so far had more than a date. */
  boolean sawTimeOfDay;

  CalendarParser(DateOrder order, LocalTimes localTimes) {
    this(order, localTimes, localTimes.zone, true);
  }

  private CalendarParser(
      DateOrder order, LocalTimes localTimes, ZoneId given, boolean seesAllRows) {
    super(localTimes);
    this.order = order;
    this.seesAllRows = seesAllRows;
    date = new DateReader(text, order);
    zone = new ZoneReader(text, given);
  }

  /**
   * A parser that leaves local times as they are. It does not read a time without a year or with a
   * zone's id, since those depend on the rows before.
   *
   * @param zone tells what abbreviations mean
   */
  static CalendarParser forSingleRows(DateOrder order, ZoneId zone) {
    return new CalendarParser(
        order, new LocalTimes(ZoneOffset.UTC, null, warning -> {}), zone, false);
  }

  @Override
  public long parse(byte[] bytes, int start, int end) {
    long quick =
        end - start > ISO_MINUTE_LENGTH ? parseInSameMinute(bytes, start, end) : UNREADABLE;
    return quick != UNREADABLE ? quick : parseAnyForm(bytes, start, end);
  }

  @Override
  public BlockTimeParser newBlockParser() {
    return new CalendarBlockParser(order, localTimes.zone);
  }

  @Override
  public long toInstant(long localMillis) {
    return localTimes.toInstant(localMillis);
  }

  /** Neighbouring rows mostly share their minute, so only the seconds and the offset are new. */
  private long parseInSameMinute(byte[] bytes, int start, int end) {
    if (isoMinute == UNREADABLE
        || Words.get(bytes, start) != isoHead
        || Words.get(bytes, start + Long.BYTES) != isoTail) {
      return UNREADABLE;
    }
    if (end - start == ISO_MINUTE_LENGTH + Long.BYTES) {
      long millis = secondsAndMillisInUtc(Words.get(bytes, start + ISO_MINUTE_LENGTH));
      if (millis != NONE) {
        return place(isoMinute + millis, 0);
      }
    }
    text.reset(bytes, start + ISO_MINUTE_LENGTH, end);
    long seconds = text.accept(':') ? readSeconds() : NONE;
    long offset = text.accept('Z') ? 0 : text.isAtEnd() ? NO_OFFSET : zone.readSignedOffset();
    return seconds != NONE && offset != UNREADABLE && text.isAtEnd()
        ? place(isoMinute + seconds, offset)
        : UNREADABLE;
  }

  /** The ending that most programs write, {@code :59.999Z}, happens to be one word. */
  private static long secondsAndMillisInUtc(long word) {
    long digits = word ^ ZERO_SECONDS_IN_UTC;
    if ((digits & PUNCTUATION_OF_SECONDS) != 0 || Words.bytesBelow(digits, 10) != Words.HIGH_BITS) {
      return NONE;
    }
    // With its punctuation as zeros the word spells 0SS0mmm0.
    long spelled = Words.decimalValue(digits) / 10;
    long millis = spelled / 10_000 * 1000 + spelled % 1000;
    return millis < MINUTE ? millis : NONE;
  }

  private long parseAnyForm(byte[] bytes, int start, int end) {
    text.reset(bytes, start, end);
    text.skipSpaces();
    if (!date.read()) {
      return UNREADABLE;
    }
    long timeOfDay = 0;
    if (skipToTimeOfDay()) {
      timeOfDay = readTimeOfDay();
      sawTimeOfDay = true;
    }
    long offset = zone.read();
    if (date.awaitsYear() && !text.isAtEnd() && !date.readYear()) {
      return UNREADABLE;
    }
    text.skipSpaces();
    if (timeOfDay == NONE || offset == UNREADABLE || !text.isAtEnd()) {
      return UNREADABLE;
    }
    long day = date.awaitsYear() ? date.startOfDay(localTimes.years) : date.startOfDay();
    if (day == UNREADABLE) {
      return UNREADABLE;
    }
    rememberIsoMinute(bytes, start, end, day, timeOfDay);
    long local = day + timeOfDay;
    if (zone.id != null) {
      wasLocal = false;
      return seesAllRows ? localTimes.toInstant(local, zone.id) : UNREADABLE;
    }
    return place(local, zone.meaning == null ? offset : zone.meaning.offsetMillisAt(local));
  }

  private void rememberIsoMinute(byte[] bytes, int start, int end, long day, long timeOfDay) {
    if (end - start > ISO_MINUTE_LENGTH
        && bytes[start + 4] == '-'
        && bytes[start + 13] == ':'
        && bytes[start + ISO_MINUTE_LENGTH] == ':'
        && timeOfDay < 24 * HOUR
        && timeOfDay / HOUR == 10L * (bytes[start + 11] - '0') + bytes[start + 12] - '0') {
      isoHead = Words.get(bytes, start);
      isoTail = Words.get(bytes, start + Long.BYTES);
      isoMinute = day + timeOfDay - timeOfDay % MINUTE;
    }
  }

  private long place(long local, long offset) {
    wasLocal = offset == NO_OFFSET;
    return wasLocal ? localTimes.toInstant(local) : local - offset;
  }

  private boolean skipToTimeOfDay() {
    int start = text.position;
    if (!text.acceptAnyOf("Tt:_")) {
      text.accept(',');
      text.skipSpaces();
      text.word(AT);
      text.skipSpaces();
    }
    boolean found = text.isAtDigit(0);
    text.position = found ? text.position : start;
    return found;
  }

  private long readTimeOfDay() {
    int digits = text.countDigits();
    boolean compact = digits == 4 || digits == 6;
    int hour = compact ? text.digits(2) : text.oneOrTwoDigits();
    boolean hasMinute = compact || text.acceptAnyOf(":.");
    int minute = hasMinute ? text.digits(2) : 0;
    boolean hasSeconds = compact ? digits == 6 : hasMinute && text.acceptAnyOf(":.");
    long seconds = hasSeconds ? readSeconds() : 0;
    if (hour == NONE || minute == NONE || minute > 59 || seconds == NONE) {
      return NONE;
    }
    text.skipSpaces();
    int half = readHalfOfDay();
    // "10-05" is more likely a time of day than an hour with an offset.
    if (half == NONE ? !hasMinute && text.peek() == '-' : hour < 1 || hour > 12) {
      return NONE;
    }
    long millis = (half == NONE ? hour : hour % 12 + 12 * half) * HOUR + minute * MINUTE + seconds;
    return millis <= 24 * HOUR ? millis : NONE;
  }

  /** 0 for AM or a.m., 1 for PM or p.m. */
  private int readHalfOfDay() {
    int start = text.position;
    int word = text.word(HALVES_OF_DAY);
    if (word >= 2) {
      if (!text.accept('.') || !text.acceptAnyOf("mM")) {
        text.position = start;
        return NONE;
      }
      text.accept('.');
    }
    return word == NONE ? NONE : word % 2;
  }

  /** With their fraction, in milliseconds. A leap second counts as the second before it. */
  private long readSeconds() {
    int seconds = text.digits(2);
    if (seconds == NONE || seconds > 60) {
      return NONE;
    }
    long millis = 1000L * Math.min(seconds, 59);
    if ((text.peek() == '.' || text.peek() == ',') && text.isAtDigit(1)) {
      text.position++;
      for (int weight = 100; text.isAtDigit(0); weight /= 10) {
        millis += (long) weight * text.digits(1);
      }
    }
    return millis;
  }

  @Override
  public String expectation(String value) {
    if (value.strip().matches("\\d\\d?:\\d\\d.*")) {
      return "a whole time, as its date is missing; name both columns, as in "
          + Setting.TIME
          + " date,time";
    }
    if (value.strip().matches("[3-5]\\d{4} .*")) {
      return "a date; for a spreadsheet's day number, give " + Setting.TIME_FORMAT + " excel";
    }
    CalendarParser inAnyYear =
        new CalendarParser(order, new LocalTimes(localTimes.zone, LEAP_YEAR, warning -> {}));
    if (inAnyYear.parse(value) != UNREADABLE && inAnyYear.date.awaitsYear()) {
      return localTimes.years.isKnown()
          ? "a day of its year; check " + Setting.YEAR
          : "a whole time, as its year is missing; give the first row's with " + Setting.YEAR;
    }
    return inAnyYear
        .zoneRemedy()
        .map(remedy -> "in a known zone; " + remedy)
        .or(() -> withGuessedPattern(value.strip()))
        .orElseGet(this::usualForm);
  }

  /** What to do if the last text had a zone's abbreviation that could not be used. */
  Optional<String> zoneRemedy() {
    return zone.word.isEmpty() || zone.meaning != null
        ? Optional.empty()
        : ZoneAbbreviations.remedyFor(zone.word);
  }

  private Optional<String> withGuessedPattern(String value) {
    return PatternGuess.in(value)
        .filter(guess -> guess.time().equals(value))
        .map(guess -> "in a usual form; try " + guess.settings());
  }

  private String usualForm() {
    return switch (order) {
      case DAY_FIRST -> "a time with the day first, like 31/01/2024 10:00";
      case MONTH_FIRST -> "a time with the month first, like 1/31/2024 10:00";
      case YEAR_FIRST -> "a time with the year first, like 24/01/31 10:00";
      case UNKNOWN -> "a time like 2024-01-31T10:00:00Z";
    };
  }
}
