package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.Question;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;

/** Advice in plain words, with the recommendation first. */
public record AdviceText(Advice advice, Settings settings) {
  private static final double[] BUDGET_MULTIPLES = {10, 5, 2, 1, 0.5, 0.1, 0};

  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(headline());
    lines.addAll(details());
    lines.add("");
    lines.addAll(curve());
    lines.add("");
    lines.add(advice.findings().isEmpty() ? "Findings: none." : "Findings:");
    for (Finding finding : advice.findings()) {
      lines.add("  - " + finding.evidence());
      lines.add("    " + finding.remedy());
    }
    lines.add("");
    lines.add("Settings:");
    settings
        .byEngine()
        .forEach(
            (engine, setting) -> {
              lines.add("  " + engine);
              setting.lines().forEach(line -> lines.add("    " + line));
            });
    return lines;
  }

  String headline() {
    boolean distorted =
        advice.findings().stream().anyMatch(finding -> finding.kind().distortsDelay());
    String delay = Durations.format(advice.delayMillis());
    return distorted
        ? "See the findings first: as it is, this stream needs a delay of " + delay + "."
        : "Use a delay of "
            + delay
            + advice
                .partitioned()
                .filter(option -> option.delayMillis() != advice.delayMillis())
                .map(
                    option ->
                        ", or " + Durations.format(option.delayMillis()) + " for each partition")
                .orElse("")
            + ".";
  }

  List<String> details() {
    Question question = advice.question();
    List<String> lines = new ArrayList<>();
    lines.add(
        (question.peer() == null
                ? "It loses "
                : "On " + question.peer().engine().title() + " it loses ")
            + lostOf(lostAtRecommended())
            + " of "
            + Texts.count(advice.events(), "row")
            + (lostAtRecommended() <= advice.allowed() ? ", within" : ", and no delay meets")
            + " the budget of "
            + Shares.formatPercent(question.budget())
            + (question.windows() == null
                ? ". No --window was given, so any row behind the watermark counts as lost."
                : ", with " + question.windows() + " windows."));
    if (question.windows() != null) {
      lines.add(
          advice
              .fixed()
              .map(
                  trial ->
                      "A result typically waits "
                          + Durations.formatRoughly(trial.waitMillis())
                          + " after its window ends, and up to "
                          + Texts.count(trial.peakOpenWindows(), "window")
                          + (trial.peakOpenWindows() == 1 ? " is" : " are")
                          + " open at once.")
              .orElse("It keeps too many windows open to replay here."));
    }
    advice.partitioned().ifPresent(option -> lines.add(partitioned(option)));
    advice
        .learned()
        .ifPresent(
            trial ->
                lines.add(
                    "A learned delay (tidemark run --budget "
                        + Shares.formatPercent(question.budget())
                        + ") would have lost "
                        + lostOf(trial.lost())
                        + ", with a typical wait of "
                        + Durations.formatRoughly(trial.waitMillis())
                        + "."));
    lines.add(
        Texts.percent(advice.outOfOrder(), advice.events())
            + " of the rows are out of order."
            + leftOut());
    if (question.peer() != null) {
      question.peer().assumptions().forEach(assumption -> lines.add("Assumed: " + assumption));
    }
    return lines;
  }

  /** Exact where the recommendation was replayed under the curve's own rule. */
  long lostAtRecommended() {
    return advice
        .fixed()
        .filter(trial -> advice.question().peer() == null)
        .map(Advice.Trial::lost)
        .orElse(advice.lost());
  }

  private String partitioned(Advice.Partitioned option) {
    return "With a watermark for each partition, use a delay of "
        + Durations.format(option.delayMillis())
        + option
            .idleTimeout()
            .map(idle -> " and an idle timeout of " + Durations.format(idle.toMillis()))
            .orElse(" and no idle timeout")
        + ": that loses at most "
        + lostOf(option.lost())
        + " and trails by "
        + Durations.formatRoughly(option.meanLagMillis())
        + " on average.";
  }

  private String leftOut() {
    return advice.read() == advice.events()
        ? ""
        : " Left out: "
            + Texts.number(advice.malformed())
            + " malformed and "
            + Texts.number(advice.future())
            + " too far in the future.";
  }

  private String lostOf(long rows) {
    return Texts.number(rows) + " (" + Texts.percent(rows, advice.events()) + ")";
  }

  private List<String> curve() {
    SortedSet<Long> delays = new TreeSet<>(List.of(0L));
    for (double multiple : BUDGET_MULTIPLES) {
      delays.add(advice.curve().roundDelay((long) (multiple * (double) advice.allowed())));
    }
    List<String> lines =
        new ArrayList<>(
            List.of(String.format(Locale.ROOT, "  %16s  %s", "Delay", "Loses at most")));
    for (long delay : delays) {
      String mark = delay == advice.delayMillis() ? "  <- recommended" : "";
      lines.add(
          String.format(
              Locale.ROOT,
              "  %16s  %s%s",
              Durations.format(delay),
              lostOf(mark.isEmpty() ? advice.curve().lostAt(delay) : lostAtRecommended()),
              mark));
    }
    return lines;
  }
}
