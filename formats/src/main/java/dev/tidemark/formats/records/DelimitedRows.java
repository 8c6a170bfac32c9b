package dev.tidemark.formats.records;

import dev.tidemark.formats.records.DelimitedCells.Fault;

/**
 * Splits the rows of a table whose writer may never quote, as is usual with tabs. A cell may then
 * start with a quote that is plain text, and that must not swallow the rows up to the next quote.
 * The table's width tells the two kinds apart, row by row.
 */
final class DelimitedRows {
  static final int UNKNOWN_CELL = -1;

  private final DelimitedCells quoted;
  private final DelimitedCells bare;
  private final boolean mayHaveBareQuotes;

  private boolean allowsShortRows;

  /** Those of the last row. */
  DelimitedCells cells;

  /**
   * @param keepsSpaces see {@link DelimitedCells}
   */
  DelimitedRows(char separator, Quoting quoting, boolean keepsSpaces) {
    quoted = new DelimitedCells(separator, quoting, keepsSpaces);
    bare = new DelimitedCells(separator, quoting.withoutQuote(), keepsSpaces);
    mayHaveBareQuotes = quoting.mayHaveBareQuotes(separator);
    cells = quoted;
  }

  /** From now on, a line need not have all of the table's cells to pass for a row. */
  void allowShortRows() {
    allowsShortRows = true;
  }

  /**
   * Returns as a scanner does.
   *
   * @param width the table's; with less than 2, any line could be a row, so quotes always count
   * @param timeCell or {@link #UNKNOWN_CELL}
   */
  int split(byte[] buffer, int start, int limit, boolean atEnd, int width, int timeCell) {
    int next = quoted.split(buffer, start, limit, atEnd);
    cells = quoted;
    if (quoted.hasQuotes && mayHaveBareQuotes && width > 1) {
      boolean isWhole = next != RecordScanner.NEED_MORE;
      int reach = isWhole ? next : limit;
      if ((isWhole && isMisquoted(buffer, start, reach, width))
          || holdsTwoRows(buffer, start, reach, isWhole, width, timeCell)) {
        cells = bare;
        return bare.split(buffer, start, limit, atEnd);
      }
    }
    return next;
  }

  /** Whether the quotes do not enclose cells, or hide separators that the row needs. */
  private boolean isMisquoted(byte[] buffer, int start, int end, int width) {
    if (quoted.fault != Fault.NONE || quoted.count == width) {
      return quoted.fault != Fault.NONE;
    }
    bare.split(buffer, start, end, true);
    return bare.count == width;
  }

  /** The lines of one quoted row share its separators, so hardly two have them all and a time. */
  private boolean holdsTwoRows(
      byte[] buffer, int start, int end, boolean isWhole, int width, int timeCell) {
    if (LineEnds.end(buffer, start, end) >= end - 1) {
      return false;
    }
    int leastCells = allowsShortRows ? Math.max(2, timeCell + 1) : width;
    int rows = 0;
    for (int at = start; at < end && rows < 2; ) {
      at = bare.split(buffer, at, end, isWhole);
      if (at == RecordScanner.NEED_MORE) {
        break;
      }
      rows += bare.count >= leastCells && mayHaveTime(buffer, timeCell) ? 1 : 0;
    }
    return rows == 2;
  }

  /** Every form of time has a digit. */
  private boolean mayHaveTime(byte[] buffer, int timeCell) {
    boolean isKnown = timeCell != UNKNOWN_CELL && timeCell < bare.count;
    int end = isKnown ? bare.end(timeCell) : bare.end;
    for (int at = bare.start(isKnown ? timeCell : 0); at < end; at++) {
      if (buffer[at] >= '0' && buffer[at] <= '9') {
        return true;
      }
    }
    return false;
  }
}
