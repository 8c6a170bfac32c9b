package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.ChangeReport;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.engine.internal.state.SavedAggregate;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Continues the {@link AggregateHistory} of each window stage. Stages come in the plan's order. */
final class WindowChanges {
  /** An aggregate with this in its name matches none in a later layout. */
  private static final String RETIRED = "retired ";

  /** By the stages' ids in the new job. A stage that has never changed has none. */
  final Map<String, AggregateHistory> histories = new TreeMap<>();

  private final SavedJob saved;
  private final boolean isJavaApi;
  private final ChangeReport report;
  private final Coverage coverage;

  WindowChanges(SavedJob saved, boolean isJavaApi, ChangeReport report) {
    this.saved = saved;
    this.isJavaApi = isJavaApi;
    this.report = report;
    coverage = new Coverage(saved, histories);
  }

  boolean hasEmptyResults(Node stage) {
    return coverage.hasEmptyResults(stage);
  }

  void addNew(WindowNode window, DescribedStage stage) {
    long bound = coverage.boundFor(window);
    if (bound != AggregateHistory.NO_BOUND) {
      histories.put(
          stage.id(), new AggregateHistory(List.of(stage.aggregates()), 0, bound, Map.of()));
      checkResultsCanBeWithheld(stage);
    }
    report.added().add(stage + emptyUntil(bound, window));
  }

  private static String emptyUntil(long bound, WindowNode window) {
    if (bound == AggregateHistory.NO_BOUND) {
      return "";
    }
    return ", whose aggregates are empty for %s %s, as it has missed rows"
        .formatted(
            window.windows() instanceof Windows.Session
                ? "sessions that start before"
                : "windows that end by",
            Texts.time(bound));
  }

  /**
   * Returns how many layouts the saved stage had.
   *
   * @param missesRows whether rows that were on their way to it are lost
   * @param mayReadEmptyValues whether rows that are on their way lack what the change has added
   */
  int keep(
      WindowNode window,
      DescribedStage origin,
      DescribedStage stage,
      boolean missesRows,
      boolean mayReadEmptyValues) {
    AggregateHistory earlier = saved.history().aggregates().get(origin.id());
    AggregateHistory before = earlier != null ? earlier : AggregateHistory.of(origin.aggregates());
    List<SavedAggregate> now = stage.aggregates();
    List<List<SavedAggregate>> layouts = new ArrayList<>(before.layouts());
    if (isJavaApi) {
      retireAmbiguous(layouts, now);
    }
    List<SavedAggregate> had = layouts.get(layouts.size() - 1);
    List<SavedAggregate> added =
        now.stream().filter(each -> !had.contains(each) && !each.countsRows()).toList();
    checkCodecsAndTypes(stage, had, added);
    reportAggregates(stage, had, added);
    if (!had.equals(now) || missesRows) {
      layouts.add(now);
    }
    Map<String, Long> bounds = new TreeMap<>(before.added());
    bounds.keySet().retainAll(now.stream().map(SavedAggregate::name).toList());
    for (SavedAggregate aggregate : added) {
      bounds.put(
          aggregate.name(),
          mayReadEmptyValues ? coverage.boundFor(window) : AggregateHistory.NO_BOUND);
    }
    if (missesRows) {
      long bound = Math.max(before.wholeFrom(), coverage.boundFor(window));
      histories.put(stage.id(), new AggregateHistory(layouts, layouts.size() - 1, bound, bounds));
      checkResultsCanBeWithheld(stage);
      report.dropped().add("the open windows of " + stage + emptyUntil(bound, window));
    } else if (earlier != null || layouts.size() > 1) {
      histories.put(
          stage.id(),
          new AggregateHistory(layouts, before.firstWholeLayout(), before.wholeFrom(), bounds));
    }
    return before.layouts().size();
  }

  /**
   * The Java API knows an aggregate only by its function and its place. If two sums become one, or
   * one becomes two, nothing tells which is which, so all of them start afresh.
   */
  private static void retireAmbiguous(
      List<List<SavedAggregate>> layouts, List<SavedAggregate> now) {
    List<SavedAggregate> had = layouts.get(layouts.size() - 1);
    UnaryOperator<SavedAggregate> retire =
        each ->
            each.countsRows() || countAlike(each, had) == countAlike(each, now)
                ? each
                : new SavedAggregate(RETIRED + each.name(), each.form());
    layouts.replaceAll(layout -> layout.stream().map(retire).toList());
  }

  private static long countAlike(SavedAggregate aggregate, List<SavedAggregate> all) {
    return all.stream().filter(each -> functionOf(each).equals(functionOf(aggregate))).count();
  }

  private static String functionOf(SavedAggregate aggregate) {
    return aggregate.form().replaceFirst("(?s):.*", "");
  }

  private void checkCodecsAndTypes(
      DescribedStage stage, List<SavedAggregate> had, List<SavedAggregate> added) {
    if (had.stream().anyMatch(each -> each.isCustom() && !stage.aggregates().contains(each))) {
      throw new Refusal(
          stage + " had other aggregates of your own, whose state only their codecs can read",
          "keep those as they were, and put new ones in a new stage");
    }
    if (isJavaApi && !added.stream().allMatch(SavedAggregate::isOptional)) {
      throw new Refusal(
          stage + " has a new aggregate whose value cannot be empty for the windows that are open",
          "put that aggregate in a new stage");
    }
  }

  /**
   * A callback is spared a result that has no value, but a stream of results has no such filter.
   */
  private void checkResultsCanBeWithheld(DescribedStage stage) {
    if (isJavaApi
        && !stage.get("feeds-stages").isEmpty()
        && !stage.aggregates().stream().allMatch(SavedAggregate::isOptional)) {
      throw new Refusal(
          stage + " has missed rows, and would pass on results whose value cannot be empty",
          "give its results to a callback, or use only aggregates whose value is an Optional");
    }
  }

  private void reportAggregates(
      DescribedStage stage, List<SavedAggregate> had, List<SavedAggregate> added) {
    List<SavedAggregate> now = stage.aggregates();
    List<String> kept = now.stream().filter(had::contains).map(SavedAggregate::name).toList();
    report.kept().add(stage + (kept.isEmpty() ? "" : ", with " + String.join(", ", kept)));
    for (SavedAggregate each : now) {
      if (!had.contains(each)) {
        String limit =
            added.contains(each) ? ", which is empty for windows that already had rows" : "";
        report.added().add("the aggregate " + each.name() + " of " + stage + limit);
      }
    }
    for (SavedAggregate each : had) {
      if (!now.contains(each)) {
        report.dropped().add("the aggregate " + each.name().replace(RETIRED, "") + " of " + stage);
      }
    }
  }
}
