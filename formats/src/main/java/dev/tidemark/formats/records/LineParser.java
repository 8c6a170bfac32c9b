package dev.tidemark.formats.records;

import org.jspecify.annotations.Nullable;

/** Finds the wanted fields in one line of a log. An instance serves one {@link LineScanner}. */
interface LineParser {
  /**
   * Sets each wanted field's value, or null where the line has none.
   *
   * @return why the line cannot be read, or null if it can
   */
  @Nullable String parse(String line, @Nullable String[] values);

  /** Whether the line begins a record, as opposed to continuing one. */
  boolean startsRecord(String line);

  /** Whether that field also takes the lines that continue its record. */
  default boolean takesFurtherLines(int field) {
    return false;
  }
}
