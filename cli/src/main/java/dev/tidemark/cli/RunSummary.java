package dev.tidemark.cli;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The account of a run: in plain words for people, and as fields for programs. */
record RunSummary(RunReport report, Job job, @Nullable Path sideOutput) {
  List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    sentences.add(counts());
    Ledger ledger = report.ledger();
    if (ledger.read() > ledger.counted() || ledger.partial() > 0) {
      sentences.add(
          sideOutput != null
              ? "Each such row is in " + sideOutput + ", with the reason."
              : "To see each such row, add --side-output FILE.");
    }
    report.budget().ifPresent(outcome -> sentences.add(budget(outcome)));
    if (ledger.counted() + ledger.late() > 0) {
      sentences.add(watermark());
    }
    return sentences;
  }

  private String counts() {
    Ledger ledger = report.ledger();
    List<String> losses = new ArrayList<>();
    addLoss(losses, ledger.late(), "late");
    addLoss(losses, ledger.future(), "too far in the future");
    addLoss(losses, ledger.malformed(), "malformed");
    String partial =
        ledger.partial() == 0
            ? ""
            : " "
                + Texts.number(ledger.partial())
                + " of the counted missed some of their windows.";
    return "Read "
        + Texts.count(ledger.read(), "row")
        + ": "
        + Texts.number(ledger.counted())
        + " counted in "
        + Texts.count(report.results(), "result")
        + ", "
        + (losses.isEmpty() ? "none lost" : String.join(", ", losses))
        + "."
        + partial;
  }

  private void addLoss(List<String> losses, long rows, String kind) {
    if (rows > 0) {
      losses.add(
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

  private String watermark() {
    WatermarkStatus status = report.status();
    String reached =
        status.watermark().isMin()
            ? "No window closed before the input ended, as there was no watermark"
            : "The watermark ended at " + status.watermark().toInstant();
    if (report.partitions() < 2) {
      return reached + ".";
    }
    boolean idleWouldHelp =
        job.watermarks().idleTimeout() == null
            && !status.isAllQuiet()
            && (status.reason() == WatermarkStatus.Reason.NEVER_SPOKE
                || (status.reason() == WatermarkStatus.Reason.QUIET
                    && status.trailsBy().compareTo(job.windows().span()) > 0));
    return reached
        + ", "
        + status
        + "."
        + (idleWouldHelp ? " --idle DURATION stops waiting for a silent partition." : "");
  }

  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields =
        commonFields(
            report.ledger(),
            report.earliest(),
            report.latest(),
            report.status().watermark(),
            report.heldBy());
    fields.put("results", report.results());
    fields.put(
        "held_because",
        report.heldBy().isEmpty()
            ? null
            : report.status().reason().name().toLowerCase(Locale.ROOT));
    report
        .budget()
        .ifPresent(
            outcome -> {
              fields.put("budget", outcome.budget());
              fields.put("budget_held", outcome.held());
              fields.put("budget_missed_because", outcome.whyMissed().orElse(null));
            });
    return fields;
  }

  /** The fields that an audit has too. */
  static Map<String, @Nullable Object> commonFields(
      Ledger ledger,
      OptionalLong earliest,
      OptionalLong latest,
      Watermark watermark,
      Optional<String> heldBy) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("read", ledger.read());
    fields.put("counted", ledger.counted());
    fields.put("late", ledger.late());
    fields.put("future", ledger.future());
    fields.put("malformed", ledger.malformed());
    fields.put("partial", ledger.partial());
    fields.put("behind", ledger.behind());
    fields.put("earliest_ms", orNull(earliest));
    fields.put("latest_ms", orNull(latest));
    fields.put("watermark", watermark.isMin() ? null : watermark.toInstant());
    fields.put("held_by", heldBy.orElse(null));
    return fields;
  }

  private static @Nullable Long orNull(OptionalLong value) {
    return value.isPresent() ? value.getAsLong() : null;
  }
}
