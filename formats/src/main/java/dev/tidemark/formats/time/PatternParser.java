package dev.tidemark.formats.time;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times in a {@link TimePattern}. */
final class PatternParser extends ZonedTimeParser {
  private static final Pattern ABBREVIATION =
      Pattern.compile("(?i)(?!(?:UTC?|GMT)(?![a-z]))[a-z]{3,5}(?![a-z/]|\\d[a-z])");

  private final TimePattern pattern;
  private final @Nullable TimePattern correction;
  private final ZoneAbbreviations abbreviations;
  private final Consumer<String> warnings;
  private boolean hasWarned;

  PatternParser(TimePattern pattern, LocalTimes localTimes, Consumer<String> warnings) {
    super(localTimes);
    if (!pattern.hasYear() && !localTimes.years.isKnown()) {
      throw new UsageException(
          "the time format %s has no year; give the first row's with %s"
              .formatted(Texts.quote(pattern.text()), Setting.YEAR));
    }
    this.pattern = pattern;
    this.warnings = warnings;
    correction = TimePattern.correctionOf(pattern.text()).orElse(null);
    abbreviations = new ZoneAbbreviations(localTimes.zone, true);
  }

  @Override
  public long parse(byte[] bytes, int start, int end) {
    String text = Texts.decode(bytes, start, end).strip();
    try {
      Matcher abbreviation = abbreviationIn(text);
      return abbreviation == null
          ? instantOf(pattern.formatter().parse(text))
          : parseWith(abbreviation, text);
    } catch (DateTimeException | ArithmeticException e) {
      refuseIfCorrectionReads(text);
      return UNREADABLE;
    }
  }

  private long instantOf(TemporalAccessor read) {
    long local = localMillisOf(read);
    ZoneOffset offset = read.query(TemporalQueries.offset());
    if (offset != null) {
      return local - LocalTimes.millis(offset);
    }
    ZoneId zone = read.query(TemporalQueries.zoneId());
    return zone == null ? localTimes.toInstant(local) : localTimes.toInstant(local, zone);
  }

  /** The formatter would pick any zone of that name, so it is shown UTC in the name's place. */
  private long parseWith(Matcher abbreviation, String text) {
    String inUtc =
        text.substring(0, abbreviation.start()) + "UTC" + text.substring(abbreviation.end());
    TemporalAccessor read = pattern.formatter().parse(inUtc);
    if (read.query(TemporalQueries.offset()) != null) {
      return instantOf(read);
    }
    String name = abbreviation.group().toUpperCase(Locale.ROOT);
    ZoneAbbreviations.Meaning meaning = abbreviations.meaningOf(name);
    if (meaning == null) {
      return UNREADABLE;
    }
    if (!hasWarned) {
      abbreviations.doubtAbout(name).ifPresent(this::warn);
    }
    long local = localMillisOf(read);
    return local - meaning.offsetMillisAt(local);
  }

  private void warn(String doubt) {
    hasWarned = true;
    warnings.accept(doubt);
  }

  private @Nullable Matcher abbreviationIn(String text) {
    DateTimeFormatter beforeZone = pattern.beforeZone();
    ParsePosition position = new ParsePosition(0);
    if (beforeZone == null || beforeZone.parseUnresolved(text, position) == null) {
      return null;
    }
    Matcher found = ABBREVIATION.matcher(text).region(position.getIndex(), text.length());
    return found.lookingAt() ? found : null;
  }

  private long localMillisOf(TemporalAccessor read) {
    LocalDate date =
        pattern.hasYear() ? LocalDate.from(read) : localTimes.years.dateOf(MonthDay.from(read));
    if (date == null) {
      throw new DateTimeException("not a leap year");
    }
    LocalTime time =
        requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    return date.atTime(time).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  /**
   * A slip like DD for dd reads some times rightly (those of January) and cannot read the rest. So
   * it is refused only once it fails, and not for every input.
   */
  private void refuseIfCorrectionReads(String text) {
    if (correction == null) {
      return;
    }
    try {
      correction.formatter().parse(text);
    } catch (DateTimeException isNoTimeAtAll) {
      return;
    }
    throw new UsageException(
        "%s is not in the form %s (%s); give %s \"%s\""
            .formatted(
                Texts.quote(text),
                Texts.quote(pattern.text()),
                TimePattern.LETTERS,
                Setting.TIME_FORMAT,
                correction.text()));
  }

  @Override
  public String expectation(String text) {
    String form = "a time in the form " + pattern.text();
    Matcher abbreviation = abbreviationIn(text.strip());
    String name = abbreviation == null ? null : abbreviation.group().toUpperCase(Locale.ROOT);
    return name == null || abbreviations.meaningOf(name) != null
        ? form
        : ZoneAbbreviations.remedyFor(name)
            .map(remedy -> "in a known zone; " + remedy)
            .orElse(form);
  }
}
