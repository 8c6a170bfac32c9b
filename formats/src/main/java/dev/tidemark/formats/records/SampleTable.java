package dev.tidemark.formats.records;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sample split with one candidate separator. Rows are split only as far as they are asked for.
 */
final class SampleTable {
  /**
   * A row that is not blank, which takes the lines from {@code line} up to {@code nextLine}.
   *
   * @param isMisquoted whether a quote fails to enclose its cell, so that the cells stop there
   */
  record Row(
      List<String> cells,
      int width,
      long line,
      long nextLine,
      boolean startsWithQuote,
      boolean isMisquoted) {
    boolean isComment() {
      return cells.get(0).startsWith("# ") || (cells.get(0).startsWith("#") && filled() == 1);
    }

    int filled() {
      int filled = 0;
      for (String cell : cells) {
        filled += cell.isEmpty() ? 0 : 1;
      }
      return filled;
    }
  }

  private static final int ROWS_COMPARED = 20;

  final char separator;
  private final Sample sample;
  private final DelimitedRows splitter;
  private final List<Row> rows = new ArrayList<>();
  private final long firstLine;
  private int position;
  private long line = 1;

  SampleTable(Sample sample, char separator, Quoting quoting, long firstLine) {
    this.sample = sample;
    this.separator = separator;
    this.splitter = new DelimitedRows(separator, quoting, false);
    this.firstLine = firstLine;
  }

  @Nullable Row row(int index) {
    while (index >= rows.size() && position < sample.bytes().length()) {
      splitNext();
    }
    return index < rows.size() ? rows.get(index) : null;
  }

  /** The first rows from that index on that are not comments. */
  List<Row> rowsFrom(int index) {
    List<Row> found = new ArrayList<>();
    Row row;
    for (int i = index; found.size() < ROWS_COMPARED && (row = row(i)) != null; i++) {
      if (!row.isComment()) {
        found.add(row);
      }
    }
    return found;
  }

  private void splitNext() {
    byte[] bytes = sample.bytes().array();
    int limit = sample.bytes().length();
    // Until there is a header, the row before is the best guess at the table's width.
    int width = rows.isEmpty() ? 0 : rows.get(rows.size() - 1).width();
    int next = splitter.split(bytes, position, limit, true, width, DelimitedRows.UNKNOWN_CELL);
    DelimitedCells cells = splitter.cells;
    if (cells.end == limit && !sample.isWhole()) {
      position = limit;
      return;
    }
    long nextLine = line + 1 + LineEnds.countBreaks(bytes, position, cells.end);
    Row row =
        new Row(
            cells.texts(bytes),
            cells.count,
            line,
            nextLine,
            cells.count > 0 && cells.isQuoted(0),
            cells.hasQuotes && cells.fault != DelimitedCells.Fault.NONE);
    if (row.filled() > 0 && line >= firstLine) {
      rows.add(row);
    }
    boolean crLf = next < limit && bytes[next - 1] == '\r' && bytes[next] == '\n';
    position = crLf ? next + 1 : next;
    line = nextLine;
  }
}
