package dev.tidemark.cli.run;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.Repair;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.sql.syntax.ScriptText;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * The command that puts right what a run has lost: the run's own, limited to the harmed range. It
 * holds no password, and it writes nothing that the run wrote, except a table that it upserts.
 */
final class RepairCommand {
  /** A run over a range has no watermark, and it ends with its input. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "--delay",
          "--budget",
          "--watermark",
          "--min-delay",
          "--max-delay",
          "--partitions",
          "--idle",
          "--advance-when-quiet",
          "--max-drift",
          "--sender",
          "--early",
          "--per-key",
          "--follow",
          "--until-end",
          "--checkpoint-every",
          "--accept-changes",
          "--listen",
          "--alert-stall",
          "--alert-late",
          "--alert-replication-lag",
          "--alert-transaction");

  private static final String PASSWORD_VARIABLE = "TIDEMARK_TO_PASSWORD";

  private final Repair repair;
  private final JobConfig config;
  private final boolean hasJobText;

  /** Each with its values, of which a flag has none. */
  private final Map<String, List<String>> options = new LinkedHashMap<>();

  private final List<String> inputs = new ArrayList<>();

  /**
   * @param hasJobText whether a job file or a script may name files of its own, which leaving an
   *     option out would not keep the repair away from
   */
  RepairCommand(Repair repair, JobConfig config, ParseResult given, boolean hasJobText) {
    this.repair = repair;
    this.config = config;
    this.hasJobText = hasJobText;
    given
        .commandSpec()
        .positionalParameters()
        .forEach(each -> inputs.addAll(each.originalStringValues()));
    for (OptionSpec option : given.matchedOptions()) {
      options.put(
          option.longestName(),
          option.typeInfo().isBoolean() ? List.of() : option.originalStringValues());
    }
    options.keySet().removeAll(WITHOUT_EFFECT);
    if (repair.wasLive()) {
      options.remove(Setting.MAX_FUTURE.flag());
    }
  }

  /** Any caution, a sentence, and then the command, if one can be given. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (String table : repair.tablesWithStaleRows()) {
      lines.add(
          "The table %s may have results that the lost rows would have ruled out. A repair does not delete them, so first delete the windows that lie wholly in the range below."
              .formatted(Texts.quote(table)));
    }
    lines.addAll(instruction());
    return lines;
  }

  private List<String> instruction() {
    String between = Setting.BETWEEN.flag() + " " + repair.range();
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      return List.of(
          "To recompute the results that lack rows, run the job with %s, %s."
              .formatted(between, obstacle.get()));
    }
    OutputConfig output = config.output();
    keepAwayFrom(Setting.CHECKPOINT, config.run().checkpoint);
    keepAwayFrom(Setting.SIDE_OUTPUT, output.sideOutput);
    keepAwayFrom(Setting.WATERMARKS, output.watermarks);
    keepAwayFrom(Setting.SUMMARY, output.summary);
    if (!repair.outputsAtRisk().isEmpty()) {
      redirectResults();
    }
    boolean needsPassword = hidePassword();
    List<String> lines = new ArrayList<>();
    lines.add(
        "To recompute the results that lack rows"
            + (repair.wasLive() ? ", while the input still has all rows of their time" : "")
            + (needsPassword
                ? ", put the database's password in " + PASSWORD_VARIABLE + " and"
                : ",")
            + " run:");
    lines.addAll(("  tidemark run " + arguments() + " " + between).lines().toList());
    return lines;
  }

  /** What the user must do where no command is safe. */
  private Optional<String> obstacle() {
    String withOthers = "with other files for its outputs and its checkpoints";
    if (!repair.canReadAgain()) {
      return Optional.of("over the same rows, and " + withOthers);
    }
    for (RunRequest.Out output : repair.outputsAtRisk()) {
      boolean hasOwnTable = config.output().into != null && hasJobText;
      if (!output.option().equals(Setting.OUT.toString()) || hasOwnTable) {
        return Optional.of(withOthers + ", as it must not write to " + output.target() + " again");
      }
    }
    boolean hasSecret =
        options.entrySet().stream()
            .filter(option -> !option.getKey().equals(Setting.OUT.flag()))
            .flatMap(option -> option.getValue().stream())
            .anyMatch(ScriptText::hasSecrets);
    return hasSecret || inputs.stream().anyMatch(ScriptText::hasSecrets)
        ? Optional.of("and " + withOthers)
        : Optional.empty();
  }

  private void keepAwayFrom(Setting setting, @Nullable Object place) {
    options.remove(setting.flag());
    if (place != null && hasJobText) {
      options.put(setting.flag(), List.of(newPathBeside(place, setting.key())));
    }
  }

  private void redirectResults() {
    Target results = Objects.requireNonNull(repair.outputsAtRisk().get(0).target());
    options.remove(Setting.INTO.flag());
    options.put(Setting.OUT.flag(), List.of(newPathBeside(results, "results")));
  }

  /**
   * Such as {@code hours-repair.csv.gz}, with a number if that exists.
   *
   * @param role names the new file if the old place is no path
   */
  private static String newPathBeside(Object place, String role) {
    boolean isPath =
        !(place instanceof Target target)
            || target.connector().has(Connector.Capability.LOCAL_PATHS);
    Path old = Path.of(isPath ? place.toString() : role + ".csv");
    if (old.startsWith("/dev") || old.toString().equals("-")) {
      return old.toString();
    }
    Path named = old.endsWith(".") || old.endsWith("..") ? old.toAbsolutePath().normalize() : old;
    String name = String.valueOf(named.getFileName());
    int dot = name.indexOf('.', 1) < 0 ? name.length() : name.indexOf('.', 1);
    for (int count = 1; ; count++) {
      String mark = count == 1 ? "-repair" : "-repair-" + count;
      Path path = named.resolveSibling(name.substring(0, dot) + mark + name.substring(dot));
      if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        return path.toString();
      }
    }
  }

  /** Returns whether the database's URL had one. */
  private boolean hidePassword() {
    List<String> given = options.getOrDefault(Setting.OUT.flag(), List.of());
    if (given.isEmpty() || !given.get(0).startsWith("jdbc:")) {
      return false;
    }
    String url = DatabaseTable.withoutPassword(given.get(0));
    options.put(Setting.OUT.flag(), List.of(url));
    return !url.equals(given.get(0));
  }

  private String arguments() {
    List<String> words = new ArrayList<>();
    inputs.forEach(input -> words.add(input.startsWith("-") ? "./" + input : input));
    options.forEach(
        (name, values) -> {
          if (values.isEmpty()) {
            words.add(name);
          }
          values.forEach(value -> words.addAll(List.of(name, value)));
        });
    return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
  }
}
