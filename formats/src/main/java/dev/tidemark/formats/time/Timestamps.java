package dev.tidemark.formats.time;

import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Reads times in the forms of the format {@code iso}, each without regard to the rows before. A
 * local time that occurs twice is therefore always the earlier. One thread at a time uses it.
 */
public final class Timestamps {

  private final boolean isUtc;
  private final CalendarParser single;
  private final CalendarBlockParser block;
  private final LocalTimes localTimes;
  private final boolean[] wasLocal = new boolean[1];

  /**
   * @param zone for times without an offset
   */
  public Timestamps(ZoneId zone) {
    isUtc = zone.equals(ZoneOffset.UTC);
    single = CalendarParser.forSingleRows(DateOrder.UNKNOWN, zone);
    block = new CalendarBlockParser(DateOrder.UNKNOWN, zone);
    localTimes = new LocalTimes(zone, null, warning -> {});
  }

  /** As {@link TimeParser#parse}. */
  public long parse(byte[] bytes, int start, int end) {
    long time = single.parse(bytes, start, end);
    wasLocal[0] = single.wasLocal;
    return placed(time);
  }

  /** The same but faster, for an array with 32 bytes to spare after the text. */
  public long parseInBlock(byte[] bytes, int start, int end) {
    return placed(block.parse(bytes, start, end, wasLocal, 0));
  }

  /** Whether the last time that could be read had no offset. */
  public boolean wasLocal() {
    return wasLocal[0];
  }

  private long placed(long time) {
    return isUtc || !wasLocal[0] || time == TimeParser.UNREADABLE
        ? time
        : localTimes.toEarlierInstant(time);
  }
}
