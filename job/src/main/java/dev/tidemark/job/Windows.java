package dev.tidemark.job;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;

/** How events are grouped in time. {@code toString} gives the form that {@link #parse} reads. */
public sealed interface Windows extends Serializable {
  /** Windows of that size that follow one another, aligned to the epoch. */
  static Windows tumbling(Duration size) {
    return new Fixed(size, size);
  }

  /** Windows of that size, one starting at every multiple of {@code slide}. */
  static Windows sliding(Duration size, Duration slide) {
    return new Fixed(size, slide);
  }

  /**
   * Windows of that size that follow one another on a zone's clock. Shifts of eight hours from
   * 06:00 are {@code tumbling(Duration.ofHours(8), Duration.ofHours(6), zone)}.
   */
  static Windows tumbling(Duration size, Duration offset, ZoneId zone) {
    return sliding(size, size, offset, zone);
  }

  /** Windows that start {@code offset} after every multiple of the slide on a zone's clock. */
  static Windows sliding(Duration size, Duration slide, Duration offset, ZoneId zone) {
    Aligned aligned = new Aligned(new Fixed(size, slide), offset, zone);
    return aligned.offset().isZero() && aligned.zone().equals(ZoneOffset.UTC)
        ? aligned.windows()
        : aligned;
  }

  /** For each key, runs of events that are at most {@code gap} apart. */
  static Windows session(Duration gap) {
    return new Session(gap);
  }

  /** Whole days, weeks from Monday, or months in that zone, however long its clocks make them. */
  static Windows calendar(CalendarUnit unit, ZoneId zone) {
    return new Calendar(unit, zone);
  }

  /**
   * Reads {@code tumbling:10m}, {@code sliding:1h/5m}, {@code session:30m} or {@code
   * calendar:day@Europe/Paris}. Tumbling and sliding windows may have an offset and a zone, as in
   * {@code tumbling:8h+6h@Europe/Paris}. Without a zone, windows are in UTC.
   */
  static Windows parse(String text) {
    return WindowSyntax.parse(text);
  }

  /**
   * The length of a window that holds a single event: the size, a session's gap, or a calendar
   * unit's usual length.
   */
  Duration span();

  /**
   * Tumbling or sliding windows {@code [start, start + size)}.
   *
   * @param size the length of each window
   * @param slide the distance between two starts; equal to the size for tumbling windows
   */
  record Fixed(Duration size, Duration slide) implements Windows {
    /** Refuses a slide above the size, which would leave events between the windows. */
    public Fixed {
      if (checked(size, "the window size") < checked(slide, "the slide")) {
        throw new IllegalArgumentException(
            "the slide ("
                + format(slide)
                + ") is larger than the size ("
                + format(size)
                + "), so some events would be in no window; the size comes first");
      }
    }

    @Override
    public Duration span() {
      return size;
    }

    @Override
    public String toString() {
      return size.equals(slide)
          ? "tumbling:" + format(size)
          : "sliding:" + format(size) + "/" + format(slide);
    }
  }

  /**
   * Tumbling or sliding windows that are aligned to a zone's clock, and not to the epoch.
   *
   * <p>If the slide divides an hour, summer time leaves the windows as they are, and a repeated
   * hour has windows of its own. Otherwise each window starts and ends when the clock first reaches
   * that time, so a window that spans a clock change is longer or shorter than the rest.
   *
   * @param windows their size and slide
   * @param offset how long after each multiple of the slide a window starts; below the slide
   * @param zone whose clock counts
   */
  record Aligned(Fixed windows, Duration offset, ZoneId zone) implements Windows {
    /** Drops whole slides from the offset, which may be negative. */
    public Aligned {
      offset = Duration.ofMillis(Math.floorMod(offset.toMillis(), windows.slide().toMillis()));
      zone = zone.normalized();
    }

    @Override
    public Duration span() {
      return windows.size();
    }

    @Override
    public String toString() {
      return windows
          + (offset.isZero() ? "" : "+" + format(offset))
          + (zone.equals(ZoneOffset.UTC) ? "" : "@" + zone);
    }
  }

  /**
   * Sessions {@code [first, last + gap)}. Two that overlap or touch merge.
   *
   * @param gap the longest pause within a session
   */
  record Session(Duration gap) implements Windows {
    /** Refuses a gap below a millisecond. */
    public Session {
      checked(gap, "the session gap");
    }

    @Override
    public Duration span() {
      return gap;
    }

    @Override
    public String toString() {
      return "session:" + format(gap);
    }
  }

  /** What a calendar window covers. */
  enum CalendarUnit {
    DAY,
    WEEK,
    MONTH
  }

  /**
   * Windows from one local midnight to another.
   *
   * @param unit what each window covers
   * @param zone whose midnights count
   */
  record Calendar(CalendarUnit unit, ZoneId zone) implements Windows {
    /** Refuses nulls. */
    public Calendar {
      requireNonNull(unit, "unit");
      requireNonNull(zone, "zone");
    }

    @Override
    public Duration span() {
      return Duration.ofDays(
          switch (unit) {
            case DAY -> 1;
            case WEEK -> 7;
            case MONTH -> 30;
          });
    }

    @Override
    public String toString() {
      return "calendar:"
          + unit.name().toLowerCase(Locale.ROOT)
          + (zone.equals(ZoneOffset.UTC) ? "" : "@" + zone);
    }
  }

  private static long checked(Duration length, String name) {
    long millis = Durations.positiveMillis(length, name);
    if (length.toDays() > 365_000_000) {
      throw new IllegalArgumentException(name + " must be at most a million years");
    }
    return millis;
  }

  private static String format(Duration duration) {
    return Durations.format(duration.toMillis());
  }
}
