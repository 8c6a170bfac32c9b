package dev.tidemark.runtime.internal.jobfile;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Zones;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.formats.number.DecimalMark;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.formats.staged.TimePartitioning;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.ClientConfig;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.MonitorConfig;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.RunnerChoice;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.connect.Target;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The keys of a job file, and the field that each one sets. They have the names of the command
 * line's options, in the same order; a test of the command line holds the two together.
 */
public final class ConfigKeys {
  /** A comma that is not between double quotes. */
  private static final Pattern COMMA = Pattern.compile(",(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)");

  private final Map<String, Consumer<Section>> setters = new LinkedHashMap<>();

  /** The keys that belong to no input and no stage. */
  public static ConfigKeys ofEveryJob(JobConfig config) {
    return new ConfigKeys().everyJob(config);
  }

  ConfigKeys everyJob(JobConfig config) {
    return output(config.output())
        .run(config.run())
        .monitoring(config.monitoring())
        .client(config.client());
  }

  public ConfigKeys input(InputConfig config) {
    text("time", Function.identity(), value -> config.time = value);
    list("key", Function.identity(), value -> config.keys = value);
    text("partition", Function.identity(), value -> config.partition = value);
    text("arrival", Function.identity(), value -> config.arrival = value);
    text("time-format", TimeFormat::parse, value -> config.timeFormat = value);
    text("arrival-format", TimeFormat::parse, value -> config.arrivalFormat = value);
    text("zone", Zones::parse, value -> config.zone = value);
    text("year", TimeFormat::parseYear, value -> config.year = value);
    text("format", Format::parse, value -> config.format = value);
    text("pattern", LinePattern::parse, value -> config.pattern = value);
    flag("multiline", value -> config.multiline = value);
    text("separator", InputConfig::parseSeparator, value -> config.separator = value);
    text("quote", Quoting.Mark::parse, value -> config.quote = value);
    text("escape", Quoting.Mark::parse, value -> config.escape = value);
    flag("no-header", value -> config.noHeader = value);
    flag("short-rows", value -> config.shortRows = value);
    text("decimal", DecimalMark::parse, value -> config.decimalMark = value);
    text("encoding", InputConfig::parseCharset, value -> config.charset = value);
    flag("until-end", value -> config.topic.untilEnd = value);
    text("start", Function.identity(), value -> config.topic.start = value);
    text("isolation", Function.identity(), value -> config.topic.isolation = value);
    list("header", Function.identity(), value -> config.topic.header = value);
    text("records", Function.identity(), value -> config.topic.records = value);
    flag("accept-gaps", value -> config.topic.acceptGaps = value);
    path("schema", Path::of, value -> config.topic.schema = value);
    text("schema-message", Function.identity(), value -> config.topic.schemaMessage = value);
    return this;
  }

  public ConfigKeys windows(WindowConfig config) {
    text("window", Function.identity(), value -> config.window = value);
    list("agg", AggregateSpec::parse, value -> config.aggregates = value);
    text("lateness", Durations::parse, value -> config.lateness = value);
    return firing(config);
  }

  /** The keys of a window that a script can also set, for all its windows. */
  public ConfigKeys firing(WindowConfig config) {
    text("early", Durations::parse, value -> config.early = value);
    text("per-key", Durations::parse, value -> config.perKey = value);
    return this;
  }

  public ConfigKeys watermarks(WatermarkConfig config) {
    text("delay", Durations::parse, value -> config.delay = value);
    text("budget", Budget::parse, value -> config.budget = value);
    text("watermark", WatermarkStrategy::parse, value -> config.watermark = value);
    text("min-delay", Durations::parse, value -> config.minDelay = value);
    text("max-delay", Durations::parse, value -> config.maxDelay = value);
    list("partitions", Function.identity(), value -> config.partitions = value);
    text("idle", Durations::parse, value -> config.idle = value);
    text("max-future", Durations::parse, value -> config.maxFuture = value);
    flag("advance-when-quiet", value -> config.advanceWhenQuiet = value);
    text("max-drift", Durations::parse, value -> config.maxDrift = value);
    text("sender", Function.identity(), value -> config.sender = value);
    return this;
  }

  public ConfigKeys output(OutputConfig config) {
    path("out", Target::parse, value -> config.out = value);
    text("into", Function.identity(), value -> config.into = value);
    text("out-format", OutputFormat::parse, value -> config.format = value);
    text("out-by", TimePartitioning.Unit::parse, value -> config.partLength = value);
    path("side-output", Target::parse, value -> config.sideOutput = value);
    path("summary", Path::of, value -> config.summary = value);
    path("watermarks", Target::parse, value -> config.watermarks = value);
    flag("raw-text", value -> config.rawText = value);
    return this;
  }

  public ConfigKeys run(RunConfig config) {
    flag("follow", value -> config.follow = value);
    flag("strict", value -> config.strict = value);
    list("between", Function.identity(), value -> config.between = String.join(",", value));
    path("checkpoint", Path::of, value -> config.checkpoint = value);
    text("checkpoint-every", CheckpointInterval::parse, value -> config.checkpointEvery = value);
    flag("accept-changes", value -> config.acceptChanges = value);
    text("runner", RunnerChoice::parse, value -> config.runner = value);
    text("parallelism", ConfigKeys::parseInt, value -> config.parallelism = value);
    return this;
  }

  public ConfigKeys monitoring(MonitorConfig config) {
    text("listen", Function.identity(), value -> config.listen = value);
    text("alert-stall", Durations::parse, value -> config.stall = value);
    text("alert-late", Budget::parse, value -> config.late = value);
    text("alert-replication-lag", ConfigKeys::parseLong, value -> config.replicationLag = value);
    text("alert-transaction", Durations::parse, value -> config.transaction = value);
    return this;
  }

  public ConfigKeys client(ClientConfig config) {
    path("kafka-config", Path::of, value -> config.file = value);
    text("schema-registry", Function.identity(), value -> config.registry = value);
    return this;
  }

  public ConfigKeys without(String key) {
    setters.remove(key);
    return this;
  }

  /** Those other keys, and then these. */
  public List<String> keysAfter(String... others) {
    return Stream.concat(Stream.of(others), setters.keySet().stream()).toList();
  }

  /** Sets each of its keys that the section has, unless the command line gave that option. */
  public void apply(Section section, Set<String> givenOptions) {
    for (String key : section.keys()) {
      Consumer<Section> setter = setters.get(key);
      if (setter != null && !givenOptions.contains("--" + key)) {
        setter.accept(section);
      }
    }
  }

  private void flag(String key, Consumer<Boolean> field) {
    setters.put(key, section -> field.accept(section.flag(key)));
  }

  private <T> void text(String key, Function<String, T> parser, Consumer<T> field) {
    setters.put(key, section -> field.accept(parse(section, key, section.text(key), parser)));
  }

  private <T> void path(String key, Function<String, T> parser, Consumer<T> field) {
    setters.put(
        key,
        section -> {
          String path = section.at(key, () -> section.resolve(section.text(key)));
          field.accept(parse(section, key, path, parser));
        });
  }

  /** An item of a YAML list may itself hold several values, as a repeated option may. */
  private <T> void list(String key, Function<String, T> parser, Consumer<List<T>> field) {
    setters.put(
        key,
        section ->
            field.accept(
                section.names(key).stream()
                    .flatMap(COMMA::splitAsStream)
                    .map(item -> parse(section, key, item, parser))
                    .toList()));
  }

  private static <T> T parse(Section section, String key, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | UsageException e) {
      throw section.mistake(key, key + ": " + Texts.messageOf(e));
    }
  }

  private static int parseInt(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is not an int", e);
    }
  }

  private static long parseLong(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is not a long", e);
    }
  }
}
