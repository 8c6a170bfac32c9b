package dev.tidemark.formats.time;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts one column's times without an offset to instants in a zone, and warns where a clock
 * change leaves the instant in doubt. It holds all that a parser remembers of earlier rows.
 */
final class LocalTimes {
  private static final int MOST_WARNINGS = 4;
  private static final int STORED_VERSION = 2;

  /** How near to a clock change the series' step is tracked. */
  private static final long NEAR_MILLIS = 3 * 86_400_000L;

  final ZoneId zone;
  final MissingYears years;
  private final Consumer<String> warnings;
  private final Set<ZoneOffsetTransition> warnedOf = new HashSet<>();
  private final SeriesStep series = new SeriesStep();

  /**
   * Local times in {@code [plainFrom, plainUntil)} have just the one offset {@code plainOffset}.
   */
  private long plainFrom;

  private long plainUntil;
  private long plainOffset;
  private long previous = TimeParser.UNREADABLE;

  /**
   * @param firstYear that of the first time, for times that have none
   */
  LocalTimes(ZoneId zone, @Nullable Year firstYear, Consumer<String> warnings) {
    this.zone = zone;
    this.years = new MissingYears(firstYear);
    this.warnings = warnings;
  }

  /** Takes the local time as milliseconds since local 1970. */
  long toInstant(long local) {
    if (local < plainFrom + NEAR_MILLIS || local >= plainUntil - NEAR_MILLIS) {
      return toInstantNearChange(local);
    }
    previous = local - plainOffset;
    return previous;
  }

  private long toInstantNearChange(long local) {
    if (local < plainFrom || local >= plainUntil) {
      ZoneOffsetTransition change = zone.getRules().getTransition(dateTimeOf(local));
      if (change != null) {
        return track(during(change, local, zone));
      }
      findPlainSpan(local);
      return toInstant(local);
    }
    return track(local - plainOffset);
  }

  /** The same for a time that names its own zone. */
  long toInstant(long local, ZoneId own) {
    LocalDateTime time = dateTimeOf(local);
    ZoneOffsetTransition change = own.getRules().getTransition(time);
    return track(
        change == null
            ? local - millis(own.getRules().getOffset(time))
            : during(change, local, own));
  }

  /** The same without regard to the rows before: a time that occurs twice is the earlier. */
  long toEarlierInstant(long local) {
    previous = TimeParser.UNREADABLE;
    return toInstant(local);
  }

  private long track(long instant) {
    if (previous != TimeParser.UNREADABLE) {
      series.add(instant - previous);
    }
    previous = instant;
    return instant;
  }

  private void findPlainSpan(long local) {
    ZoneRules rules = zone.getRules();
    plainOffset = millis(rules.getOffset(dateTimeOf(local)));
    Instant instant = Instant.ofEpochMilli(local - plainOffset);
    ZoneOffsetTransition last = rules.previousTransition(instant.plusMillis(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    plainFrom = Math.min(local, last == null ? Long.MIN_VALUE : localAt(last, Math::max));
    plainUntil = Math.max(local + 1, next == null ? Long.MAX_VALUE : localAt(next, Math::min));
  }

  /** For a time that the change skips or repeats. */
  private long during(ZoneOffsetTransition change, long local, ZoneId in) {
    warn(change, local, in);
    long before = local - millis(change.getOffsetBefore());
    if (change.isGap() || previous == TimeParser.UNREADABLE) {
      return before;
    }
    long after = local - millis(change.getOffsetAfter());
    if (series.prefers(after - previous, before - previous)) {
      return after;
    }
    if (series.prefers(before - previous, after - previous)) {
      return before;
    }
    return Math.abs(after - previous) < Math.abs(before - previous) ? after : before;
  }

  static LocalDateTime dateTimeOf(long local) {
    return LocalDateTime.ofEpochSecond(Math.floorDiv(local, 1000), 0, ZoneOffset.UTC);
  }

  private static long localAt(ZoneOffsetTransition change, LongBinaryOperator pick) {
    return change.getInstant().toEpochMilli()
        + pick.applyAsLong(millis(change.getOffsetBefore()), millis(change.getOffsetAfter()));
  }

  static long millis(ZoneOffset offset) {
    return 1000L * offset.getTotalSeconds();
  }

  private void warn(ZoneOffsetTransition change, long local, ZoneId in) {
    if (warnedOf.size() < MOST_WARNINGS && warnedOf.add(change)) {
      String doubt =
          change.isGap()
              ? " is skipped in "
                  + in
                  + ", where the clocks went forward; it is read with the offset from before"
              : " occurs twice in "
                  + in
                  + ", where the clocks went back; each such time takes the offset that keeps a"
                  + " steady step, or else the offset nearer to the row before it";
      warnings.accept("the local time " + dateTimeOf(local) + doubt);
    }
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(previous);
    out.writeByte(STORED_VERSION);
    series.save(out);
    years.save(out);
  }

  /** The input must end with this state, since version 1 is known by ending after one number. */
  void restore(DataInput in) throws IOException {
    previous = in.readLong();
    try {
      in.readByte();
    } catch (EOFException isVersionOne) {
      return;
    }
    series.restore(in);
    years.restore(in);
  }
}
