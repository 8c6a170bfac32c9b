package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.Texts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Whether a run kept to its loss budget, and what made it wait.
 *
 * @param whyMissed empty if it did
 * @param lateSenders if it did not, those with an outstanding share of the late rows
 */
public record BudgetOutcome(
    double budget,
    Optional<String> whyMissed,
    List<Sender> lateSenders,
    Optional<LongWait> longWait) {

  /** One who sent at least that share of the rows in question. */
  public record Sender(String name, double share) {}

  /**
   * @param senders those with an outstanding share of the rows that needed the wait
   */
  public record LongWait(String cause, List<Sender> senders) {}

  /** For a run that knows only its counts. */
  public BudgetOutcome(double budget, Optional<String> whyMissed) {
    this(budget, whyMissed, List.of(), Optional.empty());
  }

  public boolean held() {
    return whyMissed.isEmpty();
  }

  /** Such as {@code from sender 'a' (61%) and sender 'b' (20%)}. */
  static String from(List<Sender> senders) {
    return senders.stream()
        .map(
            each -> "sender " + Texts.quote(each.name()) + " (" + (int) (100 * each.share()) + "%)")
        .collect(Collectors.joining(" and ", "from ", ""));
  }
}
