package dev.tidemark.job.internal.rules;

import dev.tidemark.job.internal.Texts;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/**
 * The windows that lie wholly in {@code [startMillis, endMillis)}. {@code toString} gives the form
 * that {@link #parse} reads, and checkpoints store it.
 */
public record WindowRange(long startMillis, long endMillis) implements Serializable {
  /** Far enough from the ends of the {@code long} range that no margin around a range overflows. */
  public static final long FURTHEST_MILLIS = Long.MAX_VALUE / 8;

  public WindowRange {
    if (startMillis >= endMillis) {
      throw new IllegalArgumentException(
          "the range ends at %s, which is not after its start, %s; give the earlier time first"
              .formatted(Texts.time(endMillis), Texts.time(startMillis)));
    }
  }

  public static WindowRange of(Instant start, Instant end) {
    return new WindowRange(millisOf(start), millisOf(end));
  }

  private static long millisOf(Instant time) {
    if (Math.abs(time.getEpochSecond()) > FURTHEST_MILLIS / 1000) {
      return Long.signum(time.getEpochSecond()) * FURTHEST_MILLIS;
    }
    return time.toEpochMilli();
  }

  /**
   * Reads two dates or times in ISO 8601, with a comma between.
   *
   * @param zone for those without an offset
   */
  public static WindowRange parse(String text, ZoneId zone) {
    String[] bounds = text.split(",", -1);
    if (bounds.length != 2) {
      throw new IllegalArgumentException(
          Texts.quote(text)
              + " is not a range; give its start and its end, like 2024-01-31T10:00Z,2024-01-31T12:00Z");
    }
    return of(parseBound(bounds[0].strip(), zone), parseBound(bounds[1].strip(), zone));
  }

  private static Instant parseBound(String text, ZoneId zone) {
    String iso = text.replaceFirst(" ", "T").toUpperCase(Locale.ROOT);
    try {
      if (iso.matches("-?\\d{12,18}")) {
        return Instant.ofEpochMilli(Long.parseLong(iso));
      }
      if (!iso.contains("T")) {
        return LocalDate.parse(iso).atStartOfDay(zone).toInstant();
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              withWholeOffset(iso), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.atZone(zone).toInstant()
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          Texts.quote(text)
              + " is not a time; write it like 2024-01-31T10:00Z, 2024-01-31T10:00 or 2024-01-31",
          e);
    }
  }

  /** Databases print an offset like {@code +02} or {@code +0200}. */
  private static String withWholeOffset(String time) {
    return time.replaceFirst(" ?([+-]\\d\\d)$", "$1:00")
        .replaceFirst(" ?([+-]\\d\\d):?(\\d\\d)$", "$1:$2");
  }

  @Override
  public String toString() {
    return Texts.time(startMillis) + "," + Texts.time(endMillis);
  }
}
