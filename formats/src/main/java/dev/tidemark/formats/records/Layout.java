package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.UsageException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How one input is cut into records, and where the wanted fields are in them. */
public sealed interface Layout
    permits ConstantFieldsLayout,
        DeclaredCsvLayout,
        RawLayout,
        DelimitedLayout,
        JsonLayout,
        PatternLayout {
  /**
   * Empty if live input has not shown enough yet.
   *
   * @param columns those of a declared table; otherwise empty
   * @param isTime tells a time from a column's name
   */
  static Optional<Layout> detect(
      Sample sample,
      LayoutOptions options,
      List<String> columns,
      List<WantedField> wanted,
      Predicate<String> isTime) {
    List<String> lines = sample.firstLines();
    if (lines.isEmpty() && sample.isGrowing() && options.format() != Format.RAW) {
      return Optional.empty();
    }
    if (options.pattern() != null) {
      return Optional.of(new PatternLayout(options.pattern(), wanted));
    }
    return switch (options.format() != null ? options.format() : formatOf(lines, options)) {
      case JSON, DEBEZIUM -> Optional.of(JsonLayout.of(lines, options, wanted));
      case RAW -> Optional.of(RawLayout.of(sample.name(), columns, wanted));
      case ACCESS_LOG -> Optional.of(new PatternLayout(LinePattern.accessLog(), wanted));
      case CSV ->
          options.dialect() != null
              ? DeclaredCsvLayout.detect(sample, options, columns, wanted)
              : new DelimitedSniffer(sample, options, wanted, isTime).sniff();
      default -> throw notText(sample.name(), options);
    };
  }

  /** The layout of messages, if the options leave nothing to detect. */
  static Optional<Layout> ofMessages(
      String name, LayoutOptions options, List<String> columns, List<WantedField> wanted) {
    // A sample must show the unit of a change's time.
    if (options.dialect() == null || options.format() == Format.DEBEZIUM) {
      return Optional.empty();
    }
    if (options.pattern() != null) {
      return Optional.of(new PatternLayout(options.pattern(), wanted));
    }
    return Optional.ofNullable(options.format())
        .map(
            format ->
                switch (format) {
                  case JSON, DEBEZIUM -> new JsonLayout(true, format == Format.DEBEZIUM, wanted);
                  case ACCESS_LOG -> new PatternLayout(LinePattern.accessLog(), wanted);
                  case RAW -> RawLayout.of(name, columns, wanted);
                  case CSV -> DeclaredCsvLayout.byPosition(name, options, columns, wanted);
                  default -> throw notText(name, options);
                });
  }

  private static UsageException notText(String name, LayoutOptions options) {
    if (options.format() == Format.PROTOBUF) {
      return new UsageException(name + " cannot be read as protobuf, which is only for topics");
    }
    return new UsageException(
        "%s cannot be read as %s, which needs a whole file; save it to a file and give that"
            .formatted(name, String.valueOf(options.format()).toLowerCase(Locale.ROOT)));
  }

  /** By most of the first lines, since a log may begin with half a line. */
  private static Format formatOf(List<String> lines, LayoutOptions options) {
    if (lines.isEmpty() || options.separator() != null) {
      return Format.CSV;
    }
    int objects = 0;
    int requests = 0;
    for (String line : lines) {
      objects += JsonScanner.startsObject(line) ? 1 : 0;
      requests += line.contains("] \"") && LinePattern.accessLog().matches(line) ? 1 : 0;
    }
    if (JsonScanner.startsObject(lines.get(0))
        || JsonScanner.startsArray(lines)
        || 2 * objects >= lines.size()) {
      return Format.JSON;
    }
    return 2 * requests >= lines.size() ? Format.ACCESS_LOG : Format.CSV;
  }

  RecordReader reader(String name, ByteSource bytes, int bufferBytes);

  /** Null for lines that a pattern splits. */
  @Nullable Format format();

  /**
   * The names in a header or a pattern, each empty if it has none. None if they were not detected.
   */
  default List<String> columnNames() {
    return List.of();
  }

  /** Where a field is among columns with those names, from 0; or -1. */
  static int positionAmong(List<String> names, WantedField field) {
    return Header.of(names).positionOf(field);
  }

  /** The same layout, for those of its {@link #columnNames}. */
  default Layout with(List<WantedField> others) {
    throw new UnsupportedOperationException("it has no names of columns");
  }

  /** Refuses a wanted field that the input does not have, where only reading it can tell. */
  default void checkFields(Previewable input, Consumer<String> warnings) {}

  /** What to call a wanted field in results. */
  String label(int field);

  /** The steps to a wanted field, as {@link dev.tidemark.job.internal.TimeColumn} has them. */
  default List<String> path(int field, Sample sample) {
    return List.of(label(field));
  }

  /** The first line that may be a record, from 1. */
  default long firstLine() {
    return 1;
  }

  /** What the user should be told about the reading, if anything. */
  default List<String> notes() {
    return List.of();
  }

  /** The separator, or 0 if the input is not delimited. It hints at the decimal mark. */
  default char separator() {
    return 0;
  }

  /** Cells of all columns from the first rows, as further evidence of the decimal mark. */
  default List<String> sampleCells() {
    return List.of();
  }
}
