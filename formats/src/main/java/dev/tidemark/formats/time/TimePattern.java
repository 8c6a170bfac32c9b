package dev.tidemark.formats.time;

import dev.tidemark.job.internal.Texts;
import java.time.DateTimeException;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The user's own {@link DateTimeFormatter} pattern, with English names.
 *
 * @param beforeZone reads up to the zone's abbreviation; null if the pattern has none
 */
record TimePattern(
    String text,
    DateTimeFormatter formatter,
    boolean hasYear,
    @Nullable DateTimeFormatter beforeZone) {
  static final String LETTERS =
      "the letters are yyyy MM dd HH mm ss SSS, and hh needs a for AM and PM";

  /**
   * @throws IllegalArgumentException if the pattern could only misread
   */
  static TimePattern of(String text) {
    try {
      return checked(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is not a time format (%s); %s"
              .formatted(
                  Texts.quote(text),
                  ForeignPatterns.toJava(text).equals(text)
                      ? e.getMessage()
                      : "patterns have Java's letters",
                  correctionOf(text)
                      .map(right -> "write \"" + right.text() + "\"")
                      .orElse(
                          "use " + TimeFormat.NAMES + ", or a pattern like 'yyyy-MM-dd HH:mm:ss'")),
          e);
    }
  }

  /** What was probably meant, if the pattern has one of the usual slips. */
  static Optional<TimePattern> correctionOf(String text) {
    String translated = ForeignPatterns.toJava(text);
    String corrected = translated.equals(text) ? new PatternLetters(text).corrected() : translated;
    try {
      return corrected.equals(text) ? Optional.empty() : Optional.of(checked(corrected));
    } catch (IllegalArgumentException hasOtherFaults) {
      return Optional.empty();
    }
  }

  private static TimePattern checked(String text) {
    PatternLetters letters = new PatternLetters(text);
    if (letters.swapsMonthAndMinute()) {
      throw new IllegalArgumentException("MM is the month, and mm the minute");
    }
    int zoneAt = letters.zoneAbbreviationAt();
    TimePattern pattern =
        new TimePattern(
            text,
            compile(text),
            letters.hasAnyOf("yuYg"),
            zoneAt < 0 ? null : compile(text.substring(0, zoneAt)));
    if (!pattern.readsWhatItPrints()) {
      throw new IllegalArgumentException("it does not give a whole date and time; " + LETTERS);
    }
    return pattern;
  }

  private static DateTimeFormatter compile(String text) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(text)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        // Otherwise 31 February would quietly become the 28th.
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private boolean readsWhatItPrints() {
    ZonedDateTime probe = ZonedDateTime.of(2024, 11, 28, 15, 0, 0, 0, ZoneId.of("Europe/Paris"));
    try {
      TemporalAccessor read = formatter.parse(formatter.format(probe));
      boolean hasDate =
          hasYear
              ? probe.toLocalDate().equals(read.query(TemporalQueries.localDate()))
              : MonthDay.from(probe).equals(MonthDay.from(read));
      return hasDate && !hasLooseTime(read);
    } catch (DateTimeException e) {
      return false;
    }
  }

  private static boolean hasLooseTime(TemporalAccessor read) {
    return read.query(TemporalQueries.localTime()) == null
        && (read.isSupported(ChronoField.HOUR_OF_AMPM)
            || read.isSupported(ChronoField.HOUR_OF_DAY)
            || read.isSupported(ChronoField.MINUTE_OF_HOUR)
            || read.isSupported(ChronoField.SECOND_OF_MINUTE));
  }
}
