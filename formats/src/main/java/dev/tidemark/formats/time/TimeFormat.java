package dev.tidemark.formats.time;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** How a column writes its times, as the user said or as {@link TimeDetector} found. */
public final class TimeFormat implements Serializable {
  private static final long serialVersionUID = 1;

  private interface ParserFactory {
    TimeParser create(LocalTimes localTimes, Consumer<String> warnings);
  }

  private final ParserFactory factory;
  private final DateOrder order;
  private final String text;

  /** With a detected epoch unit, a value that is plainly in another unit is unreadable. */
  private final boolean isDetectedEpoch;

  private TimeFormat(String text, DateOrder order, ParserFactory factory) {
    this(text, order, false, factory);
  }

  private TimeFormat(String text, DateOrder order, boolean isDetectedEpoch, ParserFactory factory) {
    this.isDetectedEpoch = isDetectedEpoch;
    this.text = text;
    this.order = order;
    this.factory = factory;
  }

  /** Reads an epoch unit, {@code iso}, {@code day-first}, {@code month-first} or a pattern. */
  public static TimeFormat parse(String text) {
    return parse(text, false);
  }

  private static TimeFormat parse(String text, boolean isDetected) {
    for (EpochUnit unit : EpochUnit.values()) {
      if (unit.option.equalsIgnoreCase(text)) {
        return epoch(unit, isDetected);
      }
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "iso" -> calendar(DateOrder.UNKNOWN);
      case "day-first" -> calendar(DateOrder.DAY_FIRST);
      case "month-first" -> calendar(DateOrder.MONTH_FIRST);
      default -> pattern(text);
    };
  }

  private static TimeFormat pattern(String pattern) {
    try {
      PatternParser.compile(pattern);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Texts.quote(pattern)
              + " is not a time format ("
              + e.getMessage()
              + "); use epoch-s, epoch-ms, epoch-us, epoch-ns, iso, day-first, month-first, or a"
              + " pattern like 'yyyy-MM-dd HH:mm:ss'",
          e);
    }
    return new TimeFormat(
        pattern, DateOrder.UNKNOWN, (local, warnings) -> new PatternParser(pattern, local));
  }

  static TimeFormat epoch(EpochUnit unit, boolean detected) {
    return new TimeFormat(
        unit.option,
        DateOrder.UNKNOWN,
        detected,
        (local, warnings) -> new EpochParser(unit, detected, warnings));
  }

  static TimeFormat calendar(DateOrder order) {
    String text =
        switch (order) {
          case UNKNOWN -> "iso";
          case DAY_FIRST -> "day-first";
          case MONTH_FIRST -> "month-first";
        };
    return new TimeFormat(text, order, (local, warnings) -> new CalendarParser(order, local));
  }

  /** One of the formats that say which of day and month comes first, if they all say the same. */
  public static Optional<TimeFormat> agreedDateOrder(List<TimeFormat> formats) {
    List<TimeFormat> telling =
        formats.stream().filter(format -> format.order != DateOrder.UNKNOWN).toList();
    return telling.stream()
        .findFirst()
        .filter(first -> telling.stream().allMatch(other -> other.order == first.order));
  }

  DateOrder order() {
    return order;
  }

  /** A parser for one column, which takes times without an offset to be in that zone. */
  public TimeParser newParser(ZoneId zone, Consumer<String> warnings) {
    return factory.create(new LocalTimes(zone, warnings), warnings);
  }

  public void save(DataOutput out) throws IOException {
    Stored.writeText(text, out);
    out.writeBoolean(isDetectedEpoch);
  }

  public static TimeFormat read(DataInput in) throws IOException {
    return parse(Stored.readText(in), in.readBoolean());
  }

  /** The form that {@link #parse} reads. */
  @Override
  public String toString() {
    return text;
  }

  /** It travels to a cluster as its text. */
  private Object writeReplace() {
    return new AsText(toString());
  }

  private record AsText(String text) implements Serializable {
    private Object readResolve() {
      return parse(text);
    }
  }
}
