package dev.tidemark.formats.time;

/** How a date that starts with two small numbers is meant. */
enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST,
  /** Not known, so such a date is read only if both numbers are the same. */
  UNKNOWN
}
