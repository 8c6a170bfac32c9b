package dev.tidemark.formats.time;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.Year;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives a year to dates that have none: the one that puts each date nearest to the date before. A
 * single stray date therefore does not move the rest into another year.
 */
final class MissingYears {
  private static final int HALF_YEAR_DAYS = 183;

  /** A date that is further back than this, and across New Year, comes after a long pause. */
  private static final int MOST_DISORDER_DAYS = 31;

  private final @Nullable Year first;
  private @Nullable LocalDate previous;
  private @Nullable LocalDate beforeNewYear;

  /**
   * @param first null if the user gave none
   */
  MissingYears(@Nullable Year first) {
    this.first = first;
  }

  boolean isKnown() {
    return first != null;
  }

  /** Null without a first year, and for 29 February in a year that has none. */
  @Nullable LocalDate dateOf(MonthDay day) {
    if (first == null) {
      return null;
    }
    LocalDate date = previous == null ? first.atMonthDay(day) : following(previous, day);
    if (date.getDayOfMonth() != day.getDayOfMonth()) {
      return null;
    }
    if (previous != null && date.getYear() > previous.getYear()) {
      beforeNewYear = previous;
    }
    previous = date;
    return date;
  }

  private LocalDate following(LocalDate last, MonthDay day) {
    LocalDate sameYear = day.atYear(last.getYear());
    long ahead = sameYear.toEpochDay() - last.toEpochDay();
    if (Math.abs(ahead) <= HALF_YEAR_DAYS) {
      return sameYear;
    }
    if (ahead < 0) {
      return day.atYear(last.getYear() + 1);
    }
    LocalDate yearBefore = day.atYear(last.getYear() - 1);
    return isNear(yearBefore, last) || isNear(yearBefore, beforeNewYear) ? yearBefore : sameYear;
  }

  private static boolean isNear(LocalDate date, @Nullable LocalDate other) {
    return other != null && Math.abs(ChronoUnit.DAYS.between(date, other)) <= MOST_DISORDER_DAYS;
  }

  void save(DataOutput out) throws IOException {
    save(previous, out);
    save(beforeNewYear, out);
  }

  private static void save(@Nullable LocalDate date, DataOutput out) throws IOException {
    out.writeBoolean(date != null);
    if (date != null) {
      out.writeLong(date.toEpochDay());
    }
  }

  void restore(DataInput in) throws IOException {
    previous = in.readBoolean() ? LocalDate.ofEpochDay(in.readLong()) : null;
    beforeNewYear = in.readBoolean() ? LocalDate.ofEpochDay(in.readLong()) : null;
  }
}
