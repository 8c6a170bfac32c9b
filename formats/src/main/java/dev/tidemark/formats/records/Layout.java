package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Previewable;
import java.util.List;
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
        LogLayout {
  /** The {@link RecordReader#excuse} of a line that came after its record had been read. */
  String REST_OF_RECORD = "the rest of a record that was read before the line came";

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
    return new LayoutDetector(sample, options, columns, wanted, isTime).detect();
  }

  /** The layout of messages, if the options leave nothing to detect. */
  static Optional<Layout> ofMessages(
      String name, LayoutOptions options, List<String> columns, List<WantedField> wanted) {
    // A sample must show the unit of a change's time.
    if (options.dialect() == null || options.format() == Format.DEBEZIUM) {
      return Optional.empty();
    }
    if (options.pattern() != null) {
      return Optional.of(PatternLayout.of(options.pattern(), options.multiline(), wanted));
    }
    Format format = options.format();
    if (format == null) {
      return Optional.empty();
    }
    return switch (format) {
      case JSON, DEBEZIUM -> Optional.of(new JsonLayout(true, format == Format.DEBEZIUM, wanted));
      case ACCESS_LOG ->
          Optional.of(PatternLayout.of(AccessLogPattern.PATTERN, options.multiline(), wanted));
      case W3C, LOGFMT, SYSLOG, TEXT_LOG, CONTAINER_LOG -> Optional.empty();
      case RAW -> Optional.of(RawLayout.of(name, columns, wanted));
      case CSV -> Optional.of(DeclaredCsvLayout.byPosition(name, options, columns, wanted));
      case PARQUET, AVRO, PROTOBUF -> throw LayoutDetector.notText(name, format);
    };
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

  /** Whether a record may be cut into several lines, between which a log may be rotated. */
  default boolean hasRecordsInParts() {
    return false;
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
