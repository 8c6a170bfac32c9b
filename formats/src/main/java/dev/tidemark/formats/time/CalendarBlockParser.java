package dev.tidemark.formats.time;

import static dev.tidemark.formats.time.TimeParser.UNREADABLE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.job.internal.Words;
import java.time.ZoneId;

/**
 * Reads a column of times like {@code 2024-01-31T10:00:00.123+01:00}. Only the time of day is read
 * here. A column has few dates and zones, so a {@link CalendarParser} reads the first time with
 * each pair of them, and their midnight is remembered. That parser also reads all other forms.
 */
final class CalendarBlockParser implements BlockTimeParser {
  private static final int CLOCK_AT = "2024-01-31T".length();
  private static final int FRACTION_AT = "2024-01-31T10:00:00".length();
  private static final long ZEROS = Words.repeat('0');
  private static final long MIDNIGHT = Words.get("00:00:00".getBytes(US_ASCII), 0);

  /** Added to a clock's bytes less those of midnight, it sets the high bit of any too large. */
  private static final long CLOCK_LIMITS = 0x767A7F767A7F767DL;

  private static final int SLOT_BITS = 6;

  /** The text around a time of day, and the time at which that day began. */
  private record Day(long dateHead, long dateTail, long zone, long midnight, boolean isLocal) {}

  private final CalendarParser anyForm;
  private final Day[] days = new Day[1 << SLOT_BITS];

  CalendarBlockParser(DateOrder order, ZoneId zone) {
    anyForm = CalendarParser.forSingleRows(order, zone);
  }

  @Override
  public boolean parse(
      byte[] bytes, int[] starts, int[] ends, int count, long[] times, boolean[] isLocal) {
    boolean allInstants = true;
    for (int row = 0; row < count; row++) {
      times[row] = parse(bytes, starts[row], ends[row], isLocal, row);
      allInstants &= times[row] != UNREADABLE && !isLocal[row];
    }
    return allInstants;
  }

  long parse(byte[] bytes, int start, int end, boolean[] isLocal, int row) {
    long clock = Words.get(bytes, start + CLOCK_AT) ^ MIDNIGHT;
    long pairs = clock * 10 + (clock >>> 8);
    long hour = pairs & 0xFF;
    long millis = (hour * 3600 + ((pairs >>> 24) & 0xFF) * 60 + ((pairs >>> 48) & 0xFF)) * 1000;
    int zoneAt = start + FRACTION_AT;
    if (zoneAt < end && bytes[zoneAt] == '.') {
      long fraction = Words.get(bytes, zoneAt + 1) ^ ZEROS;
      int digits = Words.firstMarked(Words.nonDigits(fraction));
      millis += thousandths(fraction & ~(-1L << (8 * Math.min(digits, 3))));
      zoneAt += digits == 0 ? 0 : 1 + digits;
      zoneAt += digits == Long.BYTES && zoneAt < end && isDigit(bytes[zoneAt]) ? 1 : 0;
    }
    int zoneLength = end - zoneAt;
    if ((((clock + CLOCK_LIMITS) | clock) & Words.HIGH_BITS) != 0
        || hour > 23
        || zoneLength < 0
        || zoneLength >= Long.BYTES) {
      return parseAnyForm(bytes, start, end, isLocal, row);
    }
    long dateHead = Words.get(bytes, start);
    long dateTail = Words.get(bytes, start + CLOCK_AT - Long.BYTES);
    long zone = (Words.get(bytes, zoneAt) & ~(-1L << (8 * zoneLength))) | ((long) zoneLength << 56);
    int slot = (int) (((dateHead + dateTail + zone) * 0x9E3779B97F4A7C15L) >>> -SLOT_BITS);
    Day day = days[slot];
    if (day != null && day.dateHead == dateHead && day.dateTail == dateTail && day.zone == zone) {
      isLocal[row] = day.isLocal;
      return day.midnight + millis;
    }
    long time = parseAnyForm(bytes, start, end, isLocal, row);
    if (time != UNREADABLE && isNumericDate(bytes, start) && isZone(bytes, zoneAt, end)) {
      days[slot] = new Day(dateHead, dateTail, zone, time - millis, isLocal[row]);
    }
    return time;
  }

  private static long thousandths(long digits) {
    return (digits & 0xFF) * 100 + ((digits >>> 8) & 0xFF) * 10 + (digits >>> 16);
  }

  private long parseAnyForm(byte[] bytes, int start, int end, boolean[] isLocal, int row) {
    long time = anyForm.parse(bytes, start, end);
    isLocal[row] = time != UNREADABLE && anyForm.wasLocal;
    return time;
  }

  /**
   * Whether the text starts with a whole date, such as 2024-01-31 or 31.01.2024, and T or space.
   */
  private static boolean isNumericDate(byte[] bytes, int start) {
    int digits = 0;
    for (int at = 0; at < CLOCK_AT; at++) {
      digits = 2 * digits + (isDigit(bytes[start + at]) ? 1 : 0);
    }
    byte last = bytes[start + CLOCK_AT - 1];
    return (digits == 0b1111_0_11_0_11_0 || digits == 0b11_0_11_0_1111_0)
        && (last == 'T' || last == ' ');
  }

  /** Whether the text after the seconds leaves their meaning alone, which AM and PM do not. */
  private static boolean isZone(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      if ("ZUTC+-:0123456789 ".indexOf(bytes[at]) < 0) {
        return false;
      }
    }
    return start == end || !isDigit(bytes[start]);
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
