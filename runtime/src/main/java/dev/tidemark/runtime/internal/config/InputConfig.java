package dev.tidemark.runtime.internal.config;

import dev.tidemark.formats.Columns;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.records.FlinkDialect;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.Projection;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.connect.Connectors;
import dev.tidemark.runtime.internal.connect.Console;
import java.nio.charset.Charset;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the events are and how they are written. */
public final class InputConfig {
  private static final Pattern JOB_NAME = Pattern.compile("(?i).*\\.(sql|yaml|yml)");

  public List<String> paths = new ArrayList<>();
  public String time = "";
  public List<String> keys = new ArrayList<>();
  public @Nullable String partition;
  public @Nullable String arrival;
  public @Nullable TimeFormat timeFormat;
  public @Nullable TimeFormat arrivalFormat;
  public ZoneId zone = ZoneOffset.UTC;
  public @Nullable Year year;
  public @Nullable Format format;
  public @Nullable LinePattern pattern;
  public boolean multiline;
  public @Nullable Character separator;
  public Quoting.@Nullable Mark quote;
  public Quoting.@Nullable Mark escape;
  public boolean noHeader;
  public boolean shortRows;
  public @Nullable DecimalMark decimalMark;
  public @Nullable Charset charset;
  public TopicConfig topic = new TopicConfig();

  /** Whether to follow its files as they grow; null to do as the run does. */
  public @Nullable Boolean follow;

  /** What a SQL table gives its connector beyond these, such as a client's properties. */
  public Options connectorOptions = Options.NONE;

  /** For a SQL table in one of Flink's formats. */
  public @Nullable FlinkDialect dialect;

  /** Only a SQL table may have none. */
  public boolean hasEventTime = true;

  /**
   * What a run reads once a sample has been taken, since a pipe gives its first bytes only once.
   */
  public @Nullable InputEndpoint sampled;

  /** Makes this a database's table, which has no event time. */
  public void readTable(DatabaseTable table) {
    paths = List.of(table.address());
    connectorOptions = table.asOptions();
    hasEventTime = false;
    follow = false;
  }

  /** Null unless this is a database's table. */
  public @Nullable DatabaseTable table() {
    return connectorOptions.get(Setting.TABLE, DatabaseTable.class);
  }

  public Connector connector() {
    return Connectors.of(paths);
  }

  /** Refuses settings that do not fit together, and fills in the default time column. */
  public void check() {
    if (paths.isEmpty()) {
      throw new UsageException(
          "name the input: a file, - for standard input, or kafka://HOST:PORT/TOPIC");
    }
    if (time.isBlank()) {
      time = connector().defaultTimeColumn().orElse(time);
    }
    endpoint(Options.NONE); // The connector refuses what does not apply to it.
    if (time.isBlank() && JOB_NAME.matcher(paths.get(0)).matches()) {
      throw new UsageException(
          "%s is named like a job, but is given as the input; write %s before it"
              .formatted(paths.get(0), Setting.JOB));
    }
    if (time.isBlank()) {
      throw new UsageException(
          "say which column has the event time: give " + Setting.TIME + " COLUMN");
    }
    checkLayout();
  }

  /** As {@link #check}, for an input whose columns are declared, with its time if it has one. */
  public void checkDeclared() {
    endpoint(Options.NONE);
    checkLayout();
  }

  public Quoting quoting() {
    return new Quoting(quote, escape);
  }

  private void checkLayout() {
    if ((quote != null || escape != null)
        && (pattern != null || (format != null && format != Format.CSV))) {
      throw new UsageException(
          "%s and %s are for delimited text, such as CSV; leave them out"
              .formatted(Setting.QUOTE, Setting.ESCAPE));
    }
    if (separator != null && quoting().uses(separator)) {
      throw new UsageException(
          "%s must differ from %s and %s"
              .formatted(Setting.SEPARATOR, Setting.QUOTE, Setting.ESCAPE));
    }
    if (pattern != null && (format != null || separator != null)) {
      throw new UsageException(
          "%s says all about the layout; leave out %s and %s"
              .formatted(Setting.PATTERN, Setting.FORMAT, Setting.SEPARATOR));
    }
  }

  /** The columns that these options name themselves, by the option without its dashes. */
  public Map<String, String> ownColumns() {
    Map<String, String> columns = new HashMap<>(Map.of("time", time));
    if (arrival != null) {
      columns.put("arrival", arrival);
    }
    if (partition != null) {
      columns.put("partition", partition);
    }
    return columns;
  }

  /** All that decides which rows the files give, apart from the columns that stages ask for. */
  public Map<String, @Nullable Object> description() {
    Map<String, @Nullable Object> settings = new HashMap<>(endpoint(Options.NONE).description());
    settings.put("sources", paths.size());
    settings.put("time", time);
    settings.put("arrival", arrival);
    settings.put("partition", partition);
    settings.put("time-format", timeFormat);
    settings.put("arrival-format", arrivalFormat);
    settings.put("zone", zone.normalized().equals(ZoneOffset.UTC) ? null : zone);
    settings.put("year", year);
    settings.put("format", format);
    settings.put("pattern", pattern);
    settings.put("multiline", multiline);
    settings.put("separator", separator);
    settings.put("quote", quote);
    settings.put("escape", escape);
    settings.put("no-header", noHeader);
    settings.put("short-rows", shortRows);
    settings.put("decimal", decimalMark);
    settings.put("encoding", charset);
    if (dialect != null) {
      settings.put("null-literal", dialect.nullLiteral());
      settings.put("array-element-delimiter", dialect.elementDelimiter());
      settings.put("allow-comments", dialect.allowComments());
      settings.put("fail-on-missing-field", dialect.failOnMissingField());
    }
    return settings;
  }

  /**
   * Describes the input to its connector. Of the job's columns, it delivers only the keys.
   *
   * @param others the options that come from the job or the command
   */
  public InputEndpoint endpoint(Options others) {
    ReadOptions reading =
        new ReadOptions(
            new Columns(time, arrival, partition, null, keys, List.of()),
            new LayoutOptions(format, pattern, separator, noHeader, shortRows, dialect)
                .withMultiline(multiline)
                .withQuoting(quoting()),
            timeFormat,
            arrivalFormat,
            zone,
            decimalMark,
            charset == null ? null : charset.name(),
            year);
    return connector()
        .input(paths, topic.addTo(others).with(connectorOptions).with(Setting.FORMAT, reading));
  }

  /**
   * Opens the input for a command that reads it once to its present end, even if it could be live.
   *
   * @param namedPartitions those that the user listed
   * @param sender a column to deliver after the keys
   */
  public OpenInput openReplay(
      List<String> namedPartitions, @Nullable String sender, ClientConfig client, Console console) {
    topic.untilEnd = true;
    InputEndpoint endpoint = endpoint(client.options());
    if (sender != null) {
      List<String> texts = Stream.concat(keys.stream(), Stream.of(sender)).toList();
      endpoint =
          endpoint.select(
              new Projection(texts, List.of(), null, Map.of(sender, Setting.SENDER.toString())));
    }
    PartitionTable partitions = new PartitionTable();
    endpoint.declaredPartitions(namedPartitions).forEach(partitions::slotOf);
    return endpoint.open(partitions, ReadContext.once(console.stdin(), console));
  }

  public static Charset parseCharset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Texts.quote(text) + " is not an encoding; write it like ISO-8859-2 or Shift_JIS", e);
    }
  }

  public static Character parseSeparator(String text) {
    String named =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "space" -> " ";
          default -> text;
        };
    if (named.length() != 1 || named.charAt(0) > '~' || "\"\r\n".contains(named)) {
      throw new IllegalArgumentException(
          Texts.quote(text)
              + " is not a separator; give tab, space, or one ASCII character that is not a quote");
    }
    return named.charAt(0);
  }
}
