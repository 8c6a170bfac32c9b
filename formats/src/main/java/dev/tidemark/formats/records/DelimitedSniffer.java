package dev.tidemark.formats.records;

import static java.util.Objects.requireNonNull;

import dev.tidemark.formats.records.SampleTable.Row;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Detects a table's separator and header row. The header is the row that holds the column names
 * that the user gave. If no row does, the separator that gives rows of equal width wins.
 */
final class DelimitedSniffer {
  /** In a tie the earlier wins. The comma is last, as it also stands in numbers and prose. */
  private static final String SEPARATORS = "\t;|,";

  private static final int MOST_ROWS_ABOVE_HEADER = 1000;
  private static final int NO_HEADER = -1;

  /**
   * One way to read the sample.
   *
   * @param evenness the share of the next rows that have the header's width
   */
  private record DialectGuess(
      SampleTable table, int headerRow, Header header, int namesFound, double evenness) {
    long line() {
      return requireNonNull(table.row(Math.max(headerRow, 0))).line();
    }

    boolean isBetterThan(DialectGuess other) {
      if (namesFound != other.namesFound) {
        return namesFound > other.namesFound;
      }
      if (namesFound > 0 && line() != other.line()) {
        return line() < other.line();
      }
      // Any text is evenly one column wide, so without names to go by that counts for nothing.
      if (namesFound == 0 && (header.width() > 1) != (other.header.width() > 1)) {
        return header.width() > 1 ? evenness > 0.5 : other.evenness <= 0.5;
      }
      return evenness > other.evenness;
    }
  }

  private final Sample sample;
  private final LayoutOptions options;
  private final List<WantedField> wanted;
  private final Predicate<String> isTime;
  private final List<String> names = new ArrayList<>();

  DelimitedSniffer(
      Sample sample, LayoutOptions options, List<WantedField> wanted, Predicate<String> isTime) {
    this.sample = sample;
    this.options = options;
    this.wanted = wanted;
    this.isTime = isTime;
    for (WantedField field : wanted) {
      if (field.position() < 0 && !options.noHeader()) {
        names.add(field.reference());
      }
    }
  }

  Optional<Layout> sniff() {
    List<SampleTable> tables = candidates();
    DialectGuess best =
        best(tables, this::byNames).or(() -> best(tables, this::byShape)).orElse(null);
    if (best == null) {
      return sample.isGrowing() ? Optional.empty() : Optional.of(withoutRows());
    }
    boolean hasRowNames =
        best.headerRow() != NO_HEADER
            && RowNames.areIn(
                best.table().rowsFrom(best.headerRow() + 1),
                best.header(),
                best.table().separator,
                wanted.get(0),
                isTime);
    Header header = hasRowNames ? best.header().withRowNames() : best.header();
    for (WantedField field : wanted) {
      if (header.positionOf(field) == Header.ABSENT) {
        boolean mayBeTitle =
            sample.isGrowing() && best.namesFound() == 0 && best.table().rowsFrom(0).size() < 2;
        if (mayBeTitle) {
          return Optional.empty();
        }
        throw notFound(field, best);
      }
    }
    return Optional.of(layout(best, header, hasRowNames));
  }

  private List<SampleTable> candidates() {
    List<String> lines = sample.firstLines();
    String first = lines.isEmpty() ? "" : lines.get(0).replace("\"", "").toLowerCase(Locale.ROOT);
    boolean declares = first.startsWith("sep=") && first.length() <= 5;
    String separators = SEPARATORS;
    if (options.separator() != null) {
      separators = options.separator().toString();
    } else if (declares) {
      separators = first.length() == 5 ? first.substring(4) : "\t";
    } else if (!lines.isEmpty() && hasQuotedNamesAndSpaces(lines.get(0))) {
      separators = " ";
    }
    List<SampleTable> tables = new ArrayList<>();
    for (int i = 0; i < separators.length(); i++) {
      tables.add(
          new SampleTable(sample, separators.charAt(i), options.quoting(), declares ? 2 : 1));
    }
    return tables;
  }

  /** As R's {@code write.table} writes a header by default. */
  private static boolean hasQuotedNamesAndSpaces(String line) {
    return line.startsWith("\"") && line.matches("\"[^\"]*+\"(?: \"[^\"]*+\")++");
  }

  private static Optional<DialectGuess> best(
      List<SampleTable> tables, Function<SampleTable, Optional<DialectGuess>> read) {
    DialectGuess best = null;
    for (SampleTable table : tables) {
      DialectGuess guess = read.apply(table).orElse(null);
      if (guess != null && (best == null || guess.isBetterThan(best))) {
        best = guess;
      }
    }
    return Optional.ofNullable(best);
  }

  private Optional<DialectGuess> byNames(SampleTable table) {
    DialectGuess best = null;
    Row row;
    for (int i = 0; i < MOST_ROWS_ABOVE_HEADER && (row = table.row(i)) != null; i++) {
      if (names.isEmpty()
          || (best != null && best.namesFound() == names.size())
          || isData(row, i)) {
        break;
      }
      Header header = Header.of(row.cells());
      int found = 0;
      for (String name : names) {
        found += header.named(name).isEmpty() ? 0 : 1;
      }
      if (found > (best == null ? 0 : best.namesFound())) {
        // With a wrong separator, "at","n" is the one cell at, and then stray text.
        double evenness = row.isMisquoted() ? 0 : evenness(table, i + 1, header);
        best = new DialectGuess(table, i, header, found, evenness);
      }
    }
    return Optional.ofNullable(best);
  }

  /** Spares a wrong separator a search through rows that are plainly past any header. */
  private static boolean isData(Row row, int index) {
    String first = row.cells().get(0);
    return index > 50 && !first.isEmpty() && Character.isDigit(first.charAt(0));
  }

  private Optional<DialectGuess> byShape(SampleTable table) {
    int width = commonestWidth(table.rowsFrom(0));
    Row row;
    for (int i = 0; (row = table.row(i)) != null; i++) {
      if (row.isComment()) {
        continue;
      }
      if (options.noHeader() || holdsTime(row) || (row.width() == width && holdsValues(row))) {
        Header none = Header.unnamed(width);
        return Optional.of(new DialectGuess(table, NO_HEADER, none, 0, evenness(table, 0, none)));
      }
      Header header = Header.of(row.cells());
      boolean isTitle = width > 1 && (row.filled() == 1 || row.width() < width - 1);
      if (!isTitle || table.row(i + 1) == null) {
        return Optional.of(new DialectGuess(table, i, header, 0, evenness(table, i + 1, header)));
      }
    }
    return Optional.empty();
  }

  private boolean holdsTime(Row row) {
    int position = wanted.get(0).position();
    if (position < 0) {
      return row.cells().stream().anyMatch(isTime);
    }
    return position < row.cells().size() && isTime.test(row.cells().get(position));
  }

  /** A first row whose time is bad must be set aside like any other, not vanish as a header. */
  private boolean holdsValues(Row row) {
    int position = wanted.get(0).position();
    if (position < 0 || position >= row.cells().size()) {
      return false;
    }
    String time = row.cells().get(position);
    return (row.filled() > 1
            && row.cells().stream().anyMatch(cell -> cell.matches("[-+]?\\d[\\d.,]*")))
        || time.matches("\\d{2,}.*|(?i:n/?a|null)");
  }

  private static int commonestWidth(List<Row> rows) {
    Map<Integer, Integer> counts = new HashMap<>();
    int commonest = 1;
    int most = 0;
    for (Row row : rows) {
      int count = counts.merge(row.width(), 1, Integer::sum);
      if (count > most || (count == most && row.width() > commonest)) {
        most = count;
        commonest = row.width();
      }
    }
    return Math.min(commonest, DelimitedCells.MAX_COLUMNS);
  }

  private static double evenness(SampleTable table, int firstRow, Header header) {
    List<Row> rows = table.rowsFrom(firstRow);
    int even = 0;
    for (Row row : rows) {
      even +=
          row.width() >= header.leastWidth()
                  && row.width() <= header.width() + (header.width() > 1 ? 1 : 0)
              ? 1
              : 0;
    }
    return rows.isEmpty() ? 1 : (double) even / rows.size();
  }

  private Layout layout(DialectGuess guess, Header header, boolean hasRowNames) {
    SampleTable table = guess.table();
    List<String> notes = new ArrayList<>();
    Row first = requireNonNull(table.row(Math.max(guess.headerRow(), 0)));
    if (first.width() > DelimitedCells.MAX_COLUMNS) {
      throw new TidemarkException(
          sample.name()
              + " line "
              + first.line()
              + " passes the limit of "
              + Texts.count(DelimitedCells.MAX_COLUMNS, "column")
              + "; export fewer");
    }
    if (guess.headerRow() > 0
        && table.rowsFrom(0).stream().anyMatch(row -> row.line() < first.line())) {
      notes.add("the header is on line " + first.line() + "; the lines above it are skipped");
    } else if (guess.headerRow() == NO_HEADER && !options.noHeader()) {
      notes.add(
          "line " + first.line() + " holds values, so it is read as data and not as a header");
    }
    if (hasRowNames) {
      notes.add(
          "the header is one cell short, so each row's first cell is read as its name, as R writes it");
    }
    if (options.quoting().escape() == null
        && DelimitedEscapes.areShownBy(
            sample.bytes().array(), 0, sample.bytes().length(), table.separator)) {
      notes.add("cells with \\N or \\\" are read as they stand; " + DelimitedEscapes.ADVICE);
    }
    List<String> cells = new ArrayList<>();
    for (Row row : table.rowsFrom(guess.headerRow() + 1)) {
      cells.addAll(row.cells());
    }
    long firstLine = guess.headerRow() == NO_HEADER ? first.line() : first.nextLine();
    return new DelimitedLayout(
        table.separator,
        options.quoting(),
        header,
        hasRowNames,
        firstLine,
        wanted,
        options.allowShortRows(),
        notes,
        cells);
  }

  /** An empty input is a stream without events. One long line will be refused by its reader. */
  private Layout withoutRows() {
    Header header = Header.of(wanted.stream().map(WantedField::reference).distinct().toList());
    return new DelimitedLayout(
        ',', options.quoting(), header, false, 1, wanted, false, List.of(), List.of());
  }

  private UsageException notFound(WantedField field, DialectGuess guess) {
    Header header = guess.header();
    String hint =
        header.width() == 1
            ? "; if it has more columns, give %s or %s"
                .formatted(Setting.SEPARATOR, Setting.PATTERN)
            : "";
    if (guess.headerRow() == NO_HEADER) {
      return field.notFound(
          sample.name() + ", which has no header",
          List.of(),
          "; give a column's position, from 1 to " + header.width() + hint);
    }
    boolean isWithinColumn = !header.named(field.reference().split("\\.", 2)[0]).isEmpty();
    return field.notFound(
        sample.name(),
        header.names(),
        isWithinColumn ? "; to read JSON within a cell, use JSON_VALUE in SQL" : hint);
  }
}
