package dev.tidemark.runtime.internal.run;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.ledger.TimeRange;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.HarmedRange;
import dev.tidemark.job.internal.range.ResultKeys;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.connect.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What it takes to put right the results that lack a run's late and partial rows.
 *
 * @param range covers all those results
 * @param outputsAtRisk those that a run over the range must not write to, because it would replace
 *     their other results, or add a second copy of some
 * @param tablesWithStaleRows the upserted tables that may have a result which a repair would no
 *     longer give
 * @param canReadAgain false if an input is a pipe
 * @param wasLive whether an input may since have dropped old rows, by retention or rotation
 */
public record Repair(
    WindowRange range,
    List<RunRequest.Out> outputsAtRisk,
    List<String> tablesWithStaleRows,
    boolean canReadAgain,
    boolean wasLive) {

  /** Empty if no such row was lost, or if the job cannot be run over a range. */
  static Optional<Repair> of(JobConfig config, RunRequest request, Runner.Outcome outcome) {
    RunReport report = outcome.report();
    if (report.ledger().late() + report.ledger().partial() == 0) {
      return Optional.empty();
    }
    Plan plan = RunInputs.plan(request, config.run());
    List<RunRequest.In> inputs = request.inputs();
    return HarmedRange.of(
            plan,
            report.inputs().stream().map(InputReport::lostTimes).toList(),
            report.inputs().stream().map(Repair::timesOf).toList())
        .flatMap(
            range ->
                outcome.isSuspended()
                    ? withoutOpenSessions(range, plan, report)
                    : Optional.of(range))
        .map(
            range ->
                new Repair(
                    range,
                    outputsAtRisk(request, plan),
                    tablesWithStaleRows(request, plan),
                    inputs.stream()
                        .allMatch(
                            input -> input.endpoint(config.run(), config.client()).canResume()),
                    inputs.stream().anyMatch(input -> input.isLive(config.run()))));
  }

  private static TimeRange timesOf(InputReport input) {
    TimeRange times = new TimeRange();
    input.earliest().ifPresent(times::include);
    input.latest().ifPresent(times::include);
    return times;
  }

  /** The job will still write its open sessions, perhaps with other bounds than a repair would. */
  private static Optional<WindowRange> withoutOpenSessions(
      WindowRange range, Plan plan, RunReport report) {
    long end = range.endMillis();
    for (Node step : plan.steps()) {
      if (step instanceof WindowNode window && window.newGrid().isEmpty()) {
        long stillOpenMillis = window.lateness().deadlineOf(0);
        end =
            Math.min(
                end,
                Saturating.subtract(report.slowest().watermark().timestamp(), stillOpenMillis));
      }
    }
    return end > range.startMillis()
        ? Optional.of(new WindowRange(range.startMillis(), end))
        : Optional.empty();
  }

  private static List<RunRequest.Out> outputsAtRisk(RunRequest request, Plan plan) {
    List<RunRequest.Out> atRisk = new ArrayList<>();
    for (Node.Output node : plan.outputs()) {
      RunRequest.Out output = request.outputs().get(node.index());
      Target target = output.target();
      if (target != null
          && !target.isDiscarded()
          && (target.table() == null || !isUpsertedByWindow(request, plan, node))) {
        atRisk.add(output);
      }
    }
    return atRisk;
  }

  private static List<String> tablesWithStaleRows(RunRequest request, Plan plan) {
    List<String> tables = new ArrayList<>();
    for (Node.Output node : plan.outputs()) {
      Target target = request.outputs().get(node.index()).target();
      DatabaseTable table = target == null ? null : target.table();
      if (table != null
          && isUpsertedByWindow(request, plan, node)
          && ResultKeys.mayLoseResults(node)) {
        tables.add(table.name());
      }
    }
    return tables;
  }

  private static boolean isUpsertedByWindow(RunRequest request, Plan plan, Node.Output output) {
    return ResultKeys.replacesOwnWindow(
        output,
        request
            .planner()
            .contents(output.index(), plan, UnaryOperator.identity())
            .layout(plan)
            .key());
  }
}
