package dev.tidemark.job;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;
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

  /** For each key, runs of events that are at most {@code gap} apart. */
  static Windows session(Duration gap) {
    return new Session(gap);
  }

  /** Reads {@code tumbling:10m}, {@code sliding:1h/5m} or {@code session:30m}. */
  static Windows parse(String text) {
    String[] parts = text.split("[:/]", -1);
    return switch (parts[0].strip().toLowerCase(Locale.ROOT) + parts.length) {
      case "tumbling2" -> tumbling(Durations.parse(parts[1]));
      case "sliding3" -> sliding(Durations.parse(parts[1]), Durations.parse(parts[2]));
      case "session2" -> session(Durations.parse(parts[1]));
      default ->
          throw new IllegalArgumentException(
              "'" + text + "' is not a window; write tumbling:10m, sliding:1h/5m or session:30m");
    };
  }

  /** The length of a window that holds a single event: the size, or a session's gap. */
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
