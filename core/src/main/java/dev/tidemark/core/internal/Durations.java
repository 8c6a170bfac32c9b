package dev.tidemark.core.internal;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads, prints and checks durations, so that every module accepts and says the same. */
public final class Durations {
  private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000, 1};
  private static final String[] UNIT_NAMES = {"d", "h", "m", "s", "ms"};
  private static final Pattern TERM = Pattern.compile("\\G\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)");
  private static final Duration LONGEST = Duration.ofMillis(Long.MAX_VALUE);

  private Durations() {}

  /** Reads {@code 250ms}, {@code 1h30m}, {@code 10 minutes}, {@code PT10M} or {@code 0}. */
  public static Duration parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("0")) {
      return Duration.ZERO;
    }
    if (lower.matches("\\d+(\\.\\d+)?")) {
      throw new IllegalArgumentException(
          "'" + text + "' has no unit; write " + lower + "s, " + lower + "ms or " + lower + "m");
    }
    if (lower.startsWith("-")) {
      throw new IllegalArgumentException("'" + text + "' is negative; give 0 or more");
    }
    try {
      Duration duration = lower.startsWith("p") ? Duration.parse(lower) : sumOfTerms(lower, text);
      nonNegativeMillis(duration, "'" + text + "'");
      return duration;
    } catch (DateTimeParseException e) {
      throw notADuration(text);
    }
  }

  private static Duration sumOfTerms(String lower, String text) {
    Matcher term = TERM.matcher(lower);
    BigDecimal millis = BigDecimal.ZERO;
    int end = 0;
    while (term.find()) {
      BigDecimal unit = BigDecimal.valueOf(unitMillis(term.group(2), text));
      millis = millis.add(new BigDecimal(term.group(1)).multiply(unit));
      end = term.end();
    }
    if (end == 0 || end < lower.length()) {
      throw notADuration(text);
    }
    try {
      return Duration.ofMillis(millis.longValueExact());
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "'" + text + "' must be a whole number of milliseconds below 2^63", e);
    }
  }

  private static long unitMillis(String unit, String text) {
    return switch (unit) {
      case "ms", "milli", "millis", "millisecond", "milliseconds" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1_000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> throw notADuration(text);
    };
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        "'" + text + "' is not a duration; write it like 250ms, 10s, 5m, 1h30m, 2d or PT10M");
  }

  /** The exact form that {@link #parse} reads back, such as {@code 1h30m}. */
  public static String format(long millis) {
    return format(millis, UNIT_MILLIS.length);
  }

  private static String format(long millis, int units) {
    if (millis <= 0) {
      return "0s";
    }
    int first = 0;
    while (millis < UNIT_MILLIS[first]) {
      first++;
    }
    StringBuilder text = new StringBuilder();
    long rest = millis;
    for (int unit = first; unit < Math.min(first + units, UNIT_MILLIS.length); unit++) {
      if (rest >= UNIT_MILLIS[unit]) {
        text.append(rest / UNIT_MILLIS[unit]).append(UNIT_NAMES[unit]);
        rest %= UNIT_MILLIS[unit];
      }
    }
    return text.toString();
  }

  /**
   * Like {@link #format}, but with {@code 2.5s} for {@code 2s500ms}, as a person would write it.
   */
  public static String formatPlainly(long millis) {
    return millis < 1000 || millis >= 60_000
        ? format(millis)
        : BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + "s";
  }

  /** Like {@link #format}, but cut to the two largest units. */
  public static String formatInTwoUnits(long millis) {
    return format(millis, 2);
  }

  /** For messages: cut to about two digits, or from a minute on to the two largest units. */
  public static String formatRoughly(long millis) {
    if (millis >= 60_000) {
      return formatInTwoUnits(millis);
    }
    return formatPlainly(millis - millis % (millis < 1000 ? 1 : millis < 10_000 ? 100 : 1000));
  }

  /** The duration in milliseconds; refuses one that is negative or finer than event time. */
  public static long nonNegativeMillis(Duration duration, String name) {
    requireNonNull(duration, name);
    if (duration.isNegative()) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + duration);
    }
    if (duration.compareTo(LONGEST) >= 0) {
      return Long.MAX_VALUE;
    }
    if (duration.toNanosPart() % 1_000_000 != 0) {
      throw new IllegalArgumentException(
          name + " must be a whole number of milliseconds, but is " + duration);
    }
    return duration.toMillis();
  }

  /** Like {@link #nonNegativeMillis}, and refuses zero too. */
  public static long positiveMillis(Duration duration, String name) {
    long millis = nonNegativeMillis(duration, name);
    if (millis == 0) {
      throw new IllegalArgumentException(name + " must be at least 1ms, but is 0");
    }
    return millis;
  }
}
