package dev.tidemark.formats.time;

import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times in the user's own {@link DateTimeFormatter} pattern, with English names. */
final class PatternParser implements TimeParser {
  private final String pattern;
  private final DateTimeFormatter formatter;
  private final LocalTimes localTimes;

  PatternParser(String pattern, LocalTimes localTimes) {
    this.pattern = pattern;
    this.formatter = compile(pattern);
    this.localTimes = localTimes;
  }

  /** Refuses a pattern that could only misread: one that cannot read back what it prints. */
  static DateTimeFormatter compile(String pattern) {
    DateTimeFormatter formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.US)
            // Otherwise 31 February would quietly become the 28th.
            .withResolverStyle(ResolverStyle.STRICT);
    ZonedDateTime probe = ZonedDateTime.of(2024, 11, 28, 15, 0, 0, 0, ZoneId.of("Europe/Paris"));
    try {
      TemporalAccessor read = formatter.parse(formatter.format(probe));
      if (probe.toLocalDate().equals(read.query(TemporalQueries.localDate()))
          && !hasLooseTime(read)) {
        return formatter;
      }
    } catch (DateTimeException e) {
      throw incomplete(e);
    }
    throw incomplete(null);
  }

  private static boolean hasLooseTime(TemporalAccessor read) {
    return read.query(TemporalQueries.localTime()) == null
        && (read.isSupported(ChronoField.HOUR_OF_AMPM)
            || read.isSupported(ChronoField.HOUR_OF_DAY)
            || read.isSupported(ChronoField.MINUTE_OF_HOUR)
            || read.isSupported(ChronoField.SECOND_OF_MINUTE));
  }

  private static IllegalArgumentException incomplete(@Nullable Exception cause) {
    return new IllegalArgumentException(
        "it does not give a whole date and time; the letters are yyyy MM dd HH mm ss SSS, and hh needs a for AM and PM",
        cause);
  }

  @Override
  public long parse(byte[] bytes, int start, int end) {
    try {
      TemporalAccessor read = formatter.parse(Texts.decode(bytes, start, end).strip());
      if (read.isSupported(ChronoField.INSTANT_SECONDS)) {
        return Instant.from(read).toEpochMilli();
      }
      LocalTime time =
          Objects.requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      LocalDateTime local = LocalDate.from(read).atTime(time);
      ZoneId zone = read.query(TemporalQueries.zone());
      return zone != null
          ? local.atZone(zone).toInstant().toEpochMilli()
          : localTimes.toInstant(local.toInstant(ZoneOffset.UTC).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      return UNREADABLE;
    }
  }

  @Override
  public String expectation(String text) {
    return "a time in the form " + pattern;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    localTimes.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    localTimes.restore(in);
  }
}
