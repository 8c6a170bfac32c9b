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
  AVRO,
  /** The W3C's extended log format, whose {@code #Fields:} lines name the columns. */
  W3C,
  /** Lines of {@code key=value} pairs. */
  LOGFMT,
  SYSLOG,
  /** Lines that begin with their time. */
  TEXT_LOG,
  /** What a container has printed, as CRI runtimes or Docker's json-file driver store it. */
  CONTAINER_LOG;

  public boolean isJson() {
    return this == JSON || this == DEBEZIUM;
  }

  /** Whether it is one of the formats of logs. */
  public boolean isLog() {
    return switch (this) {
      case ACCESS_LOG, W3C, LOGFMT, SYSLOG, TEXT_LOG, CONTAINER_LOG -> true;
      case CSV, JSON, DEBEZIUM, RAW, PARQUET, PROTOBUF, AVRO -> false;
    };
  }

  public static Format parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "csv", "tsv" -> CSV;
      case "jsonl", "json", "ndjson" -> JSON;
      case "debezium-json", "debezium" -> DEBEZIUM;
      case "access-log" -> ACCESS_LOG;
      case "w3c" -> W3C;
      case "logfmt" -> LOGFMT;
      case "syslog" -> SYSLOG;
      case "text-log" -> TEXT_LOG;
      case "container-log" -> CONTAINER_LOG;
      case "parquet" -> PARQUET;
      case "protobuf" -> PROTOBUF;
      case "avro" -> AVRO;
      default ->
          throw new IllegalArgumentException(
              Texts.quote(text)
                  + " is not a format; use csv, jsonl, debezium-json, parquet, avro or protobuf, or for a log access-log, w3c, logfmt, syslog, text-log or container-log");
    };
  }
}
