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
 * @param usualWaitMillis the median of how far the watermark was behind the highest event time
 * @param outstandingWait empty unless a stretch of the stream or a few senders stand out
 */
public record BudgetOutcome(
    double budget,
    Optional<String> whyMissed,
    List<Sender> lateSenders,
    long usualWaitMillis,
    Optional<Wait> outstandingWait) {

  /** A wait is never called long below this, nor below a quarter of a window. */
  private static final long LEAST_LONG_MILLIS = 1000;

  /** One who had at least that share in the loss or the wait. */
  public record Sender(String name, double share) {}

  /**
   * A wait, and the stretch or the senders that caused it.
   *
   * @param senders those with an outstanding share in it
   */
  public record Wait(long millis, String cause, List<Sender> senders) {}

  public boolean held() {
    return whyMissed.isEmpty();
  }

  /** The outstanding wait, if it is long beside windows of that span. */
  Optional<Wait> longWait(long windowSpanMillis) {
    return outstandingWait.filter(
        wait -> wait.millis() >= Math.max(LEAST_LONG_MILLIS, windowSpanMillis / 4));
  }

  /** Such as {@code from sender 'a' (61%) and sender 'b' (20%)}. */
  static String from(List<Sender> senders) {
    return senders.stream()
        .map(
            each -> "sender " + Texts.quote(each.name()) + " (" + (int) (100 * each.share()) + "%)")
        .collect(Collectors.joining(" and ", "from ", ""));
  }
}
