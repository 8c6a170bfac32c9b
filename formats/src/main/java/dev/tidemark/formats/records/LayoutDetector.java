package dev.tidemark.formats.records;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Chooses an input's format by the options or else by its first lines, and makes its layout. */
final class LayoutDetector {
  private final Sample sample;
  private final LayoutOptions options;
  private final List<String> columns;
  private final List<WantedField> wanted;
  private final Predicate<String> isTime;
  private final List<String> lines;
  private final LogSniffer logs;

  /** The parameters are those of {@link Layout#detect}. */
  LayoutDetector(
      Sample sample,
      LayoutOptions options,
      List<String> columns,
      List<WantedField> wanted,
      Predicate<String> isTime) {
    this.sample = sample;
    this.options = options;
    this.columns = columns;
    this.wanted = wanted;
    this.isTime = isTime;
    lines = sample.firstLines();
    logs = new LogSniffer(sample, options, wanted);
  }

  /** Empty if live input has not shown enough yet. */
  Optional<Layout> detect() {
    if (options.records() != null && !(sample.isBlank() && sample.isGrowing())) {
      return Optional.of(JsonLayout.of(lines, options, wanted));
    }
    if (lines.isEmpty() && sample.isGrowing() && options.format() != Format.RAW) {
      return Optional.empty();
    }
    if (options.pattern() != null) {
      return Optional.of(PatternLayout.of(options.pattern(), options.multiline(), wanted));
    }
    Format format = format();
    checkMultiline(format);
    return switch (format) {
      case JSON, DEBEZIUM -> Optional.of(JsonLayout.of(lines, options, wanted));
      case RAW -> Optional.of(RawLayout.of(sample.name(), columns, wanted));
      case ACCESS_LOG, W3C, LOGFMT, SYSLOG, TEXT_LOG, CONTAINER_LOG ->
          Optional.of(logs.layoutOf(format));
      case CSV ->
          options.dialect() != null
              ? DeclaredCsvLayout.detect(sample, options, columns, wanted)
              : tableOrLog();
      case PARQUET, AVRO, PROTOBUF -> throw notText(sample.name(), format);
    };
  }

  static UsageException notText(String name, Format format) {
    if (format == Format.PROTOBUF) {
      return new UsageException(name + " cannot be read as protobuf, which is only for topics");
    }
    return new UsageException(
        "%s cannot be read as %s, which needs a whole file; save it to a file and give that"
            .formatted(name, format.name().toLowerCase(Locale.ROOT)));
  }

  private Format format() {
    Format given = options.format();
    boolean mayHaveHeader =
        (given == null || given == Format.CSV) && options.dialect() == null && !options.noHeader();
    if (mayHaveHeader && logs.hasW3cHeader()) {
      return Format.W3C;
    }
    if (given != null) {
      return given;
    }
    if (lines.isEmpty() || options.separator() != null || !options.quoting().isDefault()) {
      return Format.CSV;
    }
    if (isJson()) {
      return ContainerLogLayout.isDocker(lines) ? Format.CONTAINER_LOG : Format.JSON;
    }
    return logs.plainFormat(isTime)
        .or(() -> options.multiline() ? logs.formatAfterTime() : Optional.empty())
        .orElse(Format.CSV);
  }

  /** By most of the first lines, since a log may begin with half a line. */
  private boolean isJson() {
    boolean hasPreamble = lines.size() > 1 && lines.get(0).matches("(//|```).*");
    return JsonScanner.startsObject(lines.get(0))
        || (hasPreamble && JsonScanner.startsArray(lines.subList(1, lines.size())))
        || JsonScanner.startsArray(lines)
        || 2 * lines.stream().filter(JsonScanner::startsObject).count() >= lines.size();
  }

  private void checkMultiline(Format format) {
    boolean hasLines = format.isLog() && format != Format.W3C && format != Format.CONTAINER_LOG;
    if (options.multiline() && !hasLines && !lines.isEmpty()) {
      throw new UsageException(
          "%s needs to know which lines of %s start a record; give a %s that matches them, or leave it out%s"
              .formatted(
                  Setting.MULTILINE,
                  sample.name(),
                  Setting.PATTERN,
                  ReadingHint.forUnreadable(lines.get(0), "")));
    }
  }

  private Optional<Layout> tableOrLog() {
    try {
      return table(wanted);
    } catch (UsageException lacksColumn) {
      if (hasTimeColumn()) {
        throw lacksColumn;
      }
      boolean mayBeLog = options.format() == null && options.separator() == null;
      Format log = mayBeLog ? logs.formatOfNoTable().orElse(null) : null;
      if (log == null) {
        throw new UsageException(
            Texts.messageOf(lacksColumn) + ReadingHint.forMissingTime(lines), lacksColumn);
      }
      return Optional.of(logs.layoutOf(log));
    }
  }

  private Optional<Layout> table(List<WantedField> fields) {
    return new DelimitedSniffer(sample, options, fields, isTime).sniff();
  }

  private boolean hasTimeColumn() {
    try {
      return table(wanted.subList(0, 1)).isPresent();
    } catch (UsageException lacksTime) {
      return false;
    }
  }
}
