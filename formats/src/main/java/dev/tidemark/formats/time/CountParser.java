package dev.tidemark.formats.time;

import dev.tidemark.job.internal.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Times as a count of days, or of ticks of 100 ns. Such a count is never detected. */
final class CountParser extends ZonedTimeParser {
  private static final long DAY_MILLIS = 86_400_000;
  private static final long YEAR_10000 = 253_402_300_800_000L;

  /** From this many decimals on, a day's fraction tells one second from the next. */
  private static final int DECIMALS_TO_THE_SECOND = 5;

  /** What is counted, and from when. */
  enum Count {
    /** Spreadsheets disagree on the days before March 1900. */
    EXCEL("excel", "a spreadsheet's day number", LocalDate.of(1899, 12, 30), 61),
    EPOCH_DAYS("epoch-days", "a number of days since 1970", LocalDate.EPOCH, -719_162),
    /** Windows writes 0 for no time. */
    FILETIME("filetime", "a Windows FILETIME", LocalDate.of(1601, 1, 1), 1),
    DOTNET_TICKS("dotnet-ticks", "a number of .NET ticks", LocalDate.of(1, 1, 1), 1);

    final String option;
    final String description;
    private final long originMillis;
    private final BigDecimal least;

    Count(String option, String description, LocalDate origin, long least) {
      this.option = option;
      this.description = description;
      this.originMillis = origin.toEpochDay() * DAY_MILLIS;
      this.least = BigDecimal.valueOf(least);
    }

    private boolean isOfDays() {
      return this == EXCEL || this == EPOCH_DAYS;
    }

    /** Whether that count is a time from 1980 to 2069. */
    boolean isPlausible(double count) {
      double days =
          (isOfDays() ? count : count / 1e4 / DAY_MILLIS) + (double) originMillis / DAY_MILLIS;
      return days >= 3652 && days < 36_525;
    }
  }

  private final Count count;
  private final CalendarParser clock =
      CalendarParser.forSingleRows(DateOrder.UNKNOWN, ZoneOffset.UTC);

  CountParser(Count count, LocalTimes localTimes) {
    super(localTimes);
    this.count = count;
  }

  @Override
  public long parse(byte[] bytes, int start, int end) {
    BigDecimal millis = millisOf(Texts.decode(bytes, start, end).strip());
    if (millis == null
        || millis.compareTo(BigDecimal.valueOf(YEAR_10000 - count.originMillis)) >= 0) {
      return UNREADABLE;
    }
    long time = count.originMillis + millis.longValue();
    return count == Count.FILETIME ? time : localTimes.toInstant(time);
  }

  /** Since the count's origin. A time in two columns has its time of day after a space. */
  private @Nullable BigDecimal millisOf(String text) {
    String[] parts = count.isOfDays() ? text.split(" ", 2) : new String[] {text};
    BigDecimal value = EpochParser.number(parts[0]).orElse(null);
    if (value == null || value.compareTo(count.least) < 0) {
      return null;
    }
    if (!count.isOfDays()) {
      return value.movePointLeft(4).setScale(0, RoundingMode.FLOOR);
    }
    if (parts.length == 1) {
      return millisOfDays(value);
    }
    BigDecimal timeOfDay = value.stripTrailingZeros().scale() > 0 ? null : millisOfClock(parts[1]);
    return timeOfDay == null ? null : millisOfDays(value).add(timeOfDay);
  }

  /** For a fraction of a day, or a time like 9:30 PM. */
  private @Nullable BigDecimal millisOfClock(String text) {
    if (text.indexOf(':') < 0) {
      return EpochParser.number(text)
          .filter(fraction -> fraction.signum() >= 0 && fraction.compareTo(BigDecimal.ONE) < 0)
          .map(CountParser::millisOfDays)
          .orElse(null);
    }
    long millis = clock.parse("1970-01-01 " + text);
    return millis == UNREADABLE || !clock.wasLocal ? null : BigDecimal.valueOf(millis);
  }

  /** 08:00 is written as .33333 or .333333333, which must not fall into the hour before. */
  private static BigDecimal millisOfDays(BigDecimal days) {
    BigDecimal day = BigDecimal.valueOf(DAY_MILLIS);
    BigDecimal millis = days.multiply(day);
    BigDecimal wholeSecond = millis.setScale(-3, RoundingMode.HALF_UP);
    boolean isThatSecond =
        days.scale() >= DECIMALS_TO_THE_SECOND
            && wholeSecond.divide(day, days.scale(), RoundingMode.HALF_UP).compareTo(days) == 0;
    return isThatSecond ? wholeSecond : millis.setScale(0, RoundingMode.HALF_UP);
  }

  @Override
  public String expectation(String text) {
    return count.description;
  }
}
