package dev.tidemark.runtime.internal.script;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.jobfile.ConfigKeys;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.sql.CompiledScript;
import dev.tidemark.sql.SourceTable;
import dev.tidemark.sql.catalog.Property;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Makes an input of each table that a script reads. Flink's options come first, then the table's
 * {@code tidemark.} options, then those of the command line, and each overrides the earlier.
 */
final class SourceTables {
  private static final List<String> STRATEGY_KEYS = List.of("delay", "budget", "watermark");
  private static final String IDLE_TIMEOUT = "scan.watermark.idle-timeout";

  private final TableContext context;
  private final ScriptSettings settings;
  private final Map<String, String> givenOptions;
  private final Consumer<String> notes;

  /**
   * @param givenOptions the values of those on the command line, by names like {@code --budget}
   */
  SourceTables(
      TableContext context,
      ScriptSettings settings,
      Map<String, String> givenOptions,
      Consumer<String> notes) {
    this.context = context;
    this.settings = settings;
    this.givenOptions = givenOptions;
    this.notes = notes;
  }

  /** The keys of the options that belong to one input. */
  static List<String> inputKeys() {
    return keysOf(newInput("")).keysAfter();
  }

  private static RunRequest.In newInput(String name) {
    return new RunRequest.In(name, new InputConfig(), new WatermarkConfig());
  }

  private static ConfigKeys keysOf(RunRequest.In input) {
    return new ConfigKeys()
        .input(input.reading())
        .watermarks(input.watermarks())
        .without("key")
        .without("time");
  }

  static boolean hasEventTime(SourceTable table) {
    return table.timeColumn() != null;
  }

  /**
   * @param given the input of the table that the script does not declare, if there is one. The
   *     command line's options are then already in it.
   */
  List<RunRequest.In> read(CompiledScript script, RunRequest.@Nullable In given) {
    List<SourceTable> tables = script.sources();
    Map<String, Property> commandLine = given == null ? commandLineOptions() : Map.of();
    SourceTable meant = commandLine.isEmpty() ? null : tableMeant(tables, commandLine);
    List<RunRequest.In> inputs = new ArrayList<>();
    for (SourceTable table : tables) {
      RunRequest.In input =
          given != null && table.name().equals(given.name()) && table.options().isEmpty()
              ? given
              : read(table, script, table.equals(meant) ? commandLine : Map.of());
      if (!hasEventTime(table)) {
        input
            .watermarks()
            .useOnly(WatermarkStrategy.bounded(Duration.ofMillis(table.isReadFirst() ? 1 : 0)));
      }
      input.reading().hasEventTime = hasEventTime(table);
      inputs.add(input);
    }
    ZoneId zone =
        tables.stream().anyMatch(SourceTables::hasTimeWithoutZone)
            ? ZoneOffset.UTC
            : given != null ? given.reading().zone : script.zone();
    inputs.forEach(input -> input.limitToRange(context.config().run(), zone));
    applyRuntimeMode(inputs);
    return inputs;
  }

  /** Such a time is held as if it were in UTC. */
  private static boolean hasTimeWithoutZone(SourceTable table) {
    DeclaredRows.RowTime time = table.rows().time();
    return time instanceof DeclaredRows.TimeField column
        ? column.field().type().kind() == Type.TIMESTAMP
        : time instanceof DeclaredRows.ComputedTime computed
            && computed.expression().type() == Type.TIMESTAMP;
  }

  private Map<String, Property> commandLineOptions() {
    Map<String, Property> options = new LinkedHashMap<>();
    for (String key : inputKeys()) {
      String value = givenOptions.get("--" + key);
      if (value != null && !key.equals(Setting.UNTIL_END.key())) {
        options.put(key, new Property(key, value, SqlParserPos.ZERO));
      }
    }
    return options;
  }

  private static SourceTable tableMeant(List<SourceTable> tables, Map<String, Property> options) {
    List<SourceTable> timed = tables.stream().filter(SourceTables::hasEventTime).toList();
    List<SourceTable> candidates = timed.isEmpty() ? tables : timed;
    if (candidates.size() != 1) {
      Property option = options.values().iterator().next();
      throw new UsageException(
          "the script reads the tables %s, so --%s would not say which is meant; give it as '%s' = '%s' in that table's WITH"
              .formatted(
                  candidates.stream().map(SourceTable::name).collect(Collectors.joining(" and ")),
                  option.key(),
                  OwnOptions.PREFIX + option.key(),
                  option.value()));
    }
    return candidates.get(0);
  }

  private RunRequest.In read(
      SourceTable table, CompiledScript script, Map<String, Property> commandLine) {
    FlinkOptions options =
        new FlinkOptions("the table " + table.name(), table.place(), table.options(), notes);
    RunRequest.In input = newInput(table.name());
    InputConfig reading = input.reading();
    reading.zone = script.zone();
    reading.time = requireNonNullElse(table.timeColumn(), "");
    TableConnector.of(options, new TableColumns(table.rows().columns(), table.primaryKey()))
        .source(options, input, context);
    if (table.delayMillis() != null) {
      input.watermarks().useOnly(declared(table.delayMillis()));
    }
    Duration idle = readWatermarkOptions(options, input.watermarks());
    options.refuse(
        "a table's event time is that of its WATERMARK clause; remove the option",
        OwnOptions.PREFIX + "time");
    OwnOptions own = OwnOptions.take(options, inputKeys(), context.folder());
    options.finish();
    override(input, own, table);
    override(input, new OwnOptions(commandLine, context.folder()), table);
    SchemaFormats.settleSchema(options, reading, table);
    reading.topic.untilEnd |= context.config().input().topic.untilEnd;
    if (table.isFinite() || table.isReadFirst()) {
      reading.follow = false;
    }
    try {
      reading.checkDeclared();
      if (hasEventTime(table)) {
        applyIdleTimeout(idle, input);
        WatermarkSettings unused = input.watermarks().settings(List.of());
      }
      // A followed file may be missing just after a rotation.
      if (!script.isExplain() && !input.isLive(context.config().run())) {
        reading.connector().checkReadable(reading.paths);
      }
    } catch (UsageException e) {
      throw options.mistake("the table " + table.name() + ": " + Texts.messageOf(e));
    }
    return input;
  }

  /** Flink's timeout is on the wall clock, which has no part in a replay. */
  private void applyIdleTimeout(@Nullable Duration timeout, RunRequest.In input) {
    if (timeout == null || input.watermarks().idle != null) {
      return;
    }
    if (input.isLive(context.config().run())) {
      input.watermarks().idle = timeout;
    } else {
      notes.accept(
          "the table %s is replayed to its end, so no partition goes idle by the wall clock; %s gives a timeout in event time"
              .formatted(input.name(), Setting.IDLE));
    }
  }

  /** Flink's watermark includes its own value, and Tidemark's does not. */
  private static WatermarkStrategy declared(long delayMillis) {
    return delayMillis == 0
        ? WatermarkStrategy.strictlyAscending()
        : WatermarkStrategy.bounded(Duration.ofMillis(delayMillis - 1));
  }

  /** Returns the idle timeout, if there is one. */
  private @Nullable Duration readWatermarkOptions(
      FlinkOptions options, WatermarkConfig watermarks) {
    watermarks.maxDrift =
        options.parse("scan.watermark.alignment.max-drift", FlinkDurations::parse).orElse(null);
    options.onlyTuning(
        "scan.watermark.alignment.group", "scan.watermark.alignment.update-interval");
    String emit = "scan.watermark.emit.strategy";
    if (options.choice(emit, "on-event", "on-periodic").equals(Optional.of("on-periodic"))) {
      options.note(emit, "the watermark moves after every row");
    }
    Duration idle =
        options.parse(IDLE_TIMEOUT, FlinkDurations::parse).orElse(settings.idleTimeout());
    return idle == null || idle.isZero() ? null : idle;
  }

  private static void override(RunRequest.In input, OwnOptions options, SourceTable table) {
    List<String> watermarkKeys = new ConfigKeys().watermarks(new WatermarkConfig()).keysAfter();
    for (String key : options.keys()) {
      if (watermarkKeys.contains(key) && !hasEventTime(table)) {
        throw options.mistake(
            key,
            "%s needs an event time, and the table %s has none; add WATERMARK FOR to it"
                .formatted(key, table.name()));
      }
    }
    if (!Collections.disjoint(options.keys(), STRATEGY_KEYS)) {
      input.watermarks().useOnly(null);
    }
    keysOf(input).apply(options, Set.of());
    // These ask for text as people save it, with a header or a decimal comma.
    if (!Collections.disjoint(options.keys(), List.of("format", "pattern", "decimal"))
        || (options.keys().contains("no-header") && !input.reading().noHeader)) {
      input.reading().dialect = null;
    }
  }

  /** In a batch no row is late, so the watermark stays where it is until the input ends. */
  private void applyRuntimeMode(List<RunRequest.In> inputs) {
    if (settings.runtimeMode().equals("streaming")) {
      return;
    }
    for (RunRequest.In input : inputs) {
      if (input.isLive(context.config().run())) {
        if (settings.runtimeMode().equals("automatic")) {
          return;
        }
        throw new UsageException(
            "the script sets 'execution.runtime-mode' to batch, and the table %s never ends; remove the setting, or read a topic with %s"
                .formatted(input.name(), Setting.UNTIL_END));
      }
    }
    for (RunRequest.In input : inputs) {
      if (input.reading().hasEventTime) {
        input.watermarks().useOnly(WatermarkStrategy.everyNEvents(Long.MAX_VALUE));
        input.watermarks().maxDelay = null;
      }
    }
    notes.accept(
        "as a batch, the job keeps all its state until the input ends, and finds no row late");
  }
}
