package dev.tidemark.runtime.internal.script;

import dev.tidemark.formats.output.FlinkConventions;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.records.FlinkDialect;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.job.internal.Nearest;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.sql.catalog.Property;
import dev.tidemark.sql.syntax.SqlMistake;
import java.util.List;
import java.util.Optional;

/** The options of Flink's formats {@code csv}, {@code json}, {@code parquet} and {@code raw}. */
final class TextFormats {
  private static final List<String> NAMES =
      List.of(
          "csv",
          "json",
          "parquet",
          "raw",
          "avro",
          "avro-confluent",
          "protobuf",
          "debezium-json",
          "debezium-avro-confluent");

  /** How a table is written, and what its connector needs to know for that. */
  record Written(OutputFormat format, Options options) {}

  private final FlinkOptions options;
  private final Property format;

  /** Such as {@code csv.} or {@code value.json.}. */
  private final String prefix;

  private TextFormats(FlinkOptions options, String key) {
    this.options = options;
    format = options.require(key, "json");
    if (!NAMES.contains(format.value())) {
      throw unsupported(format, "format", NAMES);
    }
    prefix = key.replaceFirst("format$", "") + format.value() + ".";
  }

  static SqlMistake unsupported(Property name, String what, List<String> supported) {
    String nearest = Nearest.of(name.value(), supported);
    return new SqlMistake(
        name.place(),
        "the %s %s is not supported; %s"
            .formatted(
                what,
                Texts.quote(name.value()),
                Nearest.isNear(name.value(), nearest)
                    ? "did you mean '" + nearest + "'?"
                    : "there are " + String.join(", ", supported)));
  }

  /**
   * @param key the option that names the format. A table may have one of Tidemark's in its place.
   */
  static void read(FlinkOptions options, String key, InputConfig reading, TableContext context) {
    if (options.has(key)
        || !(options.has(OwnOptions.PREFIX + "format")
            || options.has(OwnOptions.PREFIX + "pattern"))) {
      new TextFormats(options, key).read(reading, context);
    }
  }

  private void read(InputConfig reading, TableContext context) {
    RunConfig run = context.config().run();
    switch (format.value()) {
      case "csv" -> {
        reading.format = Format.CSV;
        reading.separator = separator().orElse(null);
        readQuoting(reading);
        reading.dialect =
            new FlinkDialect(
                nullLiteral().orElse(null),
                elementDelimiter(),
                options.isOn(prefix + "allow-comments"),
                false);
        options.otherDirection(prefix + "write-bigdecimal-in-scientific-notation");
        parseErrors(run);
      }
      case "json" -> {
        reading.format = Format.JSON;
        reading.dialect =
            new FlinkDialect(null, ";", false, options.isOn(prefix + "fail-on-missing-field"));
        boolean unused = hasIsoTimestamps(); // Both forms are read.
        options.otherDirection(prefix + "encode.*", prefix + "map-null-key.*");
        options.onlyTuning(prefix + "decode.json-parser.enabled");
        parseErrors(run);
      }
      case "debezium-json" -> {
        reading.format = Format.DEBEZIUM;
        reading.dialect = FlinkDialect.DEFAULT;
        // Each change shows whether it has a schema, and both forms of timestamp are read.
        boolean unusedWrapper = options.isOn(prefix + "schema-include");
        boolean unusedForm = hasIsoTimestamps();
        options.otherDirection(prefix + "encode.*", prefix + "map-null-key.*");
        parseErrors(run);
      }
      case "debezium-avro-confluent" -> {
        SchemaFormats.read(options, format, prefix, reading, context);
        reading.format = Format.DEBEZIUM;
      }
      case "parquet" -> readParquet(reading);
      case "avro", "avro-confluent" ->
          SchemaFormats.read(options, format, prefix, reading, context);
      case "protobuf" -> {
        SchemaFormats.read(options, format, prefix, reading, context);
        parseErrors(run);
      }
      default -> {
        reading.format = Format.RAW;
        reading.dialect = FlinkDialect.DEFAULT;
        options.allowOnly(prefix + "charset", "UTF-8");
        options.allowOnly(prefix + "endianness", "big-endian");
      }
    }
  }

  private void readParquet(InputConfig reading) {
    reading.format = Format.PARQUET;
    reading.dialect = FlinkDialect.DEFAULT;
    String utc = prefix + "utc-timezone";
    if (options.has(utc) && !options.isOn(utc)) {
      options.note(
          utc, "a TIMESTAMP is read as the time in UTC, where Flink takes the machine's zone");
    }
    options.onlyTuning(prefix + "batch-size");
    for (String forWriting :
        List.of(
            "compression*",
            "block.*",
            "page.*",
            "dictionary.*",
            "enable.*",
            "bloom.*",
            "writer.*",
            "write.*",
            "timestamp.time.unit",
            "validation")) {
      options.otherDirection(prefix + forWriting);
    }
  }

  private void parseErrors(RunConfig run) {
    String key = prefix + "ignore-parse-errors";
    if (options.isOn(key)) {
      options.note(
          key,
          "a row with a value that cannot be read is counted as malformed and set aside,"
              + " where Flink may keep it with a null");
    } else if (options.has(key)) {
      run.strict = true;
      options.note(key, "the first malformed row of any table stops the run");
    }
  }

  static Written write(FlinkOptions options, String key) {
    return new TextFormats(options, key).write();
  }

  private Written write() {
    options.otherDirection(
        prefix + "ignore-parse-errors",
        prefix + "allow-comments",
        prefix + "fail-on-missing-field",
        prefix + "decode.*");
    return switch (format.value()) {
      case "csv" -> {
        options.allowOnly(prefix + "write-bigdecimal-in-scientific-notation", "false");
        checkQuotingToWrite();
        yield written(
            OutputFormat.CSV,
            new FlinkConventions(
                separator().orElse(','), nullLiteral().orElse(""), elementDelimiter(), false));
      }
      case "json" -> {
        options.allowOnly(prefix + "encode.ignore-null-fields", "false");
        options.allowOnly(prefix + "map-null-key.mode", "FAIL");
        options.otherDirection(prefix + "map-null-key.literal");
        // The same number either way; here it never has an exponent.
        options.onlyTuning(prefix + "encode.decimal-as-plain-number");
        yield written(OutputFormat.JSONL, new FlinkConventions(',', "", ";", hasIsoTimestamps()));
      }
      case "parquet" -> writeParquet();
      default ->
          throw FlinkOptions.mistake(
              format, format.value() + " can only be read; write the table as csv or json");
    };
  }

  private Written writeParquet() {
    options.otherDirection(prefix + "batch-size");
    for (String key : List.of("utc-timezone", "write.int64.timestamp", "timestamp.time.unit")) {
      if (options.take(prefix + key).isPresent()) {
        options.note(
            prefix + key,
            "a timestamp is always written as an INT64 of milliseconds, with no shift by the machine's zone");
      }
    }
    if (options
        .take(prefix + "compression")
        .filter(codec -> !codec.value().equalsIgnoreCase("snappy"))
        .isPresent()) {
      options.note(prefix + "compression", "pages are always compressed with Snappy");
    }
    for (String layout :
        List.of(
            "compression.*",
            "block.*",
            "page.*",
            "dictionary.*",
            "enable.*",
            "bloom.*",
            "writer.*",
            "validation")) {
      options.onlyTuning(prefix + layout);
    }
    return new Written(OutputFormat.PARQUET, Options.NONE);
  }

  private static Written written(OutputFormat format, FlinkConventions conventions) {
    return new Written(format, Options.NONE.with(Setting.FORMAT, conventions));
  }

  private void readQuoting(InputConfig reading) {
    reading.quote = options.parse(prefix + "quote-character", Quoting.Mark::parse).orElse(null);
    if (options.isOn(prefix + "disable-quote-character")) {
      reading.quote = Quoting.Mark.NONE;
    }
    reading.escape = options.parse(prefix + "escape-character", Quoting.Mark::parse).orElse(null);
  }

  private void checkQuotingToWrite() {
    options.allowOnly(prefix + "quote-character", "\"");
    options.allowOnly(prefix + "disable-quote-character", "false");
    options.refuse(
        "a quote in a cell is written twice; remove the option", prefix + "escape-character");
  }

  private Optional<Character> separator() {
    return options.parse(
        prefix + "field-delimiter",
        text ->
            InputConfig.parseSeparator(
                text.matches("\\\\u\\p{XDigit}{4}")
                    ? Character.toString(Integer.parseInt(text.substring(2), 16))
                    : text));
  }

  private Optional<String> nullLiteral() {
    return options.take(prefix + "null-literal").map(Property::value);
  }

  private String elementDelimiter() {
    return options
        .parse(
            prefix + "array-element-delimiter",
            text -> {
              if (text.isEmpty()) {
                throw new IllegalArgumentException("it is empty; give a character, like ';'");
              }
              return text;
            })
        .orElse(";");
  }

  private boolean hasIsoTimestamps() {
    return options
        .choice(prefix + "timestamp-format.standard", "SQL", "ISO-8601")
        .equals(Optional.of("ISO-8601"));
  }
}
