package dev.tidemark.formats.records;

import dev.tidemark.formats.records.ConstantFieldsLayout.Constant;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Detects the layout of each piece of a folder, as {@link Layout#detect} does for a file. */
public final class PieceLayouts {
  private final LayoutOptions options;
  private final List<String> columns;
  private final List<WantedField> wanted;
  private final Predicate<String> isTime;

  /** The last header that was a piece's first line, and the options with its separator. */
  private String knownHeader = "";

  private LayoutOptions forKnownHeader;

  /**
   * @param columns those of a declared table; otherwise empty
   */
  public PieceLayouts(
      LayoutOptions options,
      List<String> columns,
      List<WantedField> wanted,
      Predicate<String> isTime) {
    this.options = options;
    this.columns = columns;
    this.wanted = wanted;
    this.isTime = isTime;
    forKnownHeader = options;
  }

  public List<WantedField> wanted() {
    return wanted;
  }

  /**
   * Empty if live input has not shown enough yet.
   *
   * @param values of the columns that the piece's folders give; empty for a null
   * @param earlierHeader the first lines of the last piece that had a header, or none. A piece
   *     without a header goes on under that one.
   */
  public Optional<Layout> detect(
      Sample sample, Map<String, Optional<String>> values, byte[] earlierHeader) {
    List<Constant> constants = constants(values);
    List<String> storedColumns = storedColumns(sample, values);
    List<WantedField> scanned = withStandIns(constants, storedColumns);
    Optional<Layout> stored;
    try {
      stored = detectStored(sample, storedColumns, scanned);
    } catch (UsageException lacksColumn) {
      stored = Optional.of(under(earlierHeader, sample, scanned).orElseThrow(() -> lacksColumn));
    }
    return constants.isEmpty()
        ? stored
        : stored.map(layout -> new ConstantFieldsLayout(layout, wanted, constants));
  }

  /** Trying each separator takes longer than reading a small piece, so a header tells it once. */
  private Optional<Layout> detectStored(
      Sample sample, List<String> storedColumns, List<WantedField> scanned) {
    byte[] text = sample.bytes().array();
    String firstLine = Texts.decode(text, 0, LineEnds.end(text, 0, sample.bytes().length()));
    boolean isKnown = !knownHeader.isEmpty() && firstLine.equals(knownHeader);
    Optional<Layout> layout =
        Layout.detect(sample, isKnown ? forKnownHeader : options, storedColumns, scanned, isTime);
    if (layout.orElse(null) instanceof DelimitedLayout table
        && table.firstLine() == 2
        && !options.noHeader()
        && table.header().leastWidth() > 1) {
      knownHeader = firstLine;
      forKnownHeader =
          new LayoutOptions(Format.CSV, null, table.separator(), false, options.allowShortRows())
              .withQuoting(options.quoting());
    }
    return layout;
  }

  private List<Constant> constants(Map<String, Optional<String>> values) {
    List<Constant> constants = new ArrayList<>();
    for (int field = 0; field < wanted.size(); field++) {
      Optional<String> name = nameAmong(values, wanted.get(field).reference());
      if (name.isPresent() && wanted.get(field).path().size() <= 1) {
        Optional<String> value = values.getOrDefault(name.get(), Optional.empty());
        Bytes text = new Bytes();
        text.append(value.orElse(""));
        constants.add(new Constant(field, text, value.isEmpty()));
      }
    }
    return constants;
  }

  /** The name of the folders that give that column, if any do. */
  public static Optional<String> nameAmong(Map<String, ?> values, String column) {
    return values.containsKey(column)
        ? Optional.of(column)
        : values.keySet().stream().filter(column.strip()::equalsIgnoreCase).findFirst();
  }

  /** Flink and Hive leave the folders' columns out of a CSV file, and other writers keep them. */
  private List<String> storedColumns(Sample sample, Map<String, ?> values) {
    List<String> stored =
        columns.stream().filter(column -> nameAmong(values, column).isEmpty()).toList();
    if (stored.size() == columns.size() || options.format() != Format.CSV) {
      return stored;
    }
    List<SampleTable.Row> rows =
        new SampleTable(sample, DeclaredCsvLayout.separatorOf(options), options.quoting(), 1)
            .rowsFrom(0);
    long wide = rows.stream().filter(row -> row.width() == columns.size()).count();
    return 2 * wide > rows.size() ? columns : stored;
  }

  private List<WantedField> withStandIns(List<Constant> constants, List<String> storedColumns) {
    List<WantedField> scanned = new ArrayList<>(wanted);
    List<WantedField> stored = new ArrayList<>(wanted);
    for (int i = constants.size() - 1; i >= 0; i--) {
      stored.remove(constants.get(i).field());
    }
    boolean isByName = options.dialect() != null && !storedColumns.isEmpty();
    WantedField standIn =
        stored.isEmpty()
            ? new WantedField("", isByName ? storedColumns.get(0) : "1")
            : stored.get(0);
    constants.forEach(constant -> scanned.set(constant.field(), standIn));
    return scanned;
  }

  /** The earlier piece's layout, if this one's first row has a time where that had it. */
  private Optional<Layout> under(byte[] earlierHeader, Sample sample, List<WantedField> scanned) {
    Bytes text = new Bytes();
    text.append(earlierHeader);
    if (earlierHeader.length == 0
        || !(Layout.detect(new Sample(sample.name(), text, true), options, columns, scanned, isTime)
                .orElse(null)
            instanceof DelimitedLayout earlier)) {
      return Optional.empty();
    }
    int time = earlier.header().positionOf(scanned.get(0));
    List<SampleTable.Row> rows =
        new SampleTable(sample, earlier.separator(), options.quoting(), 1).rowsFrom(0);
    if (rows.isEmpty()
        || rows.get(0).cells().size() <= time
        || !isTime.test(rows.get(0).cells().get(time))) {
      return Optional.empty();
    }
    return Optional.of(
        new DelimitedLayout(
            earlier.separator(),
            earlier.quoting(),
            earlier.header(),
            earlier.hasRowNames(),
            1,
            scanned,
            earlier.allowShortRows(),
            List.of(),
            earlier.sampleCells()));
  }
}
