package dev.tidemark.engine.internal.change;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.PlanDescriber;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.Condition;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.rules.JoinRule;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job of a checkpoint in format 1, read back from the sentences by which that format knows it.
 * The result is checked by making the sentences again.
 *
 * @param plan empty for the Java API, whose functions are gone. It declares no partitions, so that
 *     they keep the places that the checkpoint gives them.
 */
public record FormatOneJob(JobDescription description, Optional<Plan> plan) {
  private static final Pattern WATERMARK =
      Pattern.compile(
          "(?s)(.*?)(?:, idle (\\w+))?(?:, max-future (\\w+))?(, advancing when quiet)?, (live|replayed by arrival|replayed)");
  private static final Pattern FILTER = Pattern.compile("(?s)filter \\[(.*)] from (.*)");
  private static final Pattern DEDUP =
      Pattern.compile("(?s)dedup by \\[(.*)] within (\\w+) from (.*)");
  private static final Pattern JOIN =
      Pattern.compile(
          "(?s)(left|inner) join between (\\S+) and (\\S+) on \\[(.*)] = \\[(.*)] from (.*?) and (.*)");
  private static final Pattern WINDOW =
      Pattern.compile("(?s)(\\S+) by \\[(.*)] of \\[(.*)] with lateness (\\w+) from (.*)");
  private static final Pattern OTHER_STAGE = Pattern.compile("(?s)(union|reorder) from (.*)");
  private static final Pattern COLUMNS = Pattern.compile("(?s)columns \\[(.*)]");
  private static final Pattern WRITING =
      Pattern.compile(
          "(?:standard output|a (\\w+) (file|topic)(?: (?!of raw|with changes)(\\S+))?( of raw text)?)( with changes)?");

  /**
   * Reads the job back from the checkpoint's sentences.
   *
   * @param now supplies how the inputs are read, which may not change
   * @throws Refusal if the saved job differs in that, or cannot be read back
   */
  public static FormatOneJob of(Checkpoint checkpoint, JobDescription now) {
    Sentences sentences = new Sentences(checkpoint.sentences());
    boolean isJavaApi = !now.get(Subject.JOB, "api").isEmpty();
    FormatOneJob job;
    try {
      job = isJavaApi ? ofJavaApi(sentences, now) : ofStages(sentences, now);
    } catch (IllegalArgumentException unreadable) {
      throw new Refusal(checkpoint.difference(now).orElse(Texts.messageOf(unreadable)), "");
    }
    Optional<String> difference = checkpoint.difference(job.description());
    if (difference.isPresent()) {
      throw new Refusal(difference.get(), isJavaApi ? tooOld("").remedy : "");
    }
    return job;
  }

  static Refusal tooOld(String unknown) {
    return new Refusal(
        "it is from Tidemark 0.1, which stored too little of " + unknown,
        "start the job unchanged, take a checkpoint, and then change it");
  }

  /** Only the watermarks and the aggregates are taken from the sentences. */
  private static FormatOneJob ofJavaApi(Sentences sentences, JobDescription now) {
    JobDescription job = now;
    for (Subject input : now.subjects(Subject.Role.INPUT)) {
      Matcher saved = match(WATERMARK, sentences.watermarkOf(input.id()));
      Map<String, @Nullable Object> settings = new HashMap<>();
      settings.put("watermark", saved.group(1));
      settings.put("idle", saved.group(2));
      settings.put("max-future", saved.group(3));
      settings.put("advance-when-quiet", saved.group(4) != null);
      job = job.with(input, settings);
    }
    for (DescribedStage stage : DescribedStage.allOf(now)) {
      if (stage.isWindow()) {
        List<String> saved = listed(match(WINDOW, sentences.stage(stage.id())).group(3));
        List<String> all = new ArrayList<>(saved);
        // Counts went unsaid, and have no state of their own.
        IntStream.range(0, stage.get("agg").size())
            .filter(index -> stage.get("agg").get(index).equals("count"))
            .forEach(index -> all.add(Math.min(index, all.size()), "count"));
        job = job.with(stage.subject(), Map.of("agg", all));
        if (!all.equals(stage.get("agg")) && stage.from().get(0).isInput()) {
          job =
              job.with(Subject.input(stage.get("from").get(0)), Map.of("stored-columns", "other"));
        }
      }
    }
    return new FormatOneJob(job, Optional.empty());
  }

  private static FormatOneJob ofStages(Sentences sentences, JobDescription now) {
    List<InputSpec> inputs = new ArrayList<>();
    List<StageSpec> stages = new ArrayList<>();
    for (String name : sentences.steps()) {
      if (sentences.watermarkOf(name).isEmpty()) {
        stages.add(stageOf(name, sentences.stage(name)));
      } else {
        inputs.add(inputOf(name, match(WATERMARK, sentences.watermarkOf(name))));
      }
    }
    List<OutputSpec> outputs = new ArrayList<>();
    for (String stream : sentences.writtenStreams()) {
      outputs.add(
          new OutputSpec(stream, listed(match(COLUMNS, sentences.outputOf(stream)).group(1))));
    }
    Plan plan = Plan.of(new Job(inputs, stages, outputs, false));
    JobDescription job = PlanDescriber.describe(plan);
    job = job.with(Subject.JOB, Map.of("runner", sentences.all("the runner")));
    for (InputSpec spec : inputs) {
      Subject input = Subject.input(spec.name());
      job = job.with(input, readingOf(input, job, now));
      job = job.with(input, Map.of("partitions", sentences.partitionsOf(spec.name())));
    }
    for (OutputSpec output : outputs) {
      job =
          job.with(Subject.output(output.stream()), writingOf(sentences.writing(output.stream())));
    }
    for (Setting report : List.of(Setting.SIDE_OUTPUT, Setting.WATERMARKS)) {
      String writing = sentences.one(report.flag());
      job = writing.isEmpty() ? job : job.with(Subject.report(report.key()), writingOf(writing));
    }
    return new FormatOneJob(job, Optional.of(plan));
  }

  private static Map<String, ?> readingOf(Subject input, JobDescription saved, JobDescription now) {
    Set<String> keys = saved.keysThatDiffer(input, now, input);
    keys.removeAll(JobDescription.WATERMARK_KEYS);
    keys.removeAll(Set.of("clock", "stored-columns", "between"));
    return keys.stream().collect(Collectors.toMap(key -> key, key -> now.get(input, key)));
  }

  private static InputSpec inputOf(String name, Matcher saved) {
    return new InputSpec(
        name,
        new WatermarkSettings(
            WatermarkStrategy.parse(saved.group(1)),
            List.of(),
            saved.group(2) == null ? null : Durations.parse(saved.group(2)),
            saved.group(3) == null ? null : Durations.parse(saved.group(3)),
            saved.group(4) != null),
        switch (saved.group(5)) {
          case "live" -> TimeBase.WALL_CLOCK;
          case "replayed" -> TimeBase.EVENT_TIME;
          default -> TimeBase.ARRIVAL;
        });
  }

  private static StageSpec stageOf(String name, String sentence) {
    Matcher said = FILTER.matcher(sentence);
    if (said.matches()) {
      // Every condition ends with a quote, and only its further operands start with one.
      return new StageSpec.Filter(
          name,
          said.group(2),
          Stream.of(said.group(1).split("(?<='), (?!')", -1)).map(Condition::parse).toList());
    }
    if (said.usePattern(DEDUP).matches()) {
      return new StageSpec.Dedup(
          name, said.group(3), listed(said.group(1)), Durations.parse(said.group(2)));
    }
    if (said.usePattern(JOIN).matches()) {
      return new StageSpec.Join(
          name,
          said.group(6),
          said.group(7),
          listed(said.group(4)),
          listed(said.group(5)),
          JoinRule.of(signed(said.group(2)), signed(said.group(3)), said.group(1).equals("left")));
    }
    if (said.usePattern(WINDOW).matches()) {
      return new StageSpec.Window(
          name,
          said.group(5),
          listed(said.group(2)),
          Windows.parse(said.group(1)),
          Durations.parse(said.group(4)),
          listed(said.group(3)).stream().map(AggregateSpec::parse).toList());
    }
    said = match(OTHER_STAGE, sentence);
    return said.group(1).equals("union")
        ? new StageSpec.Union(name, List.of(said.group(2).split(" and ", -1)))
        : new StageSpec.Reorder(name, said.group(2));
  }

  private static Map<String, @Nullable Object> writingOf(String sentence) {
    Matcher said = match(WRITING, sentence);
    Map<String, @Nullable Object> settings = new HashMap<>();
    settings.put("format", said.group(1));
    settings.put("to", requireNonNullElse(said.group(2), "stdout"));
    settings.put("topic", said.group(3));
    settings.put("raw-text", said.group(4) != null);
    settings.put("changes", said.group(5) != null);
    return settings;
  }

  private static Duration signed(String text) {
    return text.startsWith("-")
        ? Durations.parse(text.substring(1)).negated()
        : Durations.parse(text);
  }

  private static List<String> listed(String items) {
    return items.isEmpty() ? List.of() : List.of(items.split(", ", -1));
  }

  private static Matcher match(Pattern pattern, String sentence) {
    Matcher matcher = pattern.matcher(sentence);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("its job cannot be read from " + Texts.quote(sentence));
    }
    return matcher;
  }

  /** By what they are about, in the order in which they were saved. */
  private record Sentences(Map<String, List<String>> byTopic) {
    List<String> all(String topic) {
      return byTopic.getOrDefault(topic, List.of());
    }

    String one(String topic) {
      return String.join("", all(topic));
    }

    List<String> steps() {
      return all("the order of its steps");
    }

    String watermarkOf(String input) {
      return one("the watermark of " + Texts.quote(input));
    }

    List<String> partitionsOf(String input) {
      return all("the partitions of " + Texts.quote(input));
    }

    String stage(String name) {
      return one("stage " + Texts.quote(name));
    }

    String outputOf(String stream) {
      return one("the output of " + Texts.quote(stream));
    }

    String writing(String stream) {
      return one("writing " + Texts.quote(stream));
    }

    List<String> writtenStreams() {
      return byTopic.keySet().stream()
          .flatMap(
              topic -> steps().stream().filter(id -> topic.equals("writing " + Texts.quote(id))))
          .toList();
    }
  }
}
