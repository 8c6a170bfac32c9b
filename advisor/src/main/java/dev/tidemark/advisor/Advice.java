package dev.tidemark.advisor;

import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.StreamProfile;
import dev.tidemark.core.internal.Shares;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The answer to a {@link Question}.
 *
 * @param events the rows that were readable and passed the future guard
 * @param outOfOrder events below the highest earlier time
 * @param fixed how the recommended delay does in the embedded engine
 * @param learned how the budget strategy does; both are empty if they needed too much memory
 */
public record Advice(
    Question question,
    long read,
    long events,
    long malformed,
    long future,
    long outOfOrder,
    LossCurve curve,
    long delayMillis,
    Optional<Trial> fixed,
    Optional<Trial> learned,
    Optional<Partitioned> partitioned,
    List<Finding> findings,
    StreamProfile profile) {

  /**
   * One replay through the embedded engine.
   *
   * @param waitMillis the median of how far event time was past a window's end when it fired
   * @param peakOpenWindows counting each key's; for fixed windows an upper bound
   */
  public record Trial(long lost, long waitMillis, long peakOpenWindows) {}

  /**
   * A delay and an idle timeout that together meet the budget with a watermark for each partition.
   *
   * @param meanLagMillis how far that watermark trails the highest event time, on average
   */
  public record Partitioned(
      long delayMillis, Optional<Duration> idleTimeout, long lost, long meanLagMillis) {}

  public long allowed() {
    return Shares.of(question.budget(), events);
  }

  public long lost() {
    return curve.lostAt(delayMillis);
  }
}
