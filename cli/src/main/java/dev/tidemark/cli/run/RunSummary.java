package dev.tidemark.cli.run;

import dev.tidemark.cli.terminal.TextTable;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The account of a run, in plain words. */
record RunSummary(RunReport report, RunRequest request, @Nullable Target sideOutput) {
  List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    sentences.add(counts());
    report.gaps().stream().distinct().forEach(gap -> sentences.add("Gap: " + gap + "."));
    long failed = report.allFailedResults();
    if (failed > 0) {
      sentences.add(failedResults());
    }
    Ledger ledger = report.ledger();
    if (ledger.late() + ledger.future() + ledger.malformed() + ledger.partial() + failed > 0) {
      String rows = ledger.duplicate() + ledger.filtered() > 0 ? "row that was lost" : "such row";
      sentences.add(
          sideOutput != null
              ? "Each " + rows + " is in " + sideOutput + ", with the reason."
              : "To see each " + rows + ", add " + Setting.SIDE_OUTPUT + " FILE.");
    }
    for (InputReport input : report.inputs()) {
      String prefix = report.inputs().size() > 1 ? input.spec().name() + ": " : "";
      input.budget().ifPresent(outcome -> sentences.add(prefix + budget(outcome)));
      input
          .longWait()
          .ifPresent(wait -> sentences.add(prefix + "The wait was long: " + wait.cause() + "."));
      WindowRange range = input.spec().watermarks().between();
      if (range != null) {
        sentences.add(prefix + range(input, range));
      } else if (input.ledger().accepted() > 0 && input.hasEventTime()) {
        sentences.add(prefix + watermark(input));
      }
    }
    if (request.results(report) == 0
        && report.inputs().stream().anyMatch(input -> input.spec().isLimitedToRange())) {
      sentences.add("A window gives a result only if it lies wholly in the range.");
    }
    if (request.isGraph()) {
      sentences.addAll(stageTable());
    }
    return sentences;
  }

  private String counts() {
    Ledger ledger = report.ledger();
    List<String> losses = new ArrayList<>();
    addShare(losses, ledger.late(), "late");
    addShare(losses, ledger.future(), "too far in the future");
    addShare(losses, ledger.malformed(), "malformed");
    List<String> others = new ArrayList<>();
    addShare(others, ledger.duplicate(), "duplicate");
    addShare(others, ledger.filtered(), "filtered out");
    if (!report.gaps().isEmpty()) {
      losses.add(losses.isEmpty() ? "but the input had gaps" : "and the input had gaps");
    }
    if (losses.isEmpty() && report.allFailedResults() > 0) {
      losses.add("but some results failed");
    }
    others.addAll(losses.isEmpty() ? List.of("none lost") : losses);
    String missed = request.isGraph() ? "windows or stages." : "windows.";
    return "Read "
        + Texts.count(ledger.read(), "row")
        + ": "
        + Texts.number(ledger.counted())
        + " counted in "
        + Texts.count(request.results(report), "result")
        + ", "
        + String.join(", ", others)
        + "."
        + (ledger.partial() == 0
            ? ""
            : " "
                + Texts.number(ledger.partial())
                + " of the counted missed some of their "
                + missed);
  }

  private String failedResults() {
    List<String> stages = new ArrayList<>();
    report
        .failedResults()
        .forEach(
            (stage, failed) -> {
              if (failed > 0) {
                stages.add(Texts.quote(stage));
              }
            });
    return "An expression failed on "
        + Texts.count(report.allFailedResults(), "result")
        + " in "
        + String.join(", ", stages)
        + ", which the output therefore lacks.";
  }

  private void addShare(List<String> shares, long rows, String kind) {
    if (rows > 0) {
      shares.add(
          Texts.number(rows)
              + " "
              + kind
              + " ("
              + Texts.percent(rows, report.ledger().read())
              + ")");
    }
  }

  private static String budget(BudgetOutcome outcome) {
    String budget = "The budget of " + Shares.formatPercent(outcome.budget());
    return outcome
        .whyMissed()
        .map(why -> budget + " was missed: " + why + ".")
        .orElse(budget + " held.");
  }

  /** The input's own times show a range that is mistyped, or older than what a topic has kept. */
  private static String range(InputReport input, WindowRange range) {
    return "The range was "
        + Texts.time(range.startMillis())
        + " to "
        + Texts.time(range.endMillis())
        + (input.earliest().isEmpty()
            ? "."
            : ", and the input has rows from "
                + Texts.time(input.earliest().getAsLong())
                + " to "
                + Texts.time(input.latest().getAsLong())
                + ".");
  }

  private static String watermark(InputReport input) {

    String reached =
        input.watermark().isMin()
            ? "No window closed before the input ended, as there was no watermark"
            : "The watermark ended at " + input.watermark().toInstant();
    if (input.partitions() < 2 || input.status().isEmpty()) {
      return reached + ".";
    }
    WatermarkStatus status = input.status().get();
    boolean idleWouldHelp =
        input.spec().watermarks().idleTimeout() == null
            && !status.isAllQuiet()
            && (status.reason() == WatermarkStatus.Reason.NEVER_SPOKE
                || (status.reason() == WatermarkStatus.Reason.QUIET
                    && status.trailsBy().compareTo(Duration.ofMillis(input.windowSpanMillis()))
                        > 0));
    return reached
        + ", "
        + status
        + "."
        + (idleWouldHelp
            ? " " + Setting.IDLE + " DURATION stops waiting for a silent partition."
            : "");
  }

  private List<String> stageTable() {
    TextTable table =
        new TextTable(
            "stage", "kind", "in", "out", "late", "state", "low watermark", "high mark", "held by");
    for (StageStatus stage : report.stages()) {
      table.add(
          stage.name(),
          stage.kind(),
          stage.received(),
          stage.emitted(),
          stage.late(),
          stage.stateEntries(),
          stage.lowWatermark(),
          stage.highMark().map(Instant::toString).orElse(""),
          stage.heldBy().orElse(""));
    }
    return table.lines();
  }
}
