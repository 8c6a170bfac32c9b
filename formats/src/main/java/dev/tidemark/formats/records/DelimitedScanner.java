package dev.tidemark.formats.records;

import dev.tidemark.formats.records.DelimitedCells.Fault;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Scans CSV, TSV and other delimited text. A row that does not have the header's width is
 * malformed, never guessed at.
 */
final class DelimitedScanner implements RecordScanner {
  private static final Pattern TOTALS_LABEL =
      Pattern.compile(
          "(?iu)((grand |sub-? ?)?totals?|sum|summe|gesamt(summe|ergebnis)?|totaal|totale)( g[eé]n[eé]ral)?( ?:| ?\\(.*\\))?");

  private static final String COMMENT = "a comment";
  private static final String BARE_QUOTES =
      "if quotes are plain text here, give " + Setting.QUOTE + " none";
  static final String OPEN_QUOTE =
      "a quote opens on this line and does not close at the end of its cell";

  private final DelimitedLayout layout;
  private final DelimitedRows rows;
  private final List<WantedField> wanted;
  private DelimitedCells cells;
  private Header header;
  private int[] cellOfField;
  private @Nullable Supplier<BlockScanner> blockScanners;
  private int openQuoteLineBreaks = -1;

  DelimitedScanner(DelimitedLayout layout) {
    this.layout = layout;
    this.rows = new DelimitedRows(layout.separator(), layout.quoting(), false);
    if (layout.allowShortRows()) {
      rows.allowShortRows();
    }
    this.cells = rows.cells;
    this.wanted = layout.wanted();
    this.header = layout.header();
    this.cellOfField = header.positionsOf(wanted);
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    // "#1001,..." may well be an order number, so without the space the rest of the row decides.
    if (buffer[start] == '#' && start + 1 < limit && buffer[start + 1] == ' ') {
      record.setData(buffer, start, LineEnds.end(buffer, start, limit), 1);
      record.problem = COMMENT;
      return LineEnds.after(record.textEnd, limit, atEnd);
    }
    int next = rows.split(buffer, start, limit, atEnd, header.leastWidth(), cellOfField[0]);
    cells = rows.cells;
    if (next == NEED_MORE) {
      boolean inQuote = cells.fault == Fault.NEVER_CLOSED;
      openQuoteLineBreaks = inQuote ? LineEnds.countBreaks(buffer, start, cells.quoteAt) : -1;
      return next;
    }
    record.setData(buffer, start, cells.end, 1);
    if (cells.hasQuotes || cells.hasSpaces || cells.count != header.width()) {
      checkAndTakeCells(buffer, next, limit, record);
    } else {
      for (int field = 0; field < cellOfField.length; field++) {
        record.starts[field] = cells.start(cellOfField[field]);
        record.ends[field] = cells.end(cellOfField[field]);
      }
    }
    return next;
  }

  @Override
  public @Nullable Supplier<BlockScanner> blockScanners() {
    if (blockScanners == null && layout.separator() < 0x80) {
      int width = header.width();
      int[] wantedCells = cellOfField;
      blockScanners =
          () ->
              new DelimitedBlockScanner(
                  layout.separator(), layout.quoting(), width, wantedCells, false);
    }
    return blockScanners;
  }

  private void setHeader(Header newHeader) {
    int[] positions = newHeader.positionsOf(wanted);
    if (newHeader.width() != header.width() || !Arrays.equals(positions, cellOfField)) {
      blockScanners = null;
    }
    header = newHeader;
    cellOfField = positions;
  }

  private void takeCell(byte[] buffer, int cell, int field, ScannedRecord record) {
    int start = cells.start(cell);
    int end = cells.end(cell);
    while (start < end && DelimitedCells.isSpace(buffer[start])) {
      start++;
    }
    while (start < end && DelimitedCells.isSpace(buffer[end - 1])) {
      end--;
    }
    record.starts[field] = start;
    record.ends[field] = end;
  }

  private void checkAndTakeCells(byte[] buffer, int next, int limit, ScannedRecord record) {
    if (cells.hasQuotes) {
      record.lineBreaks += LineEnds.countBreaks(buffer, record.textStart, record.textEnd);
      // With rows after it, there is no telling where the writer meant the cell to end.
      if (cells.fault == Fault.NEVER_CLOSED
          && LineEnds.hasText(buffer, next, limit)
          && buffer[record.textStart] != '#') {
        throw neverCloses(record.lineBreaks - 1);
      }
      if (cells.fault != Fault.NONE) {
        record.problem = OPEN_QUOTE + "; " + remedy(buffer, record, BARE_QUOTES);
        return;
      }
    }
    record.problem = widthProblem(buffer, record);
    if (record.problem == null) {
      takeCells(buffer, record);
    }
  }

  private @Nullable String widthProblem(byte[] buffer, ScannedRecord record) {
    if (cells.count < header.leastWidth() && !layout.allowShortRows()) {
      return width()
          + "; "
          + remedy(
              buffer, record, "if rows may leave out their last cells, add " + Setting.SHORT_ROWS);
    }
    for (int cell = header.width(); cell < cells.count; cell++) {
      if (cell >= DelimitedCells.MAX_COLUMNS || cells.start(cell) < cells.end(cell)) {
        return width()
            + "; "
            + remedy(buffer, record, "a value that holds the separator needs quotes");
      }
    }
    return null;
  }

  private String remedy(byte[] buffer, ScannedRecord record, String usual) {
    return layout.quoting().escape() == null
            && DelimitedEscapes.mayExplainCells(
                buffer, record.textStart, record.textEnd, layout.separator())
        ? DelimitedEscapes.ADVICE
        : usual;
  }

  private String width() {
    return "it has "
        + Texts.count(cells.count, "cell")
        + " where the table has "
        + header.leastWidth();
  }

  private void takeCells(byte[] buffer, ScannedRecord record) {
    boolean anyEscaped = false;
    for (int field = 0; field < cellOfField.length; field++) {
      int cell = cellOfField[field];
      boolean isThere = cell < cells.count && !cells.isNull(buffer, cell);
      if (isThere) {
        takeCell(buffer, cell, field, record);
      } else {
        record.starts[field] = 0;
        record.ends[field] = 0;
      }
      record.escaped[field] = isThere && cells.isEscaped(cell);
      anyEscaped |= record.escaped[field];
    }
    if (anyEscaped) {
      record.unescape(cells::unescape);
    }
  }

  @Override
  public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    if (COMMENT.equals(record.problem)) {
      // One that could be a row is worth a note, in case it was not meant as a comment.
      cells.split(buffer, record.textStart, record.textEnd, true);
      return hasTimeLikeCell(cells.texts(buffer)) ? COMMENT : "";
    }
    boolean startsWithHash = record.textEnd > record.textStart && buffer[record.textStart] == '#';
    if (cells.hasQuotes && cells.fault != Fault.NONE) {
      return startsWithHash ? "" : null;
    }
    List<String> texts = cells.texts(buffer);
    List<String> filled = texts.stream().filter(text -> !isFiller(text)).toList();
    // PostgreSQL ends a table in a dump with an escaped point.
    if (filled.isEmpty() || (texts.equals(List.of(".")) && cells.isEscaped(0))) {
      return "";
    }
    if (adoptHeader(texts, record)) {
      return "a repeated header";
    }
    if (filled.get(0).startsWith("#") && isComment(texts, record)) {
      return "";
    }
    boolean hasNoTime =
        cellOfField[0] >= texts.size()
            || texts.get(cellOfField[0]).isEmpty()
            || texts.get(cellOfField[0]).equals(filled.get(0));
    return hasNoTime && TOTALS_LABEL.matcher(filled.get(0)).matches() ? "a totals row" : null;
  }

  /** Blank, no-break spaces, or the end-of-file mark of DOS. */
  private static boolean isFiller(String text) {
    return text.chars().allMatch(c -> Character.isSpaceChar(c) || c == 0x1A);
  }

  private boolean isComment(List<String> texts, ScannedRecord record) {
    String first = texts.get(0);
    boolean isSpreadsheetError = first.matches("#(N/A|[A-Z/0]+[!?]|#{3,})") && texts.size() > 1;
    boolean fitsTheTable =
        record.problem == null
            && cellOfField[0] > 0
            && texts.size() > cellOfField[0]
            && !texts.get(cellOfField[0]).isEmpty();
    return first.startsWith("#") && !isSpreadsheetError && !fitsTheTable && !hasTimeLikeCell(texts);
  }

  private boolean hasTimeLikeCell(List<String> texts) {
    return cellOfField[0] < texts.size() && texts.get(cellOfField[0]).matches("\\d.{7,}");
  }

  /** A file that was appended or rotated in brings its own header, perhaps in another order. */
  private boolean adoptHeader(List<String> texts, ScannedRecord record) {
    Header later = layout.hasRowNames() ? Header.of(texts).withRowNames() : Header.of(texts);
    if (!later.continues(header, wanted)) {
      String timeName = header.names().get(cellOfField[0]);
      if (later.named(timeName).contains(cellOfField[0])) {
        throw otherHeader(record);
      }
      return false;
    }
    setHeader(later);
    return true;
  }

  @Override
  public Optional<BrokenInputException> whyUnfinished() {
    return openQuoteLineBreaks < 0
        ? Optional.empty()
        : Optional.of(neverCloses(openQuoteLineBreaks));
  }

  static BrokenInputException otherHeader(ScannedRecord record) {
    return new BrokenInputException(
        "this header has other columns than the first, so the rows below it would be misread; read the two parts as separate files",
        -record.lineBreaks);
  }

  static BrokenInputException neverCloses(int lineBreaks) {
    return new BrokenInputException(
        "a quote opens here and never closes (a record may have "
            + (RecordReader.MAX_RECORD_BYTES >> 20)
            + " MiB at most); close it, or remove it; "
            + BARE_QUOTES,
        lineBreaks);
  }

  /** The header that holds now, which may be a later one than the file's first. */
  @Override
  public void save(DataOutput out) throws IOException {
    Stored.writeTexts(header.names(), out);
    out.writeInt(header.leastWidth());
  }

  @Override
  public void restore(DataInput in) throws IOException {
    List<String> names = Stored.readTexts(in);
    setHeader(new Header(names, names.size(), in.readInt()));
  }
}
