package dev.tidemark.formats.time;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.time.CountParser.Count;
import dev.tidemark.formats.time.DateReader.Shape;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.math.BigDecimal;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detects a column's time format from a sample of its values. If they do not settle the epoch unit,
 * or the order of day, month and year, it refuses to guess.
 */
public final class TimeDetector {
  private static final String AT_MIDNIGHT =
      "; each is at midnight, unless you also name a column with the time of day, as in "
          + Setting.TIME
          + " date,time";

  private static final int ENOUGH_VALUES = 50;
  private static final int MOST_UNREADABLE = 10_000;

  /** How far one reading must outnumber the other for the rest to be mere bad rows. */
  private static final int CLEAR_MAJORITY = 5;

  /**
   * A format, and how to tell the user of it.
   *
   * @param assumptions null if the values can mean only one thing
   */
  public record Decision(TimeFormat format, @Nullable String assumptions) {}

  private final ZoneId zone;
  private final CalendarParser dayFirst;
  private final CalendarParser monthFirst;
  private final CalendarParser yearFirst;
  private final Map<EpochUnit, Integer> epochUnits = new EnumMap<>(EpochUnit.class);
  private final Map<Count, Integer> counts = new EnumMap<>(Count.class);
  private final ShortYears shortYears = new ShortYears();
  private int withoutYear;
  private @Nullable String zoneDoubt;
  private @Nullable String firstUnreadable;
  private int numbers;
  private int compactDates;
  private int dates;
  private int onlyDayFirst;
  private int onlyMonthFirst;
  private int unreadable;
  private boolean anyLocal;
  private boolean anyShortYear;
  private String firstNumber = "";
  private String firstDate = "";
  private @Nullable String eitherOrder;
  private Shape shape = Shape.YEAR_FIRST;

  /**
   * @param zone the user's, for times without an offset
   */
  public TimeDetector(ZoneId zone) {
    this.zone = zone;
    dayFirst = parser(DateOrder.DAY_FIRST, zone);
    monthFirst = parser(DateOrder.MONTH_FIRST, zone);
    yearFirst = parser(DateOrder.YEAR_FIRST, zone);
  }

  private static CalendarParser parser(DateOrder order, ZoneId zone) {
    return new CalendarParser(order, new LocalTimes(zone, CalendarParser.LEAP_YEAR, warning -> {}));
  }

  /** Whether the text could be a time in some form, as opposed to a column's name. */
  public static boolean couldBeTime(String text) {
    return couldBeTime(text, ZoneOffset.UTC);
  }

  /** The same where the text may end in an abbreviation of that zone. */
  public static boolean couldBeTime(String text, ZoneId zone) {
    TimeDetector detector = new TimeDetector(zone);
    detector.offer(text);
    return detector.hasReadableValue();
  }

  public void offer(String text) {
    BigDecimal number = isMostlyDigits(text) ? EpochParser.number(text).orElse(null) : null;
    if (number != null) {
      offerNumber(text, number);
    } else if (!text.isEmpty()) {
      offerDate(text);
    }
  }

  /** Spares a date the exception that reading it as a number would throw. */
  private static boolean isMostlyDigits(String text) {
    return text.indexOf(':') < 0 && text.indexOf('/') < 0 && text.lastIndexOf('-') <= 0;
  }

  private void offerNumber(String text, BigDecimal number) {
    firstNumber = numbers++ == 0 ? text : firstNumber;
    EpochUnit.plausibleFor(number.doubleValue())
        .ifPresent(unit -> epochUnits.merge(unit, 1, Integer::sum));
    for (Count count : Count.values()) {
      counts.merge(count, count.isPlausible(number.doubleValue()) ? 1 : 0, Integer::sum);
    }
    boolean century = text.startsWith("19") || text.startsWith("20");
    // Ten digits may be yyyyMMddHH, which is not read but must not pass for epoch seconds either.
    if (century
        && dayFirst.parse(text.length() == 10 ? text + "00" : text) != TimeParser.UNREADABLE) {
      compactDates++;
    }
  }

  private void offerDate(String text) {
    long asDayFirst = dayFirst.parse(text);
    long asMonthFirst = monthFirst.parse(text);
    if (asDayFirst == TimeParser.UNREADABLE && asMonthFirst == TimeParser.UNREADABLE) {
      firstUnreadable = unreadable++ == 0 ? text : firstUnreadable;
      return;
    }
    CalendarParser parser = asDayFirst == TimeParser.UNREADABLE ? monthFirst : dayFirst;
    firstDate = dates++ == 0 ? text : firstDate;
    anyLocal |= parser.wasLocal;
    anyShortYear |= parser.date.hasShortYear;
    withoutYear += parser.date.awaitsYear() ? 1 : 0;
    if (parser.date.hasShortYear && parser.date.shape != Shape.MONTH_NAME) {
      shortYears.add(yearFirst.parse(text), asDayFirst, asMonthFirst);
    }
    if (zoneDoubt == null) {
      zoneDoubt = parser.zone.abbreviations.doubtAbout(parser.zone.word).orElse(null);
    }
    shape = parser.date.shape.compareTo(shape) > 0 ? parser.date.shape : shape;
    onlyDayFirst += asMonthFirst == TimeParser.UNREADABLE ? 1 : 0;
    onlyMonthFirst += asDayFirst == TimeParser.UNREADABLE ? 1 : 0;
    if (asDayFirst != asMonthFirst && eitherOrder == null) {
      eitherOrder = text;
    }
  }

  public boolean hasReadableValue() {
    return numbers + dates > 0;
  }

  /** How many values it was shown that are no time at all. */
  public int unreadable() {
    return unreadable;
  }

  /** Whether further values would not change the decision. */
  public boolean hasSeenEnough() {
    if (numbers + dates < ENOUGH_VALUES) {
      return unreadable >= MOST_UNREADABLE;
    }
    return numbers > dates
        || (!shortYears.mayBeYearFirst()
            && (shape != Shape.NUMBERS || onlyDayFirst + onlyMonthFirst >= ENOUGH_VALUES));
  }

  /**
   * The format that the values so far point to.
   *
   * @param setting the one that settles a doubt
   * @param firstYear the user's, for times that have none
   * @param related the format of a related column or file, as evidence where this one has none
   * @throws IllegalArgumentException if the values are ambiguous
   */
  public Decision decide(Setting setting, @Nullable Year firstYear, @Nullable TimeFormat related) {
    if (numbers > dates) {
      return decideNumbers(setting);
    }
    if (dates == 0 && firstUnreadable != null) {
      refuseUnknownZone(firstUnreadable);
    }
    boolean lacksYears = 2 * withoutYear > dates;
    if (lacksYears && firstYear == null) {
      throw new IllegalArgumentException(
          Texts.quote(firstDate) + " has no year; give the first row's with " + Setting.YEAR);
    }
    DateOrder order = decideOrder(setting, related == null ? DateOrder.UNKNOWN : related.order());
    String form =
        switch (order) {
          case DAY_FIRST -> "dates with the day first";
          case MONTH_FIRST -> "dates with the month first";
          case YEAR_FIRST -> "dates with the year first";
          case UNKNOWN -> shape == Shape.YEAR_FIRST ? "ISO 8601" : "dates";
        };
    TimeFormat format = TimeFormat.calendar(order);
    if (order != DateOrder.UNKNOWN) {
      long example = format.newParser(zone, firstYear, warning -> {}).parse(firstDate);
      form +=
          example == TimeParser.UNREADABLE
              ? ""
              : " (" + firstDate + " is " + Texts.time(example) + ")";
    }
    boolean isDateAlone = !dayFirst.sawTimeOfDay && !monthFirst.sawTimeOfDay;
    String assumed =
        (anyLocal ? inZone(zone) : "")
            + (isDateAlone && setting == Setting.TIME_FORMAT ? AT_MIDNIGHT : "")
            + (anyShortYear ? "; two-digit years are 1969 to 2068" : "")
            + (lacksYears ? "; the first is in " + firstYear : "")
            + (zoneDoubt == null ? "" : "; " + zoneDoubt);
    boolean isCertain = order == DateOrder.UNKNOWN && assumed.isEmpty();
    return new Decision(format, isCertain ? null : form + assumed);
  }

  private void refuseUnknownZone(String text) {
    CalendarParser parser = parser(DateOrder.DAY_FIRST, zone);
    parser.parse(text);
    Optional<String> remedy = parser.zoneRemedy();
    if (remedy.isPresent()) {
      throw new IllegalArgumentException(
          Texts.quote(text) + " is not in a known zone; " + remedy.get());
    }
  }

  /** The first of those counts that most numbers would be an ordinary time in. */
  private Optional<Count> likelyAmong(Count... candidates) {
    return Stream.of(candidates)
        .filter(count -> 2 * counts.getOrDefault(count, 0) > numbers)
        .findFirst();
  }

  private static String inZone(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC)
        ? ", in UTC (" + Setting.ZONE + " sets another)"
        : ", in " + zone;
  }

  private Decision decideNumbers(Setting setting) {
    Count ticks = likelyAmong(Count.FILETIME, Count.DOTNET_TICKS).orElse(null);
    if (ticks != null) {
      throw new IllegalArgumentException(
          "%s looks like %s; give %s %s, or epoch-ns if it counts from 1970"
              .formatted(Texts.quote(firstNumber), ticks.description, setting, ticks.option));
    }
    Map.Entry<EpochUnit, Integer> commonest =
        epochUnits.entrySet().stream().max(Map.Entry.comparingByValue()).orElse(null);
    boolean allCompact = compactDates == numbers;
    if (allCompact && commonest == null) {
      return new Decision(
          TimeFormat.calendar(DateOrder.UNKNOWN), "dates like 20240131" + inZone(zone));
    }
    if (allCompact) {
      throw new IllegalArgumentException(
          Texts.quote(firstNumber)
              + " could be a date or an epoch time; give "
              + setting
              + " with a pattern like yyyyMMddHHmm, or "
              + requireNonNull(commonest).getKey().option);
    }
    int plausible = epochUnits.values().stream().mapToInt(Integer::intValue).sum();
    if (commonest == null
        || 2 * commonest.getValue() <= plausible
        || CLEAR_MAJORITY * plausible < numbers) {
      throw new IllegalArgumentException(
          "the size of values like "
              + Texts.quote(firstNumber)
              + " does not tell their unit; give "
              + setting
              + " epoch-s, epoch-ms, epoch-us or epoch-ns"
              + likelyAmong(Count.EPOCH_DAYS, Count.EXCEL)
                  .map(days -> ", or " + days.option + " for " + days.description)
                  .orElse(""));
    }
    return new Decision(TimeFormat.epoch(commonest.getKey(), true), commonest.getKey().description);
  }

  private DateOrder decideOrder(Setting setting, DateOrder related) {
    if (shortYears.mayBeYearFirst() && related == DateOrder.UNKNOWN) {
      throw new IllegalArgumentException(
          "%s may have its year first or last; give %s year-first, day-first or month-first"
              .formatted(Texts.quote(firstDate), setting));
    }
    if (onlyDayFirst > CLEAR_MAJORITY * onlyMonthFirst) {
      return DateOrder.DAY_FIRST;
    }
    if (onlyMonthFirst > CLEAR_MAJORITY * onlyDayFirst) {
      return DateOrder.MONTH_FIRST;
    }
    String remedy = "; give " + setting + " day-first or " + setting + " month-first";
    if (onlyDayFirst > 0) {
      throw new IllegalArgumentException(
          "some dates have the day first and some the month" + remedy);
    }
    if (shape == Shape.DOTTED_NUMBERS) {
      return DateOrder.DAY_FIRST;
    }
    if (eitherOrder != null && related == DateOrder.UNKNOWN) {
      throw new IllegalArgumentException(
          Texts.quote(eitherOrder)
              + " could have the day or the month first, and no other date tells"
              + remedy);
    }
    return shape == Shape.NUMBERS ? related : DateOrder.UNKNOWN;
  }
}
