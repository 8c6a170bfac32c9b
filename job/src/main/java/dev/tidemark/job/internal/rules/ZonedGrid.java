package dev.tidemark.job.internal.rules;

import dev.tidemark.job.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Tumbling and sliding windows on the clock of a zone whose offset changes. They lie evenly on a
 * clock that stands still while the zone's clock repeats itself, so their bounds keep their order.
 * Sliding windows whose ends are skipped together become one window, the longest of them.
 */
final class ZonedGrid implements WindowGrid {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long LARGEST_OFFSET = 18 * HOUR;
  private static final long MARGIN = Duration.ofDays(1000).toMillis();

  private final EvenGrid local;
  private final ZoneRules rules;
  private final long slide;

  /** In {@code [steadyFrom, steadyUntil)} the clock is the instant plus {@code steadyOffset}. */
  private long steadyFrom;

  private long steadyUntil;
  private long steadyOffset;

  ZonedGrid(Windows.Aligned aligned) {
    local = new EvenGrid(aligned.windows(), aligned.offset().toMillis());
    rules = aligned.zone().getRules();
    slide = aligned.windows().slide().toMillis();
  }

  /** Leaves out whole slides if the slide divides an hour, so that summer time changes nothing. */
  private long millisOf(ZoneOffset offset) {
    long millis = 1000L * offset.getTotalSeconds();
    return HOUR % slide == 0 ? Math.floorMod(millis, slide) : millis;
  }

  /** The highest time that the zone's clock has shown up to that instant. */
  private long clockAt(long time) {
    if (time < steadyFrom || time >= steadyUntil) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition last = rules.previousTransition(instant.plusMillis(1));
      steadyOffset = millisOf(rules.getOffset(instant));
      steadyUntil = nextChangeAfter(time);
      steadyFrom =
          last == null
              ? Long.MIN_VALUE
              : last.getInstant().toEpochMilli()
                  + Math.max(0, millisOf(last.getOffsetBefore()) - steadyOffset);
    }
    return (time < steadyFrom ? steadyFrom - 1 : time) + steadyOffset;
  }

  /** The first instant at which {@link #clockAt} is that time or later. */
  private long instantOf(long clock) {
    if (clock - steadyOffset >= steadyFrom && clock - steadyOffset < steadyUntil) {
      return clock - steadyOffset;
    }
    long from = clock - LARGEST_OFFSET;
    while (true) {
      long time = clock - millisOf(rules.getOffset(Instant.ofEpochMilli(from)));
      long until = nextChangeAfter(from);
      if (time < until) {
        return Math.max(from, time);
      }
      from = until;
    }
  }

  private long nextChangeAfter(long time) {
    ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochMilli(time));
    return next == null ? Long.MAX_VALUE : next.getInstant().toEpochMilli();
  }

  @Override
  public long clamp(long time) {
    return Math.max(
        local.clamp(Long.MIN_VALUE) + MARGIN, Math.min(time, local.clamp(Long.MAX_VALUE) - MARGIN));
  }

  @Override
  public int sliceNumber(long time) {
    return local.sliceNumber(clockAt(time));
  }

  @Override
  public long sliceStart(long time) {
    return instantOf(local.sliceStart(clockAt(time)));
  }

  @Override
  public long sliceEnd(long time) {
    return instantOf(local.sliceEnd(clockAt(time)));
  }

  @Override
  public long firstEndAfter(long time) {
    return instantOf(local.firstEndAfter(clockAt(time)));
  }

  @Override
  public long lastEndFor(long time) {
    return instantOf(local.lastEndFor(clockAt(time)));
  }

  @Override
  public long startOf(long windowEnd) {
    return instantOf(local.startOf(local.firstEndAfter(clockAt(windowEnd - 1))));
  }
}
