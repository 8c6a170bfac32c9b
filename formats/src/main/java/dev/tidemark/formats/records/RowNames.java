package dev.tidemark.formats.records;

import dev.tidemark.formats.records.SampleTable.Row;
import java.util.List;
import java.util.function.Predicate;

/**
 * Recognizes the tables of R's {@code write.table}, in which each row starts with its name and the
 * header has no cell for that. Rows with one stray separator each look much the same, so the place
 * of the times must agree.
 */
final class RowNames {
  /** How much a column looks like the times, from the least. */
  private enum Likeness {
    NONE,
    SHORT_NUMBERS,
    TIMES
  }

  private RowNames() {}

  /**
   * @param rows the first ones below the header
   */
  static boolean areIn(
      List<Row> rows, Header header, char separator, WantedField time, Predicate<String> isTime) {
    int unshifted = header.positionOf(time);
    int shifted = header.withRowNames().positionOf(time);
    List<Row> wider = rows.stream().filter(row -> row.width() == header.width() + 1).toList();
    if (shifted == Header.ABSENT
        || header.width() >= DelimitedCells.MAX_COLUMNS
        || 4 * wider.size() <= 3 * rows.size()
        || column(wider, 0).stream().distinct().count() < wider.size()) {
      return false;
    }
    boolean areQuoted = wider.stream().allMatch(Row::startsWithQuote);
    boolean areNumbers = column(wider, 0).stream().allMatch(name -> name.matches("\\d{1,8}"));
    Likeness there = likeness(column(wider, shifted), isTime);
    Likeness here =
        unshifted == Header.ABSENT ? Likeness.NONE : likeness(column(wider, unshifted), isTime);
    if (there != here) {
      return there.compareTo(here) > 0 && (areQuoted || areNumbers || separator != ',');
    }
    boolean endInSeparator = column(wider, header.width()).stream().allMatch(String::isEmpty);
    return there != Likeness.NONE
        && !endInSeparator
        && areNumbers
        && (areQuoted || (there == Likeness.TIMES && shifted != unshifted));
  }

  private static List<String> column(List<Row> rows, int position) {
    return rows.stream().map(row -> row.cells().get(position)).toList();
  }

  private static Likeness likeness(List<String> cells, Predicate<String> isTime) {
    List<String> times = cells.stream().filter(isTime).toList();
    if (2 * times.size() <= cells.size()) {
      return Likeness.NONE;
    }
    return times.get(0).matches("-?\\d{1,8}([.,]\\d+)?") ? Likeness.SHORT_NUMBERS : Likeness.TIMES;
  }
}
