package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Scans a W3C extended log. Each {@code #Fields:} line names the columns of the rows below it. */
final class W3cScanner implements RecordScanner {
  private static final Pattern WORD_OR_QUOTED =
      Pattern.compile("\"((?:[^\"]++|\"\")*+)\"(?!\\S)|\\S++");

  private final List<String> wantedNames;
  private final List<String> firstColumns;
  private final char separator;
  private final boolean allowShortRows;
  private final DelimitedCells separated;
  private final DelimitedCells tabbed = new DelimitedCells('\t');
  private final int[] cellOfField;
  private List<String> header = List.of();

  /** What to say about the line just scanned, if that is a header which lacks a wanted column. */
  private @Nullable String lackingHeader;

  W3cScanner(W3cLayout layout, List<String> wantedNames) {
    this.wantedNames = wantedNames;
    firstColumns = layout.columnNames();
    separator = layout.separator();
    allowShortRows = layout.allowShortRows();
    separated = new DelimitedCells(separator);
    cellOfField = new int[wantedNames.size()];
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    int end = LineEnds.end(buffer, start, limit);
    int next = LineEnds.after(end, limit, atEnd);
    if (next == NEED_MORE) {
      return next;
    }
    lackingHeader = null;
    record.setData(buffer, start, end, 1);
    if (buffer[start] == '#') {
      readDirective(Texts.decode(buffer, start, end), record);
    } else if (!LineEnds.hasText(buffer, start, end)) {
      record.setSkipped(1);
    } else if (header.isEmpty()) {
      record.problem = "no #Fields: line above it names its columns";
    } else {
      readRow(buffer, start, end, limit, record);
    }
    return next;
  }

  private void readDirective(String line, ScannedRecord record) {
    if (W3cLayout.isHeader(line)) {
      setHeader(W3cLayout.namesIn(line, separator));
      for (int field = 0; field < cellOfField.length && lackingHeader == null; field++) {
        if (cellOfField[field] == Header.ABSENT) {
          lackingHeader =
              "a header whose rows have no value for " + Texts.quote(wantedNames.get(field));
        }
      }
    }
    record.problem = lackingHeader;
    record.isData = lackingHeader != null;
  }

  private void setHeader(List<String> names) {
    header = names;
    Header columns = Header.of(names);
    for (int field = 0; field < cellOfField.length; field++) {
      List<Integer> named = columns.named(wantedNames.get(field));
      cellOfField[field] = named.isEmpty() ? Header.ABSENT : named.get(0);
    }
  }

  private void readRow(byte[] buffer, int start, int end, int limit, ScannedRecord record) {
    DelimitedCells cells = separator == ' ' && hasTab(buffer, start, end) ? tabbed : separated;
    // The splitter is fast only with a word to spare, and a quote must not run on for longer.
    cells.split(buffer, start, Math.min(limit, end + Long.BYTES), true);
    boolean hasFault =
        cells.end != end || (cells.hasQuotes && cells.fault != DelimitedCells.Fault.NONE);
    if (hasFault || cells.count != header.size()) {
      String line = Texts.decode(buffer, start, end).strip();
      List<String> values = hasFault ? List.of() : cells.texts(buffer);
      readOddRow(line, cells == tabbed ? '\t' : separator, values, record);
      return;
    }
    boolean anyEscaped = false;
    for (int field = 0; field < cellOfField.length; field++) {
      int cell = cellOfField[field];
      boolean isAbsent = cell == Header.ABSENT;
      record.starts[field] = isAbsent ? 0 : cells.start(cell);
      record.ends[field] = isAbsent ? 0 : cells.end(cell);
      record.typed[field] = isAbsent;
      record.escaped[field] = !isAbsent && cells.isEscaped(cell);
      anyEscaped |= record.escaped[field];
    }
    if (anyEscaped) {
      record.unescape(cells::unescape);
    }
  }

  private static boolean hasTab(byte[] buffer, int start, int end) {
    for (int at = start; at < end; at++) {
      if (buffer[at] == '\t') {
        return true;
      }
    }
    return false;
  }

  /** Some writers pad with spaces, and IIS writes a quote that a client has sent as it is. */
  private void readOddRow(String line, char between, List<String> cells, ScannedRecord record) {
    List<String> withQuotes = between == ' ' ? words(line) : cells;
    String anySeparator = between == ' ' ? " +" : Pattern.quote(String.valueOf(between));
    List<String> values =
        withQuotes.size() == header.size() ? withQuotes : List.of(line.split(anySeparator, -1));
    if (values.size() != header.size()) {
      if (!allowShortRows || withQuotes.isEmpty() || withQuotes.size() > header.size()) {
        record.problem =
            "it has %s where the #Fields: line above it has %d"
                .formatted(
                    Texts.count((withQuotes.isEmpty() ? values : withQuotes).size(), "value"),
                    header.size());
        return;
      }
      values = withQuotes;
    }
    setFields(values, record);
  }

  private static List<String> words(String line) {
    return WORD_OR_QUOTED
        .matcher(line)
        .results()
        .map(word -> word.group(1) == null ? word.group() : word.group(1).replace("\"\"", "\""))
        .toList();
  }

  private void setFields(List<String> values, ScannedRecord record) {
    record.setFields(
        field -> {
          int cell = cellOfField[field];
          return cell == Header.ABSENT || cell >= values.size() ? null : values.get(cell);
        });
  }

  @Override
  public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
    return lackingHeader;
  }

  /**
   * As a {@link DelimitedScanner} saves its header, since release 0.1.0 read these logs with one.
   */
  @Override
  public void save(DataOutput out) throws IOException {
    Stored.writeTexts(header, out);
    out.writeInt(header.size());
  }

  /** That scanner saved the directive with the names, or no names for columns by position. */
  @Override
  public void restore(DataInput in) throws IOException {
    List<String> names = Stored.readTexts(in);
    in.readInt();
    if (!names.isEmpty() && W3cLayout.isHeader(names.get(0))) {
      names = W3cLayout.namesIn(String.join(" ", names), separator);
    } else if (!names.isEmpty() && names.get(0).isEmpty()) {
      names = firstColumns.subList(0, Math.min(names.size(), firstColumns.size()));
    }
    setHeader(names);
  }
}
