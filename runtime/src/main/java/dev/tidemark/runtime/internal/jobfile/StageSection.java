package dev.tidemark.runtime.internal.jobfile;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Zones;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.Condition;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One stage of a job file. What it does is told by the one key that it has of {@link #KINDS}. */
final class StageSection {
  private static final Map<String, List<String>> KINDS = new LinkedHashMap<>();
  private static final List<String> OUTPUT_KEYS =
      List.of("out", "into", "out-format", "out-by", "columns");

  static {
    KINDS.put("window", List.of("from", "key", "agg", "lateness", "early", "per-key", "zone"));
    KINDS.put("filter", List.of("from"));
    KINDS.put("dedup", List.of("from", "within"));
    KINDS.put("reorder", List.of("from"));
    KINDS.put("union", List.of());
    KINDS.put("join", List.of("key", "right-key", "between"));
    KINDS.put("left-join", List.of("key", "right-key", "between"));
    KINDS.put("lookup", List.of("key", "right-key"));
    KINDS.put("left-lookup", List.of("key", "right-key"));
  }

  private final String name;
  private final YamlSection section;
  private final @Nullable String above;
  private final @Nullable ZoneId zoneOfInputs;
  private final String kind;

  /**
   * @param above the stream to read without a {@code from}; null if that would be a guess
   * @param zoneOfInputs null if they differ
   */
  StageSection(
      String name, YamlSection section, @Nullable String above, @Nullable ZoneId zoneOfInputs) {
    this.name = name;
    this.section = section;
    this.above = above;
    this.zoneOfInputs = zoneOfInputs;
    kind = findKind();
    section.checkKeys(keysOf(List.of(kind)), "a " + kind + " stage");
  }

  private String findKind() {
    List<String> kinds = section.keys().stream().filter(KINDS::containsKey).toList();
    if (kinds.isEmpty()) {
      section.checkKeys(keysOf(KINDS.keySet()), "a stage");
      throw section.mistake(
          "",
          "say what "
              + Texts.quote(name)
              + " does, with one of "
              + String.join(", ", KINDS.keySet()));
    }
    if (kinds.size() > 1) {
      throw section.mistake(
          kinds.get(1),
          "a stage does one thing; give "
              + kinds.get(0)
              + " and "
              + kinds.get(1)
              + " a stage each");
    }
    return kinds.get(0);
  }

  private static Set<String> keysOf(Collection<String> kinds) {
    Set<String> keys = new LinkedHashSet<>(kinds);
    kinds.forEach(each -> keys.addAll(KINDS.getOrDefault(each, List.of())));
    keys.addAll(OUTPUT_KEYS);
    return keys;
  }

  /** The key of that section which stands for a setting, where another serves in its place. */
  static String keyFor(String setting, YamlSection section) {
    List<String> substitutes =
        switch (setting) {
          case "from" -> List.of("union", "join", "left-join", "lookup", "left-lookup");
          case "right-key" -> List.of("key");
          default -> List.of();
        };
    return section.has(setting)
        ? setting
        : substitutes.stream().filter(section::has).findFirst().orElse(setting);
  }

  StageSpec stage() {
    return switch (kind) {
      case "window" -> window();
      case "filter" ->
          new StageSpec.Filter(
              name,
              from(),
              section.at(kind, () -> section.texts(kind).stream().map(Condition::parse).toList()));
      case "dedup" -> new StageSpec.Dedup(name, from(), section.names(kind), within());
      case "reorder" -> reorder();
      case "union" -> new StageSpec.Union(name, section.names(kind));
      case "lookup", "left-lookup" -> lookup();
      default -> join();
    };
  }

  private String from() {
    return section.has("from") || above == null ? section.text("from") : above;
  }

  private Duration within() {
    if (!section.has("within")) {
      throw section.mistake(
          kind,
          "say how far apart in event time two copies of a row may be, as in within: 10m; 0 is for equal times");
    }
    return section.at(
        "within",
        () ->
            Duration.ofMillis(
                Durations.nonNegativeMillis(Durations.parse(section.text("within")), "within")));
  }

  private StageSpec reorder() {
    if (!section.flag(kind)) {
      throw section.mistake(kind, "this stage would do nothing; write reorder: true, or remove it");
    }
    return new StageSpec.Reorder(name, from());
  }

  private StageSpec window() {
    WindowConfig options = new WindowConfig();
    new ConfigKeys().windows(options).apply(section, Set.of());
    ZoneId zone = zone();
    StageSpec.Window window =
        section.at(
            kind,
            () ->
                options.stage(
                    name, from(), namesOrNone("key"), requireNonNullElse(zone, ZoneOffset.UTC)));
    if (zone == null
        && window.windows() instanceof Windows.Calendar
        && !section.text(kind).contains("@")) {
      throw section.mistake(
          kind,
          "the inputs are in different zones; say whose calendar is meant, as in zone: Europe/Paris");
    }
    return window;
  }

  private StageSpec join() {
    List<String> sides = section.names(kind);
    if (sides.size() != 2) {
      throw section.mistake(kind, "a join has two sides; write " + kind + ": [LEFT, RIGHT]");
    }
    if (!section.has("between") || section.names("between").size() != 2) {
      throw section.mistake(
          "between",
          "say how long before or after the left row the right one may be, as in between: [-5s, 10m]");
    }
    List<String> bounds = section.names("between");
    JoinRule rule =
        section.at(
            "between",
            () ->
                JoinRule.of(
                    signed(bounds.get(0)), signed(bounds.get(1)), kind.equals("left-join")));
    List<String> key = section.names("key");
    return new StageSpec.Join(
        name,
        sides.get(0),
        sides.get(1),
        key,
        section.has("right-key") ? section.names("right-key") : key,
        rule);
  }

  /** Null if the stage names none, and the inputs differ. */
  private @Nullable ZoneId zone() {
    return section.has("zone")
        ? section.at("zone", () -> Zones.parse(section.text("zone")))
        : zoneOfInputs;
  }

  private StageSpec lookup() {
    List<String> sides = section.names(kind);
    if (sides.size() != 2) {
      throw section.mistake(kind, "name a stream and a table; write " + kind + ": [STREAM, TABLE]");
    }
    List<String> key = section.names("key");
    return new StageSpec.Lookup(
        name,
        sides.get(0),
        sides.get(1),
        key,
        section.has("right-key") ? section.names("right-key") : key,
        kind.equals("left-lookup"));
  }

  private static Duration signed(String text) {
    Duration length = Durations.parse(text.replaceFirst("^[-+]", ""));
    return text.startsWith("-") ? length.negated() : length;
  }

  private List<String> namesOrNone(String key) {
    return section.has(key) ? section.names(key) : List.of();
  }

  /** For any stage but the last. */
  Optional<RunRequest.Out> output() {
    if (!section.has("out")) {
      for (String key : OUTPUT_KEYS) {
        if (section.has(key)) {
          throw section.mistake(
              key,
              Texts.quote(key)
                  + " is for a stage that is written out; add out: FILE, or remove it");
        }
      }
      return Optional.empty();
    }
    OutputConfig own = ownOutput();
    if (own.results() == null) {
      throw section.mistake("out", "standard output is for the last stage; give this one a file");
    }
    return Optional.of(
        outputTo(
            section.place("out") + ": out",
            section.at("out-by", () -> own.results(zone())),
            own.format));
  }

  /** The last stage is always written: where the job's {@code out} says, or else its own. */
  RunRequest.Out lastOutput(OutputConfig job) {
    OutputConfig own = ownOutput();
    OutputConfig chosen = job.out != null ? job : own;
    boolean isToDatabase = chosen.out != null && chosen.out.table() != null;
    chosen.into = job.into != null || (job.out != null && !isToDatabase) ? job.into : own.into;
    chosen.partLength = job.partLength != null ? job.partLength : own.partLength;
    return outputTo(
        Setting.OUT.toString(),
        chosen.results(zone()),
        job.format != null ? job.format : own.format);
  }

  private OutputConfig ownOutput() {
    OutputConfig own = new OutputConfig();
    new ConfigKeys().output(own).apply(section, Set.of());
    return own;
  }

  private RunRequest.Out outputTo(
      String option, @Nullable Target target, @Nullable OutputFormat format) {
    return new RunRequest.Out(
        new OutputSpec(name, namesOrNone("columns").stream().distinct().toList()),
        option,
        target,
        format,
        section.has("lateness"));
  }
}
