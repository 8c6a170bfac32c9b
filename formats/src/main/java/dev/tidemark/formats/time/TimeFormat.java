package dev.tidemark.formats.time;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a column writes its times, as the user said or as {@link TimeDetector} found. */
public final class TimeFormat implements Serializable {
  private static final long serialVersionUID = 1;

  /** The formats that are not patterns. */
  static final String NAMES =
      "iso, day-first, month-first, year-first, epoch-s, epoch-ms, epoch-us, epoch-ns, epoch-days, excel, filetime, dotnet-ticks";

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

  /** Reads a name, such as {@code iso}, {@code day-first} or {@code epoch-ms}, or a pattern. */
  public static TimeFormat parse(String text) {
    return parse(text, false);
  }

  private static TimeFormat parse(String text, boolean isDetected) {
    for (EpochUnit unit : EpochUnit.values()) {
      if (unit.option.equalsIgnoreCase(text)) {
        return epoch(unit, isDetected);
      }
    }
    for (CountParser.Count count : CountParser.Count.values()) {
      if (count.option.equalsIgnoreCase(text)) {
        return new TimeFormat(
            count.option, DateOrder.UNKNOWN, (local, warnings) -> new CountParser(count, local));
      }
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "iso" -> calendar(DateOrder.UNKNOWN);
      case "day-first" -> calendar(DateOrder.DAY_FIRST);
      case "month-first" -> calendar(DateOrder.MONTH_FIRST);
      case "year-first" -> calendar(DateOrder.YEAR_FIRST);
      default -> pattern(text);
    };
  }

  private static TimeFormat pattern(String text) {
    TimePattern pattern = TimePattern.of(text);
    return new TimeFormat(
        text, DateOrder.UNKNOWN, (local, warnings) -> new PatternParser(pattern, local, warnings));
  }

  /** Reads the year of an input's first row. */
  public static Year parseYear(String text) {
    if (!text.strip().matches("\\d{4}")) {
      throw new IllegalArgumentException(Texts.quote(text) + " is not a year; write it like 2024");
    }
    return Year.of(Integer.parseInt(text.strip()));
  }

  public boolean isPattern() {
    return !List.of(NAMES.split(", ", -1)).contains(text);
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
          case YEAR_FIRST -> "year-first";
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
    return newParser(zone, null, warnings);
  }

  /**
   * The same for times that may lack their year.
   *
   * @param firstYear that of the first time
   */
  public TimeParser newParser(ZoneId zone, @Nullable Year firstYear, Consumer<String> warnings) {
    return factory.create(new LocalTimes(zone, firstYear, warnings), warnings);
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
