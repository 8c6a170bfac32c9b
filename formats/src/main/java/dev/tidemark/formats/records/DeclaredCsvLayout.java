package dev.tidemark.formats.records;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.bytes.ByteSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a declared table's CSV.
 *
 * @param columns the table's own
 * @param header the names by which cells are found: those of a header, or else the table's
 * @param firstLine the line after the header, or 1
 */
record DeclaredCsvLayout(
    LayoutOptions options,
    List<String> columns,
    Header header,
    long firstLine,
    List<WantedField> wanted)
    implements Layout {
  /** Empty if live input has yet to deliver its first record. */
  static Optional<Layout> detect(
      Sample sample, LayoutOptions options, List<String> columns, List<WantedField> wanted) {
    SampleTable table = new SampleTable(sample, separatorOf(options), options.quoting(), 1);
    SampleTable.Row first = table.row(0);
    for (int row = 1;
        first != null && allowsComments(options) && first.cells().get(0).startsWith("#");
        row++) {
      first = table.row(row);
    }
    if (first == null && sample.isGrowing()) {
      return Optional.empty();
    }
    Header header = first == null || options.noHeader() ? null : asHeader(first.cells(), columns);
    return Optional.of(
        first == null || header == null
            ? byPosition(sample.name(), options, columns, wanted)
            : checked(
                sample.name(),
                new DeclaredCsvLayout(options, columns, header, first.nextLine(), wanted)));
  }

  static Layout byPosition(
      String name, LayoutOptions options, List<String> columns, List<WantedField> wanted) {
    return checked(name, new DeclaredCsvLayout(options, columns, Header.of(columns), 1, wanted));
  }

  private static Layout checked(String name, DeclaredCsvLayout layout) {
    for (WantedField field : layout.wanted) {
      if (layout.header.positionOf(field) == Header.ABSENT) {
        throw field.notFound(name, layout.header.names(), "");
      }
    }
    return layout;
  }

  /** Null unless the cells hold most of the table's names. */
  static @Nullable Header asHeader(List<String> cells, List<String> columns) {
    Header header = Header.of(cells);
    Header declared = Header.of(columns);
    int found = 0;
    boolean areInPlace = header.width() == columns.size();
    for (int column = 0; column < declared.width(); column++) {
      List<Integer> named = header.named(declared.names().get(column));
      found += named.isEmpty() ? 0 : 1;
      areInPlace &= named.isEmpty() || named.contains(column);
    }
    if (2 * found <= columns.size()) {
      return null;
    }
    // A table may well have names of its own for a few of the columns.
    return areInPlace ? declared : header;
  }

  static char separatorOf(LayoutOptions options) {
    return requireNonNullElse(options.separator(), ',');
  }

  static boolean allowsComments(LayoutOptions options) {
    return options.dialect() != null && options.dialect().allowComments();
  }

  @Override
  public RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    return new RecordReader(
        name, bytes, bufferBytes, new DeclaredCsvScanner(this), wanted.size(), firstLine);
  }

  @Override
  public Format format() {
    return Format.CSV;
  }

  @Override
  public String label(int field) {
    return wanted.get(field).reference();
  }

  @Override
  public char separator() {
    return separatorOf(options);
  }

  @Override
  public List<String> notes() {
    return firstLine == 1
        ? List.of()
        : List.of(
            "line "
                + (firstLine - 1)
                + " holds the names of the table's columns, so it is read as a header");
  }
}
