package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import java.util.List;

/**
 * The layout of delimited text, such as CSV.
 *
 * @param hasRowNames whether the header has been given a column for {@link RowNames}
 * @param firstLine the line after the header
 */
record DelimitedLayout(
    char separator,
    Quoting quoting,
    Header header,
    boolean hasRowNames,
    long firstLine,
    List<WantedField> wanted,
    boolean allowShortRows,
    List<String> notes,
    List<String> sampleCells)
    implements Layout {

  @Override
  public RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    RecordScanner scanner = new DelimitedScanner(this);
    return new RecordReader(name, bytes, bufferBytes, scanner, wanted.size(), firstLine);
  }

  @Override
  public String label(int field) {
    return header.labelOf(wanted.get(field));
  }

  @Override
  public Format format() {
    return Format.CSV;
  }

  @Override
  public List<String> columnNames() {
    return header.names().subList(0, header.leastWidth());
  }

  @Override
  public Layout with(List<WantedField> others) {
    return new DelimitedLayout(
        separator,
        quoting,
        header,
        hasRowNames,
        firstLine,
        others,
        allowShortRows,
        notes,
        sampleCells);
  }
}
