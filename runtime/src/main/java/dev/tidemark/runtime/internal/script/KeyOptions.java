package dev.tidemark.runtime.internal.script;

import dev.tidemark.formats.TableKey;
import dev.tidemark.formats.output.FlinkConventions;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.sql.catalog.Property;
import dev.tidemark.sql.syntax.SqlMistake;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of a table on Kafka that say which columns are in a record's key, and how. */
final class KeyOptions {
  private static final String FORMAT = "key.format";
  private static final String FIELDS = "key.fields";
  private static final String PREFIX = "key.fields-prefix";
  private static final String INCLUDE = "value.fields-include";

  private final FlinkOptions options;
  private final boolean isUpsert;
  private final boolean isAlsoInValue;
  private final List<String> columns;
  private final String prefix;

  KeyOptions(FlinkOptions options, TableColumns table, boolean isUpsert) {
    this.options = options;
    this.isUpsert = isUpsert;
    isAlsoInValue = options.choice(INCLUDE, "ALL", "EXCEPT_KEY").orElse("ALL").equals("ALL");
    columns = isUpsert ? primaryKey(table) : listed(table);
    prefix = options.parse(PREFIX, this::checkedPrefix).orElse("");
  }

  private List<String> primaryKey(TableColumns table) {
    options.refuse(
        "the key of an upsert-kafka table is its PRIMARY KEY; remove the option", FIELDS);
    if (table.primaryKey().isEmpty() || !table.physical().containsAll(table.primaryKey())) {
      throw options.mistake(
          "an upsert-kafka table needs a PRIMARY KEY (...) NOT ENFORCED of columns that its records hold; add one");
    }
    return table.primaryKey();
  }

  private List<String> listed(TableColumns table) {
    if (!options.has(FORMAT) && !options.has(FIELDS) && isAlsoInValue) {
      return List.of();
    }
    Property fields = options.require(FIELDS, "user_id;item_id");
    List<String> names = Stream.of(fields.value().split(";", -1)).map(String::strip).toList();
    for (String name : names) {
      if (!table.physical().contains(name)) {
        throw SqlMistake.unknown(fields.place(), "column", name, table.physical());
      }
    }
    return names;
  }

  private String checkedPrefix(String given) {
    if (isAlsoInValue && !given.isEmpty()) {
      throw new IllegalArgumentException("a prefix needs '" + INCLUDE + "' = 'EXCEPT_KEY'; add it");
    }
    for (String column : columns) {
      if (!column.startsWith(given)) {
        throw new IllegalArgumentException(
            "the key's column " + Texts.quote(column) + " does not start with it; rename that");
      }
    }
    return given;
  }

  /** What an input needs to know of the key. */
  Options forReading(TableContext context) {
    if (isAlsoInValue && !isUpsert) {
      // As in Flink, a column that is in both is read from the value.
      options.otherDirection("key.*");
      return Options.NONE;
    }
    if (!isAlsoInValue && valueFormat().equals(Optional.of("avro"))) {
      throw FlinkOptions.mistake(
          options.require(INCLUDE, ""),
          "the format avro is read only with all columns in the value; use avro-confluent");
    }
    checkFormat();
    InputConfig key = new InputConfig();
    TextFormats.read(options, FORMAT, key, context);
    return with(
        key.connectorOptions.with(
            Setting.FORMAT,
            new LayoutOptions(key.format, null, key.separator, false, false, key.dialect)
                .withQuoting(key.quoting())));
  }

  private Optional<String> valueFormat() {
    return options.take("value.format").or(() -> options.take("format")).map(Property::value);
  }

  /** What an output needs to know of the key. */
  Options forWriting(TableContext context) {
    if (columns.isEmpty()) {
      return Options.NONE;
    }
    TextFormats.Written written;
    if (checkFormat().equals("raw")) {
      options.allowOnly("key.raw.charset", "UTF-8");
      options.allowOnly("key.raw.endianness", "big-endian");
      written =
          new TextFormats.Written(
              OutputFormat.RAW, Options.NONE.with(Setting.FORMAT, FlinkConventions.DEFAULT));
    } else {
      written = KafkaTables.written(options, FORMAT, context);
    }
    return with(written.options().with(Setting.OUT_FORMAT, written.format()));
  }

  private String checkFormat() {
    Property format = options.require(FORMAT, "json");
    List<String> supported = List.of("csv", "json", "raw", "avro-confluent");
    if (!supported.contains(format.value())) {
      throw TextFormats.unsupported(format, "key's format", supported);
    }
    return format.value();
  }

  private Options with(Options format) {
    return Options.NONE.with(
        Setting.KEY, new TableKey(columns, prefix, isAlsoInValue, isUpsert, format));
  }
}
