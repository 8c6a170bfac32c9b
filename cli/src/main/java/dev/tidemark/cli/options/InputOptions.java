package dev.tidemark.cli.options;

import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.runtime.internal.config.InputConfig;
import java.nio.charset.Charset;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where the events are and how they are written. Every command that reads events has these. */
public final class InputOptions {
  @Parameters(
      paramLabel = "INPUT",
      arity = "0..*",
      description =
          "A file, a folder or a glob in quotes, - for standard input, or kafka://HOST:PORT/TOPIC. The files of a folder or glob are read one after another. Several named files are partitions of one stream.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "COLUMN",
      description =
          "The event time. A COLUMN is a name, a position from 1, or a JSON path like a.b[0].c."
              + " A list, like date,time, is one time in several columns."
              + " A topic also has record:timestamp (the default) and record:key.")
  String time = "";

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      split = ",",
      description = "Give each value its own results.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--partition",
      paramLabel = "COLUMN",
      description = "Give each value its own watermark.")
  @Nullable String partition;

  @Option(
      names = "--arrival",
      paramLabel = "COLUMN",
      description = "When each row arrived; the clock of a replay.")
  @Nullable String arrival;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "iso, day-first, month-first, year-first, epoch-s, epoch-ms, epoch-us, epoch-ns,"
              + " epoch-days, excel, filetime, dotnet-ticks, or a pattern like"
              + " 'yyyy-MM-dd HH:mm:ss'. Detected by default.")
  @Nullable TimeFormat timeFormat;

  @Option(
      names = "--arrival-format",
      paramLabel = "FORMAT",
      description = "The same for --arrival; by default as --time-format.")
  @Nullable TimeFormat arrivalFormat;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "For times without an offset, and for calendar windows; UTC by default.")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--year",
      paramLabel = "YEAR",
      description = "The first row's year, for times without one. It moves on at New Year.")
  @Nullable Year year;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "csv, jsonl, debezium-json, parquet, avro or protobuf; for logs, access-log, w3c, logfmt, syslog, text-log or container-log. Detected by default.")
  @Nullable Format format;

  @Option(
      names = "--pattern",
      paramLabel = "REGEX",
      description = "Read any text log; the named groups, like (?<time>\\S+), are the columns.")
  @Nullable LinePattern pattern;

  @Option(
      names = "--multiline",
      description =
          "A line that does not match the pattern or the log's format continues the record before it, as in a stack trace.")
  boolean multiline;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "By default a comma, semicolon, tab or bar is detected.")
  @Nullable Character separator;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      description = "What encloses a cell, in place of the double quote; or none.")
  Quoting.@Nullable Mark quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description =
          "What escapes the next character, like '\\' in a database's export; \\N is then missing.")
  Quoting.@Nullable Mark escape;

  @Option(names = "--no-header", description = "The first row is data; give columns by position.")
  boolean noHeader;

  @Option(names = "--short-rows", description = "Rows may leave out their last cells.")
  boolean shortRows;

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point or comma. Detected by default.")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "For text that is not UTF-8, UTF-16 or Windows-1252.")
  @Nullable Charset charset;

  @Mixin TopicInputOptions topic = new TopicInputOptions();

  public InputConfig config() {
    InputConfig config = new InputConfig();
    config.paths = paths;
    config.time = time;
    config.keys = keys;
    config.partition = partition;
    config.arrival = arrival;
    config.timeFormat = timeFormat;
    config.arrivalFormat = arrivalFormat;
    config.zone = zone;
    config.year = year;
    config.format = format;
    config.pattern = pattern;
    config.multiline = multiline;
    config.separator = separator;
    config.quote = quote;
    config.escape = escape;
    config.noHeader = noHeader;
    config.shortRows = shortRows;
    config.decimalMark = decimalMark;
    config.charset = charset;
    config.topic = topic.config();
    return config;
  }
}
