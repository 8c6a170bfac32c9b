package dev.tidemark.formats.records;

import java.util.List;

/**
 * The layout of the W3C's extended log format, as IIS, CloudFront and Exchange write it.
 *
 * @param columnNames those of all {@code #Fields:} lines in the sample
 * @param separator between values. A space also stands for a tab.
 */
record W3cLayout(
    List<String> columnNames, char separator, boolean allowShortRows, List<WantedField> wanted)
    implements OptionalFieldsLayout {
  private static final String DIRECTIVE = "#Fields:";

  static W3cLayout of(Sample sample, LayoutOptions options, List<WantedField> wanted) {
    List<String> headers = sample.allLines().stream().filter(W3cLayout::isHeader).toList();
    Character given = options.separator();
    char separator =
        given != null && given != '\t'
            ? given
            : !headers.isEmpty() && headers.get(0).contains(",") ? ',' : ' ';
    List<String> names =
        headers.stream().flatMap(line -> namesIn(line, separator).stream()).distinct().toList();
    return new W3cLayout(names, separator, options.allowShortRows(), wanted);
  }

  static boolean isHeader(String line) {
    return line.regionMatches(true, 0, DIRECTIVE, 0, DIRECTIVE.length());
  }

  static List<String> namesIn(String header, char separator) {
    String names = header.substring(DIRECTIVE.length()).replace(separator, ' ').strip();
    return List.of(names.split("\\s+", -1));
  }

  @Override
  public RecordScanner newScanner() {
    return new W3cScanner(this, labels());
  }

  @Override
  public Format format() {
    return Format.W3C;
  }

  @Override
  public Layout with(List<WantedField> others) {
    return new W3cLayout(columnNames, separator, allowShortRows, others);
  }
}
