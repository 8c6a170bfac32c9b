package dev.tidemark.runtime.internal.jobfile;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.Use;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.connect.Connectors;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads a job from YAML. A file without {@code inputs} holds the options of {@code run} as they
 * are. Either way, an option on the command line wins over the same key in the file.
 */
public final class JobFileReader {
  private final YamlSection top;
  private final JobConfig config;
  private final Set<String> givenOptions;
  private final Map<String, YamlSection> sections = new HashMap<>();
  private final List<RunRequest.In> inputs = new ArrayList<>();

  private JobFileReader(Path file, JobConfig config, Set<String> givenOptions) {
    this.top = YamlSection.read(file);
    this.config = config;
    this.givenOptions = givenOptions;
  }

  /**
   * Also sets in the config what the file gives.
   *
   * @param givenOptions those that the config already has from the command line, like {@code --out}
   */
  public static RunRequest read(Path file, JobConfig config, Set<String> givenOptions) {
    JobFileReader job = new JobFileReader(file, config, givenOptions);
    return job.top.has("inputs") || job.top.has("stages") ? job.graph() : job.flat();
  }

  private RunRequest flat() {
    ConfigKeys options =
        new ConfigKeys()
            .input(config.input())
            .windows(config.windows())
            .watermarks(config.watermarks())
            .everyJob(config);
    top.checkKeys(options.keysAfter("input", "inputs", "stages"), "a job");
    options.apply(top, givenOptions);
    if (config.input().paths.isEmpty()) {
      config.input().paths = paths(top, "input");
    }
    top.at("time", () -> checked(config.input()));
    top.at("window", () -> config.windows().windows(config.input().zone));
    return top.at("delay", () -> RunRequest.windowed(config));
  }

  private RunRequest graph() {
    ConfigKeys options = ConfigKeys.ofEveryJob(config);
    List<String> topKeys = options.keysAfter("inputs", "stages");
    top.checkKeys(topKeys, "a job with inputs and stages");
    refuseOptionsOfStages(topKeys);
    options.apply(top, givenOptions);
    YamlSection named = top.section("inputs");
    for (String name : named.keys()) {
      inputs.add(input(name, section(named, name)));
    }
    named = top.section("stages");
    if (inputs.isEmpty() || named.keys().isEmpty()) {
      throw top.mistake(
          inputs.isEmpty() ? "inputs" : "stages", "a job needs at least one input and one stage");
    }
    List<StageSpec> stages = new ArrayList<>();
    List<RunRequest.Out> outputs = new ArrayList<>();
    String above = streams().size() == 1 ? streams().get(0).name() : null;
    for (String name : named.keys()) {
      StageSection section = new StageSection(name, section(named, name), above, commonZone());
      stages.add(section.stage());
      boolean isLast = stages.size() == named.keys().size();
      (isLast ? Optional.of(section.lastOutput(config.output())) : section.output())
          .ifPresent(outputs::add);
      above = name;
    }
    return RunRequest.ofStages(inputs, stages, outputs, Optional.of(this::place));
  }

  private void refuseOptionsOfStages(List<String> topKeys) {
    Set<String> ofStages = new TreeSet<>(givenOptions);
    ofStages.removeIf(
        option ->
            topKeys.contains(option.substring(2))
                || option.equals(Setting.JOB.flag())
                || option.equals(Setting.VERBOSE.flag()));
    ofStages.addAll(config.input().paths);
    if (!ofStages.isEmpty()) {
      throw new UsageException(
          "the job file describes its own inputs and stages, so "
              + String.join(" and ", ofStages)
              + " would not say which is meant; set it in the file");
    }
  }

  private YamlSection section(YamlSection parent, String name) {
    if (!name.matches("[\\p{L}\\p{N}_-]+")) {
      throw parent.mistake(
          name, Texts.quote(name) + " cannot name a stream; use letters, digits, - and _");
    }
    YamlSection section = parent.section(name);
    sections.put(name, section);
    return section;
  }

  private RunRequest.In input(String name, YamlSection section) {
    RunRequest.In input = new RunRequest.In(name, new InputConfig(), new WatermarkConfig());
    if (section.has("from")
        && section.texts("from").stream().anyMatch(from -> from.startsWith("jdbc:"))) {
      return table(input, section);
    }
    ConfigKeys options =
        new ConfigKeys().input(input.reading()).watermarks(input.watermarks()).without("key");
    if (section.has("key")) {
      throw section.mistake(
          "key", "an input has no key; move it to the stage that groups or joins by it");
    }
    section.checkKeys(options.keysAfter("from"), "an input");
    options.apply(section, Set.of());
    input.watermarks().isOptional = config.watermarks().isOptional;
    input.reading().paths = paths(section, "from");
    section.at("time", () -> checked(input.reading()));
    input.limitToRange(
        config.run(), (streams().isEmpty() ? input : streams().get(0)).reading().zone);
    section.at("delay", input.watermarks()::strategy);
    section.at("idle", () -> input.watermarks().settings(List.of()));
    return input;
  }

  /** A look-up waits for all of a table, whose watermark must stay behind its rows until then. */
  private static RunRequest.In table(RunRequest.In input, YamlSection section) {
    section.checkKeys(List.of("from", "table", "refresh"), "a database's table");
    Duration refreshEvery =
        section.has("refresh")
            ? section.at(
                "refresh",
                () ->
                    Duration.ofMillis(
                        Durations.positiveMillis(
                            Durations.parse(section.text("refresh")), "refresh")))
            : DatabaseTable.USUAL_REFRESH;
    input
        .reading()
        .readTable(
            new DatabaseTable(
                section.resolve(section.text("from")), section.text("table"), refreshEvery));
    input.watermarks().useOnly(WatermarkStrategy.bounded(Duration.ofMillis(1)));
    section.at("from", () -> input.reading().endpoint(Options.NONE));
    return input;
  }

  private static InputConfig checked(InputConfig input) {
    input.check();
    return input;
  }

  private static List<String> paths(YamlSection section, String key) {
    return section.at(
        key,
        () -> {
          List<String> paths = section.texts(key).stream().map(section::resolve).toList();
          Connectors.of(paths).checkReadable(paths);
          return paths;
        });
  }

  /** Null if the inputs differ. */
  private @Nullable ZoneId commonZone() {
    List<ZoneId> zones = streams().stream().map(input -> input.reading().zone).distinct().toList();
    return zones.size() == 1 ? zones.get(0) : null;
  }

  /** The inputs that are not tables. */
  private List<RunRequest.In> streams() {
    return inputs.stream().filter(input -> input.reading().hasEventTime).toList();
  }

  private String place(Use use) {
    YamlSection section = requireNonNull(sections.get(use.stream()));
    return section.place(StageSection.keyFor(use.setting(), section));
  }
}
