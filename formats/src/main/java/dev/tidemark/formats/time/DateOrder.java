package dev.tidemark.formats.time;

/** Whether a date such as 03/04/24 has the day, the month or the year first. */
enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST,
  /** As in 24/03/11. It is never detected. */
  YEAR_FIRST,
  /** Not known, so such a date is read only if both numbers are the same. */
  UNKNOWN
}
