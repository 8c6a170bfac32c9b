package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a budget gains by being told who sent each row.
 *
 * @param column the one that names the senders
 * @param events the rows of which the budget is a share
 */
public record SenderGain(String column, double budget, long events, Outcome told, Outcome untold) {
  /** Waits that differ by less than this share count as the same. */
  private static final double LEAST_DIFFERENCE = 0.05;

  /** The rows that a run with the budget loses, and its typical wait. */
  public record Outcome(long lost, long waitMillis) {}

  /** Empty if senders were not asked about, or if a replay needed too much memory. */
  static Optional<SenderGain> of(Advice advice) {
    String column = advice.question().sender();
    if (column == null || advice.withSenders().isEmpty() || advice.learned().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new SenderGain(
            column,
            advice.question().budget(),
            advice.events(),
            outcomeOf(advice.withSenders().get()),
            outcomeOf(advice.learned().get())));
  }

  private static Outcome outcomeOf(Advice.Trial trial) {
    return new Outcome(trial.lost(), trial.waitMillis());
  }

  public String sentence() {
    return "With %s %s, a budget of %s would have lost %s (%s), with a typical wait of %s. %s"
        .formatted(
            Setting.SENDER,
            Texts.printable(column),
            Shares.formatPercent(budget),
            Texts.number(told.lost()),
            Texts.percent(told.lost(), events),
            Durations.formatRoughly(told.waitMillis()),
            verdict());
  }

  private String verdict() {
    long allowed = Shares.of(budget, events);
    String lossWithout = Texts.percent(untold.lost(), events);
    if (told.lost() <= allowed && untold.lost() > allowed) {
      return "Without the senders it misses the budget, and loses " + lossWithout + ".";
    }
    double saved = 1 - (double) told.waitMillis() / (double) Math.max(1, untold.waitMillis());
    String without =
        "without the senders it loses %s and waits %s."
            .formatted(lossWithout, Durations.formatRoughly(untold.waitMillis()));
    if (untold.waitMillis() == 0 || saved < LEAST_DIFFERENCE) {
      return "That is no sooner: " + without;
    }
    boolean costsRows = told.lost() > Math.max(allowed, untold.lost());
    return "That is %d%% less waiting%s: %s"
        .formatted((int) (100 * saved), costsRows ? ", but it misses the budget" : "", without);
  }

  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("lost", told.lost());
    fields.put("wait_ms", told.waitMillis());
    fields.put("lost_without", untold.lost());
    fields.put("wait_without_ms", untold.waitMillis());
    return fields;
  }
}
