package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.ScriptNotes;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.internal.plan.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds for each stage the saved stage whose state it takes over, and refuses a stage that has
 * changed too much.
 *
 * <p>A stage that the user has named goes by that name. A script's stages are only numbered, so
 * there a stage takes over one with the same settings and sources that led to the same output.
 */
final class StageMatches {
  private static final String RENAME = "rename the stage to start it afresh";
  private static final String RENAME_IN_SCRIPT =
      "insert into a table of another name to start that query afresh";

  private final List<DescribedStage> savedStages;
  private final JobDescription now;
  private final boolean canShareState;
  private final Map<String, DescribedStage> origins = new LinkedHashMap<>();

  /**
   * @param canShareState whether two stages can each take a copy of the same saved state
   */
  StageMatches(JobDescription saved, JobDescription now, boolean isScript, boolean canShareState) {
    this.savedStages = DescribedStage.allOf(saved);
    this.now = now;
    this.canShareState = canShareState;
    for (DescribedStage stage : DescribedStage.allOf(now)) {
      (isScript && !stage.isStateless() ? findInScript(stage) : findByName(stage))
          .ifPresent(origin -> origins.put(stage.id(), origin));
    }
    if (isScript) {
      refuseReplacedInScript();
    }
  }

  Optional<DescribedStage> originOf(String stage) {
    return Optional.ofNullable(origins.get(stage));
  }

  List<DescribedStage> dropped() {
    return savedStages.stream().filter(stage -> !origins.containsValue(stage)).toList();
  }

  private Optional<DescribedStage> findByName(DescribedStage stage) {
    for (DescribedStage saved : savedStages) {
      if (saved.id().equals(stage.id()) && saved.kind().equals(stage.kind())) {
        Optional<String> conflict = conflict(saved, stage);
        if (conflict.isPresent() && !stage.isStateless()) {
          throw new Refusal(conflict.get(), isOnlyWindow(stage) ? "" : RENAME);
        }
        return conflict.isPresent() ? Optional.empty() : Optional.of(saved);
      }
    }
    return Optional.empty();
  }

  /** Options and pipelines do not let the user name it. */
  private static boolean isOnlyWindow(DescribedStage stage) {
    return stage.id().equals(Job.WINDOW) && stage.get("from").equals(List.of(Job.INPUT));
  }

  private Optional<DescribedStage> findInScript(DescribedStage stage) {
    return savedStages.stream()
        .filter(saved -> saved.kind().equals(stage.kind()))
        .filter(saved -> shareOutput(saved, stage) || haveReplacedOutputs(saved, stage))
        .filter(saved -> !origins.containsValue(saved) || (canShareState && hasSplit(saved, stage)))
        .filter(saved -> conflict(saved, stage).isEmpty())
        .min(Comparator.comparing(saved -> !saved.id().equals(stage.id())));
  }

  private static boolean shareOutput(DescribedStage saved, DescribedStage stage) {
    return !Collections.disjoint(saved.outputs(), stage.outputs());
  }

  private static boolean haveReplacedOutputs(DescribedStage saved, DescribedStage stage) {
    return saved.outputs().stream().noneMatch(id -> stage.job().has(Subject.output(id)))
        && stage.outputs().stream().noneMatch(id -> saved.job().has(Subject.output(id)));
  }

  /** Equal stages of two queries are one stage, until one of the queries is edited. */
  private boolean hasSplit(DescribedStage saved, DescribedStage stage) {
    return shareOutput(saved, stage)
        && origins.entrySet().stream()
            .filter(match -> match.getValue().equals(saved))
            .noneMatch(match -> shareOutput(new DescribedStage(now, match.getKey()), stage));
  }

  /** A query that has lost a stage and gained one of the same kind has had that stage changed. */
  private void refuseReplacedInScript() {
    for (DescribedStage stage : DescribedStage.allOf(now)) {
      if (stage.isStateless() || origins.containsKey(stage.id())) {
        continue;
      }
      for (DescribedStage saved : savedStages) {
        if (saved.kind().equals(stage.kind()) && leadsToOutputThatLost(stage, saved)) {
          throw new Refusal(
              conflict(saved, stage)
                  .orElse("two queries shared " + saved + ", and now each needs its own"),
              RENAME_IN_SCRIPT);
        }
      }
    }
  }

  private boolean leadsToOutputThatLost(DescribedStage stage, DescribedStage saved) {
    Set<String> outputs = saved.outputs();
    origins.forEach(
        (id, origin) -> {
          if (origin.equals(saved)) {
            outputs.removeAll(new DescribedStage(now, id).outputs());
          }
        });
    return !Collections.disjoint(outputs, stage.outputs());
  }

  private Optional<String> conflict(DescribedStage saved, DescribedStage stage) {
    return ChangeRules.conflict(saved, stage).or(() -> otherSources(saved, stage));
  }

  private Optional<String> otherSources(DescribedStage saved, DescribedStage stage) {
    String before = sourcesOf(saved, DescribedStage::toString);
    String after =
        sourcesOf(
            stage,
            source ->
                source.isInput()
                    ? source.toString()
                    : originOf(source.id()).map(String::valueOf).orElse("a new " + source));
    return before.equals(after)
        ? Optional.empty()
        : Optional.of(
            "%s had its rows from %s, and in this job from %s".formatted(saved, before, after));
  }

  /** The inputs and stages that make a stage's rows, behind any that only pass rows on. */
  private static String sourcesOf(DescribedStage stage, Function<DescribedStage, String> names) {
    List<String> times = stage.note(ScriptNotes.EVENT_TIME);
    List<String> sources = new ArrayList<>();
    for (DescribedStage from : stage.from()) {
      String time = times.isEmpty() ? "" : times.get(sources.size());
      sources.add((from.passesRowsOn() ? sourcesOf(from, names) : names.apply(from)) + time);
    }
    if (stage.kind().equals("union")) {
      Collections.sort(sources);
    }
    return String.join(" and ", sources);
  }
}
