package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scans CSV as Flink does: a cell keeps its spaces, and each line is a row unless it is empty or an
 * allowed comment. In a table of one column, even an empty line is a row.
 */
final class DeclaredCsvScanner implements RecordScanner {
  private final DeclaredCsvLayout layout;
  private final DelimitedRows rows;
  private final boolean allowsComments;
  private DelimitedCells cells;
  private Header header;
  private int[] cellOfField;
  private @Nullable Supplier<BlockScanner> blockScanners;
  private int openQuoteLineBreaks = -1;

  DeclaredCsvScanner(DeclaredCsvLayout layout) {
    this.layout = layout;
    rows = new DelimitedRows(layout.separator(), layout.options().quoting(), true);
    cells = rows.cells;
    allowsComments = DeclaredCsvLayout.allowsComments(layout.options());
    header = layout.header();
    cellOfField = header.positionsOf(layout.wanted());
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    if ((allowsComments && buffer[start] == '#')
        || (header.width() > 1 && LineEnds.isBreak(buffer[start]))) {
      return LineEnds.skip(buffer, start, limit, atEnd, record);
    }
    int next =
        rows.split(buffer, start, limit, atEnd, header.leastWidth(), DelimitedRows.UNKNOWN_CELL);
    cells = rows.cells;
    boolean neverCloses = cells.hasQuotes && cells.fault == DelimitedCells.Fault.NEVER_CLOSED;
    openQuoteLineBreaks = neverCloses ? LineEnds.countBreaks(buffer, start, cells.quoteAt) : -1;
    if (next == NEED_MORE) {
      return next;
    }
    if (neverCloses && LineEnds.hasText(buffer, next, limit)) {
      throw DelimitedScanner.neverCloses(openQuoteLineBreaks);
    }
    record.setData(
        buffer,
        start,
        cells.end,
        1 + (cells.hasQuotes ? LineEnds.countBreaks(buffer, start, cells.end) : 0));
    record.problem = problem();
    if (record.problem == null) {
      takeCells(buffer, record);
    }
    return next;
  }

  private @Nullable String problem() {
    if (cells.hasQuotes && cells.fault != DelimitedCells.Fault.NONE) {
      return DelimitedScanner.OPEN_QUOTE;
    }
    boolean fits = cells.count >= header.leastWidth() || layout.options().allowShortRows();
    for (int cell = header.width(); fits && cell < cells.count; cell++) {
      fits = cell < DelimitedCells.MAX_COLUMNS && cells.start(cell) == cells.end(cell);
    }
    if (fits) {
      return null;
    }
    return "it has "
        + Texts.count(cells.count, "cell")
        + " where the table has "
        + Texts.count(header.leastWidth(), "column")
        + (cells.count == 1
            ? "; if "
                + Texts.quote(String.valueOf(layout.separator()))
                + " is not what separates cells, set 'csv.field-delimiter'"
            : "; declare each of them, in order");
  }

  private void takeCells(byte[] buffer, ScannedRecord record) {
    boolean anyEscaped = false;
    for (int field = 0; field < cellOfField.length; field++) {
      int cell = cellOfField[field];
      boolean isThere = cell < cells.count && !cells.isNull(buffer, cell);
      record.starts[field] = isThere ? cells.start(cell) : 0;
      record.ends[field] = isThere ? cells.end(cell) : 0;
      record.typed[field] = !isThere;
      record.escaped[field] = isThere && cells.isEscaped(cell);
      anyEscaped |= record.escaped[field];
    }
    if (anyEscaped) {
      record.unescape(cells::unescape);
    }
  }

  @Override
  public @Nullable Supplier<BlockScanner> blockScanners() {
    if (blockScanners == null && layout.separator() < 0x80) {
      int width = header.width();
      int[] wantedCells = cellOfField;
      blockScanners =
          () ->
              new DelimitedBlockScanner(
                  layout.separator(), layout.options().quoting(), width, wantedCells, true);
    }
    return blockScanners;
  }

  /** A file that was appended or rotated in brings its own header, perhaps in another order. */
  @Override
  public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    if (cells.hasQuotes && cells.fault != DelimitedCells.Fault.NONE) {
      return null;
    }
    List<String> texts = cells.texts(buffer);
    if (texts.equals(List.of("")) && header.width() > 1) {
      return "";
    }
    Header later =
        layout.options().noHeader() ? null : DeclaredCsvLayout.asHeader(texts, layout.columns());
    if (later == null) {
      return null;
    }
    if (Arrays.stream(later.positionsOf(layout.wanted())).anyMatch(cell -> cell == Header.ABSENT)) {
      throw DelimitedScanner.otherHeader(record);
    }
    setHeader(later);
    return "a header";
  }

  private void setHeader(Header later) {
    if (!later.names().equals(header.names())) {
      header = later;
      cellOfField = later.positionsOf(layout.wanted());
      blockScanners = null;
    }
  }

  @Override
  public Optional<BrokenInputException> whyUnfinished() {
    return openQuoteLineBreaks < 0
        ? Optional.empty()
        : Optional.of(DelimitedScanner.neverCloses(openQuoteLineBreaks));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    Stored.writeTexts(header.names(), out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    setHeader(Header.of(Stored.readTexts(in)));
  }
}
