package dev.tidemark.job.internal.plan;

import dev.tidemark.core.internal.Durations;
import java.io.Serializable;
import java.time.Duration;

/**
 * Which rows an interval join pairs: those where the right time minus the left time is from {@code
 * lowerMillis} to {@code upperMillis}, both included.
 *
 * @param keepsUnmatchedLeft whether it is a left outer join
 */
public record JoinRule(long lowerMillis, long upperMillis, boolean keepsUnmatchedLeft)
    implements Serializable {
  private static final Duration LONGEST = Duration.ofDays(365_000_000);

  public JoinRule {
    if (lowerMillis > upperMillis) {
      throw new IllegalArgumentException(
          "the lower bound of a join is above its upper bound, so no rows could match; give the lower one first");
    }
  }

  public static JoinRule of(Duration lower, Duration upper, boolean keepsUnmatchedLeft) {
    if (lower.abs().compareTo(LONGEST) > 0 || upper.abs().compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("the bounds of a join must be at most a million years");
    }
    return new JoinRule(lower.toMillis(), upper.toMillis(), keepsUnmatchedLeft);
  }

  @Override
  public String toString() {
    return (keepsUnmatchedLeft ? "left" : "inner")
        + " join between "
        + signed(lowerMillis)
        + " and "
        + signed(upperMillis);
  }

  private static String signed(long millis) {
    return (millis < 0 ? "-" : "") + Durations.format(Math.abs(millis));
  }
}
