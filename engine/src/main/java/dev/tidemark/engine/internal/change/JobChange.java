package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.ChangeReport;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a job keeps of the inputs and stages that an earlier form of it saved. Outputs are not in a
 * plan, so a front end judges those, and adds them to the {@link #report}.
 */
public final class JobChange {
  private final SavedJob saved;
  private final JobDescription now;
  private final ChangeReport report = ChangeReport.empty();
  private final StageMatches matches;
  private final HeldRows held;
  private final WindowChanges windows;
  private final Map<String, Migration.SavedInput> inputs = new HashMap<>();
  private final Map<String, Migration.SavedStage> stages = new HashMap<>();

  /** The steps that some rows from before the change will never reach, or reach twice. */
  private final Set<String> missingRows = new HashSet<>();

  /** The steps that may yet emit rows with values that the change has left empty. */
  private final Set<String> withEmptyValues = new HashSet<>();

  private long droppedFiltered;
  private long droppedDuplicates;

  /**
   * @throws Refusal if the job cannot resume
   */
  JobChange(SavedJob saved, JobDescription now, Plan plan) {
    this.saved = saved;
    this.now = now;
    ChangeRules.checkInputs(saved.description(), now);
    boolean isEmbedded = now.get(Subject.JOB, "runner").isEmpty();
    matches = new StageMatches(saved.description(), now, plan.isScript(), isEmbedded);
    held = new HeldRows(saved, matches, isEmbedded && plan.job().isPresent());
    windows = new WindowChanges(saved, plan.job().isEmpty(), report);
    plan.inputs().forEach(input -> keepInput(Subject.input(input.id())));
    plan.steps().forEach(this::addStep);
    matches.dropped().forEach(this::drop);
  }

  public SavedJob saved() {
    return saved;
  }

  public ChangeReport report() {
    return report;
  }

  public Migration migration() {
    return new Migration(inputs, stages, windows.histories, droppedFiltered, droppedDuplicates);
  }

  /** The job's history with this change. */
  public JobHistory history(Map<String, String> operatorIds) {
    List<ChangeReport> changes = new ArrayList<>(saved.history().changes());
    changes.add(report);
    return new JobHistory(changes, windows.histories, operatorIds);
  }

  private void keepInput(Subject input) {
    JobDescription before = saved.description();
    inputs.put(
        input.id(),
        new Migration.SavedInput(
            !before.get(input, "max-future").isEmpty()
                && before.get(input, "clock").contains("event-time"),
            before.get(input, "stored-columns").equals(now.get(input, "stored-columns"))));
    report.kept().add(input + ", with its position, its watermark and its ledger");
    reportSettings(input, input, JobDescription.WATERMARK_KEYS::contains);
  }

  private void reportSettings(Subject origin, Subject subject, Predicate<String> isShown) {
    for (String key : saved.description().keysThatDiffer(origin, now, subject)) {
      if (isShown.test(key)) {
        reportSetting(key, now.get(subject, key), subject, report.added());
        reportSetting(key, saved.description().get(origin, key), subject, report.dropped());
      }
    }
  }

  private static void reportSetting(
      String key, List<String> values, Subject subject, List<String> phrases) {
    if (!values.isEmpty()) {
      phrases.add("%s '%s' for %s".formatted(key, String.join(", ", values), subject));
    }
  }

  private void addStep(Node step) {
    for (Set<String> marked : List.of(missingRows, withEmptyValues)) {
      if (step.inputs().stream().anyMatch(input -> marked.contains(input.id()))) {
        marked.add(step.id());
      }
    }
    if (!step.kind().isEmpty()) {
      DescribedStage stage = new DescribedStage(now, step.id());
      Optional<DescribedStage> origin = matches.originOf(step.id());
      stages.put(
          step.id(), origin.isPresent() ? keep(step, origin.get(), stage) : add(step, stage));
    }
    if (windows.hasEmptyResults(step)) {
      withEmptyValues.add(step.id());
    }
  }

  private Migration.SavedStage add(Node step, DescribedStage stage) {
    boolean ranksRows = step instanceof KeyedNode.TopN && !follows(stage, DescribedStage::isWindow);
    if (stage.needsAllRows() || ranksRows) {
      throw new Refusal(
          "it had no %s, and a new %s would need the rows that have already been read"
              .formatted(stage, stage.kind()),
          "");
    }
    if (step instanceof WindowNode window) {
      windows.addNew(window, stage);
    } else {
      report.added().add(stage.toString());
    }
    noteFilterOfEmptyValues(step);
    return Migration.SavedStage.NEW;
  }

  private static boolean follows(DescribedStage stage, Predicate<DescribedStage> source) {
    return stage.from().stream()
        .allMatch(from -> from.passesRowsOn() ? follows(from, source) : source.test(from));
  }

  /**
   * A new condition may be about just such a value, and would then drop rows that it should keep.
   */
  private void noteFilterOfEmptyValues(Node step) {
    if (step instanceof StatelessNode.Filter && withEmptyValues.contains(step.id())) {
      missingRows.add(step.id());
    }
  }

  private Migration.SavedStage keep(Node step, DescribedStage origin, DescribedStage stage) {
    if (!stage.isStateless() && held.areRerouted(origin, stage)) {
      missingRows.add(step.id());
    }
    boolean missesRows = missingRows.contains(step.id());
    if (missesRows && (stage.needsAllRows() || step instanceof KeyedNode.TopN)) {
      throw new Refusal(stage + " would miss rows that earlier stages hold", "keep those stages");
    }
    if (!origin.get("filter").equals(stage.get("filter"))
        || !origin.get("computed").equals(stage.get("computed"))) {
      noteFilterOfEmptyValues(step);
    }
    int layouts = 0;
    if (step instanceof WindowNode window) {
      layouts =
          windows.keep(window, origin, stage, missesRows, withEmptyValues.contains(step.id()));
    } else {
      report.kept().add(stage.toString());
    }
    reportSettings(
        origin.subject(),
        stage.subject(),
        key -> !key.equals("agg") && !ChangeRules.DERIVED_KEYS.contains(key));
    List<String> columns = held.columnsToConvert(origin, stage).orElse(null);
    if (columns != null && !columns.containsAll(HeldRows.columnsOf(stage))) {
      withEmptyValues.add(step.id());
      report.added().add("columns of " + stage + ", which are empty in the rows that it holds");
    }
    boolean gainsKeyWatermarks = step.hasKeyWatermarks() && origin.get("per-key").isEmpty();
    return new Migration.SavedStage(origin.id(), columns, layouts, gainsKeyWatermarks);
  }

  private void drop(DescribedStage stage) {
    report.dropped().add(stage + held.lostWith(stage));
    if (stage.kind().equals("reorder")) {
      droppedFiltered += saved.figuresOf(stage.id()).filteredLater();
      droppedDuplicates += saved.figuresOf(stage.id()).duplicatesLater();
    }
  }
}
