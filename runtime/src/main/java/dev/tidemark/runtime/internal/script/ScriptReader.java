package dev.tidemark.runtime.internal.script;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.connect.Console;
import dev.tidemark.runtime.internal.jobfile.JobText;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.sql.CompiledScript;
import dev.tidemark.sql.ScriptSource;
import dev.tidemark.sql.syntax.ScriptText;
import dev.tidemark.sql.syntax.SqlMistake;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads a job from SQL. An option on the command line wins over the same one in the script. */
public final class ScriptReader {
  private static final List<Setting> SAID_BY_THE_QUERY =
      List.of(Setting.WINDOW, Setting.KEY, Setting.AGG, Setting.LATENESS);

  private final JobConfig config;
  private final Map<String, String> givenOptions;
  private final Console console;

  /**
   * @param config takes what the script sets for the whole run
   * @param givenOptions the values that the config has from the command line, by names like {@code
   *     --out}
   */
  public ScriptReader(JobConfig config, Map<String, String> givenOptions, Console console) {
    this.config = config;
    this.givenOptions = givenOptions;
    this.console = console;
    for (Setting option : SAID_BY_THE_QUERY) {
      if (givenOptions.containsKey(option.flag())) {
        throw new UsageException(
            option + " does not apply to SQL, where the query says what to compute; leave it out");
      }
    }
  }

  /**
   * With a script, an input's option is called as its table would give it, unless the command line
   * gave it.
   *
   * @param others the names of all other settings
   */
  public static SettingNames settingNames(SettingNames others, Set<String> givenOptions) {
    Map<String, String> names = new HashMap<>(others.byKey());
    for (String key : SourceTables.inputKeys()) {
      if (!givenOptions.contains("--" + key) && !key.equals(Setting.UNTIL_END.key())) {
        names.put(key, "'" + OwnOptions.PREFIX + key + "'");
      }
    }
    return new SettingNames(names);
  }

  public RunRequest read(Path file) {
    return read(
        file.toString(), JobText.read(file), requireNonNullElse(file.getParent(), Path.of("")));
  }

  /**
   * For a script that declares all its tables.
   *
   * @param name what messages call it
   * @param folder what its paths are relative to
   */
  public RunRequest read(String name, String script, Path folder) {
    if (!config.input().paths.isEmpty()) {
      throw new UsageException(
          "a script declares its own tables; leave out %s and name it in a table's options, or query it as the table input with %s"
              .formatted(config.input().paths.get(0), Setting.SQL));
    }
    if (givenOptions.containsKey(Setting.TIME.flag())) {
      throw new UsageException(
          "a table's event time is that of its WATERMARK clause; leave out " + Setting.TIME.flag());
    }
    return read(new ScriptSource(text(name, script), null), folder, null);
  }

  /**
   * For {@code --sql}: a query over the config's input, or without one a whole script.
   *
   * @param stop ends the wait for the first row of a live input
   */
  public RunRequest readQuery(String query, BooleanSupplier stop) {
    String name = Setting.SQL.flag();
    if (config.input().paths.isEmpty()) {
      return read(name, query, Path.of(""));
    }
    GivenInput given = new GivenInput(config, console, stop);
    return read(given.sourceOf(text(name, query)), Path.of(""), given.input());
  }

  private static ScriptText text(String name, String script) {
    return new ScriptText(name, script.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"));
  }

  private RunRequest read(ScriptSource source, Path folder, RunRequest.@Nullable In given) {
    CompiledScript script = CompiledScript.of(source);
    TableContext context = new TableContext(new ScriptFolder(folder), config);
    try {
      ScriptSettings settings =
          ScriptSettings.read(
              new FlinkOptions("the script", SqlParserPos.ZERO, script.settings(), console::note),
              context,
              givenOptions.keySet());
      List<RunRequest.In> inputs =
          new SourceTables(context, settings, givenOptions, console::note).read(script, given);
      List<RunRequest.Out> outputs = SinkTables.read(script.sinks(), context, console);
      script.notes().forEach(console::note);
      if (config.run().follow && inputs.stream().noneMatch(input -> input.isLive(config.run()))) {
        console.warning(
            Setting.FOLLOW
                + " has no effect: a table without a WATERMARK is read once, to its end");
      }
      if (config.windows().early != null && !script.canGiveEarlyResults()) {
        console.warning(
            Setting.EARLY
                + " has no effect: only a GROUP BY gives early results, and only if nothing but projections and filters follows it");
      }
      return new RunRequest(
          inputs, new ScriptPlanner(source, script, config.windows().firing(), outputs), outputs);
    } catch (SqlMistake mistake) {
      // A mistake without a place is in an option of the command line.
      throw mistake.place().getLineNum() == 0
          ? new UsageException(Texts.messageOf(mistake), mistake)
          : source.text().refusal(mistake);
    }
  }
}
