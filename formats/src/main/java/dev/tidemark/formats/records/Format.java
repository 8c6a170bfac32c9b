package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Texts;
import java.util.Locale;

/** The formats that can be read. */
public enum Format {
  CSV,
  JSON,
  /** Debezium's change events, as JSON or with a schema. */
  DEBEZIUM,
  ACCESS_LOG,
  /** The whole line or message is the one declared column. */
  RAW,
  PARQUET,
  PROTOBUF,
  AVRO;

  public boolean isJson() {
    return this == JSON || this == DEBEZIUM;
  }

  public static Format parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "csv", "tsv" -> CSV;
      case "jsonl", "json", "ndjson" -> JSON;
      case "debezium-json", "debezium" -> DEBEZIUM;
      case "access-log" -> ACCESS_LOG;
      case "parquet" -> PARQUET;
      case "protobuf" -> PROTOBUF;
      case "avro" -> AVRO;
      default ->
          throw new IllegalArgumentException(
              Texts.quote(text)
                  + " is not a format; use csv, jsonl, debezium-json, access-log, parquet, avro or protobuf");
    };
  }
}
