package dev.tidemark.formats.time;

import java.util.LongSummaryStatistics;

/**
 * Judges whether dates like 24/03/11 may have their year first. They do not if some of them are
 * then no dates, or if they lie much closer together with the year last.
 */
final class ShortYears {
  private static final long MONTH_MILLIS = 31 * 86_400_000L;

  /** How far the dates that fit must outnumber the rest for those to be mere bad rows. */
  private static final int CLEAR_MAJORITY = 5;

  private final LongSummaryStatistics yearFirst = new LongSummaryStatistics();
  private final LongSummaryStatistics dayFirst = new LongSummaryStatistics();
  private final LongSummaryStatistics monthFirst = new LongSummaryStatistics();
  private int onlyYearLast;
  private boolean differs;

  /** Takes one date's three readings, any of which may be {@link TimeParser#UNREADABLE}. */
  void add(long asYearFirst, long asDayFirst, long asMonthFirst) {
    if (asYearFirst == TimeParser.UNREADABLE) {
      onlyYearLast++;
      return;
    }
    differs |= asYearFirst != asDayFirst;
    yearFirst.accept(asYearFirst);
    if (asDayFirst != TimeParser.UNREADABLE) {
      dayFirst.accept(asDayFirst);
    }
    if (asMonthFirst != TimeParser.UNREADABLE) {
      monthFirst.accept(asMonthFirst);
    }
  }

  boolean mayBeYearFirst() {
    return differs
        && yearFirst.getCount() > (long) CLEAR_MAJORITY * onlyYearLast
        && !isCloser(dayFirst)
        && !isCloser(monthFirst);
  }

  private boolean isCloser(LongSummaryStatistics yearLast) {
    return 2 * yearLast.getCount() > yearFirst.getCount()
        && 2 * spanOf(yearLast) + MONTH_MILLIS < spanOf(yearFirst);
  }

  private static long spanOf(LongSummaryStatistics times) {
    return times.getMax() - times.getMin();
  }
}
