package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.DelayChoice;
import dev.tidemark.advisor.LossCurve;
import dev.tidemark.advisor.Question;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.Finding.Kind;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Advice in plain words. A cause that distorts the delay comes first, and the figures after it are
 * those of the stream once it is mended.
 */
public record AdviceText(Advice asGiven, SnippetSource snippets) {
  private static final double[] BUDGET_MULTIPLES = {10, 5, 2, 1, 0.5, 0.1, 0};

  private Advice advice() {
    return asGiven.leading();
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(headline());
    lines.addAll(details());
    lines.add("");
    lines.add(asGiven.findings().isEmpty() ? "Findings: none." : "Findings:");
    for (Finding finding : asGiven.findings()) {
      lines.add("  - " + finding.evidence());
      lines.add("    " + finding.remedy());
    }
    lines.add("");
    lines.addAll(curve());
    lines.add("");
    lines.add(settingsHeading() + ":");
    for (Snippet snippet : snippets.leading().all()) {
      lines.add("  " + snippet.name() + ": loses " + lossOf(snippet.choice()));
      snippet.text().lines().forEach(line -> lines.add("    " + line));
    }
    return lines;
  }

  /** Whether the delay can be recommended for more than this sample. */
  boolean lasts() {
    return !asGiven.has(Kind.GROWING_BACKLOG) && !asGiven.has(Kind.NEWEST_FIRST);
  }

  String settingsHeading() {
    return !lasts()
        ? "Settings that fit this sample, but will not last"
        : asGiven.mended().isPresent() ? "Settings, once the findings are mended" : "Settings";
  }

  String headline() {
    if (asGiven.has(Kind.NEWEST_FIRST)) {
      return "The rows are newest first. Reverse them, and tune again.";
    }
    if (asGiven.has(Kind.GROWING_BACKLOG)) {
      return "The backlog keeps growing, so no fixed delay will last. Mend the producer first.";
    }
    String delay =
        "a delay of "
            + Durations.formatPlainly(advice().delayMillis())
            + advice()
                .partitioned()
                .filter(option -> advice().question().stages() == null)
                .map(option -> option.choice().delayMillis())
                .filter(millis -> millis != advice().delayMillis())
                .map(
                    millis ->
                        ", or "
                            + Durations.formatPlainly(millis)
                            + " with a watermark for each partition")
                .orElse("")
            + ".";
    return asGiven.mended().isEmpty()
        ? "Use " + delay
        : causes() + " Once that is mended, use " + delay;
  }

  private String causes() {
    List<String> causes = new ArrayList<>();
    if (asGiven.has(Kind.CONSECUTIVE_FILES)) {
      causes.add("these files are pieces of one stream");
    }
    if (asGiven.has(Kind.FUTURE_TIMESTAMP)) {
      causes.add("some times lie in the future");
    }
    if (asGiven.has(Kind.BAD_CLOCK)) {
      causes.add("some clocks are wrong");
    }
    String all = String.join(", and ", causes);
    return all.substring(0, 1).toUpperCase(Locale.ROOT) + all.substring(1) + ".";
  }

  List<String> details() {
    Advice advice = advice();
    Question question = advice.question();
    List<String> lines = new ArrayList<>();
    lines.add(
        (lasts()
                ? "That"
                : "On this sample, a delay of " + Durations.formatPlainly(advice.delayMillis()))
            + " loses "
            + lossOf(advice.recommended())
            + " of "
            + Texts.count(advice.events(), "row")
            + rule()
            + (advice.recommended().lost() <= advice.allowed()
                ? ", within"
                : ", and no delay meets")
            + " the budget of "
            + Shares.formatPercent(question.budget())
            + whatLoses(question));
    if (question.windows() != null) {
      lines.add(
          advice
              .fixed()
              .map(AdviceText::waiting)
              .orElse("It keeps too many windows open to replay here."));
    }
    advice
        .partitioned()
        .filter(option -> question.stages() == null || option.idleTimeout().isPresent())
        .ifPresent(option -> lines.add(partitioned(option)));
    advice.learned().ifPresent(trial -> lines.add(learned(trial)));
    SenderGain.of(advice).ifPresent(gain -> lines.add(gain.sentence()));
    lines.add(
        Texts.percent(advice.outOfOrder(), advice.events())
            + " of the rows are out of order."
            + leftOut());
    if (asGiven.mended().isPresent() && !asGiven.has(Kind.CONSECUTIVE_FILES)) {
      lines.add(
          "Left as it is, the stream needs a delay of "
              + Durations.formatPlainly(asGiven.delayMillis())
              + ".");
    }
    if (question.peer() != null && question.stages() == null) {
      question.peer().assumptions().forEach(assumption -> lines.add("Assumed: " + assumption));
    }
    return lines;
  }

  /**
   * Whose watermark the figures are for, with a space before it; empty if that goes without saying.
   */
  String rule() {
    Question question = advice().question();
    if (question.stages() != null) {
      return "";
    }
    return question.peer() != null
        ? " on " + question.peer().engine().title()
        : question.isPartitioned() ? " with one watermark" : "";
  }

  private static String whatLoses(Question question) {
    if (question.stages() != null) {
      return question.stages().overstates()
          ? ". A run may lose fewer, since other rows or inputs can keep a stage waiting."
          : ".";
    }
    return question.windows() == null
        ? ". No " + Setting.WINDOW + " was given, so any row behind the watermark counts as lost."
        : ", with " + question.windows() + " windows.";
  }

  private static String waiting(Advice.Trial trial) {
    return "A result typically waits "
        + Durations.formatRoughly(trial.waitMillis())
        + " after its window ends, and up to "
        + Texts.count(trial.peakOpenWindows(), "window")
        + (trial.peakOpenWindows() == 1 ? " is" : " are")
        + " open at once.";
  }

  private String learned(Advice.Trial trial) {
    return "A learned delay (tidemark run "
        + Setting.BUDGET.flag()
        + " "
        + Shares.formatPercent(advice().question().budget())
        + advice()
            .idleTimeout()
            .map(idle -> " " + Setting.IDLE.flag() + " " + Durations.format(idle.toMillis()))
            .orElse("")
        + ") would have lost "
        + lostOf(trial.lost())
        + ", with a typical wait of "
        + Durations.formatRoughly(trial.waitMillis())
        + ".";
  }

  private String partitioned(Advice.Partitioned option) {
    return "With a watermark for each partition, a delay of "
        + Durations.formatPlainly(option.choice().delayMillis())
        + option
            .idleTimeout()
            .map(idle -> " and an idle timeout of " + Durations.format(idle.toMillis()))
            .orElse(" and no idle timeout")
        + " lose "
        + lossOf(option.choice())
        + ", and the watermark trails by "
        + Durations.formatRoughly(option.meanLagMillis())
        + " on average.";
  }

  private String leftOut() {
    List<String> kinds = new ArrayList<>();
    if (asGiven.malformed() > 0) {
      kinds.add(Texts.count(asGiven.malformed(), "malformed row"));
    }
    long wrongTimes = asGiven.read() - asGiven.malformed() - advice().events();
    if (wrongTimes > 0) {
      kinds.add(
          Texts.count(wrongTimes, "row")
              + (asGiven.has(Kind.BAD_CLOCK) ? " from wrong clocks" : " too far in the future"));
    }
    return kinds.isEmpty() ? "" : " Left out: " + String.join(" and ", kinds) + ".";
  }

  private String lossOf(DelayChoice choice) {
    return (choice.isExact() ? "" : "at most ") + lostOf(choice.lost());
  }

  private String lostOf(long rows) {
    return Texts.number(rows) + " (" + Texts.percent(rows, advice().events()) + ")";
  }

  /** The first round delay that gets the loss down to each of a few multiples of the budget. */
  private List<String> curve() {
    Advice advice = advice();
    LossCurve curve = advice.recommended().curve();
    List<Long> round = curve.roundDelaysWith(advice.delayMillis());
    NavigableSet<Long> delays = new TreeSet<>(List.of(0L, advice.delayMillis()));
    for (double multiple : BUDGET_MULTIPLES) {
      round.stream()
          .filter(delay -> (double) curve.lostAt(delay) <= multiple * (double) advice.allowed())
          .findFirst()
          .ifPresent(delays::add);
    }
    List<String> lines =
        new ArrayList<>(List.of(String.format(Locale.ROOT, "  %12s  %s", "Delay", "Loses")));
    for (long delay : delays) {
      String mark =
          delay != advice.delayMillis()
              ? ""
              : lasts() ? "  <- recommended" : "  <- for this sample only";
      lines.add(
          String.format(
              Locale.ROOT,
              "  %12s  %s%s",
              Durations.formatPlainly(delay),
              lossOf(new DelayChoice(delay, curve)),
              mark));
    }
    return lines;
  }
}
