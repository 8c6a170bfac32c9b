package dev.tidemark.advisor;

import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.StreamProfile;
import dev.tidemark.core.internal.Shares;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The answer to a {@link Question}.
 *
 * @param events the rows that were readable and passed the future guard
 * @param outOfOrder events below the highest earlier time
 * @param recommended under the rule that was asked for
 * @param oneWatermark in the embedded engine, with one watermark for the whole stream
 * @param byEngine under each engine's own rule. Only Flink's has allowed lateness beside it, and
 *     with partitions the idle timeout.
 * @param fixed how the recommended delay does in the embedded engine
 * @param learned how the budget strategy does; both are empty if they needed too much memory
 * @param withSenders how the budget strategy does when it is told each row's sender, if asked
 * @param perKey only if it serves much better than one watermark
 * @param mended the advice once the findings' remedies are applied, if they change the stream
 */
public record Advice(
    Question question,
    long read,
    long events,
    long malformed,
    long future,
    long outOfOrder,
    DelayChoice recommended,
    DelayChoice oneWatermark,
    Map<PeerEngine, DelayChoice> byEngine,
    Optional<Trial> fixed,
    Optional<Trial> learned,
    Optional<Trial> withSenders,
    Optional<Partitioned> partitioned,
    Optional<PerKey> perKey,
    List<Finding> findings,
    StreamProfile profile,
    Optional<Mended> mended) {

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
      DelayChoice choice, Optional<Duration> idleTimeout, long meanLagMillis) {}

  /**
   * A delay for each key and one for the stream that together meet the budget.
   *
   * @param waitMillis how far a key's own time typically is past a window's end when that fires
   * @param oneWatermarkMillis the delay that the stream needs without a watermark for each key
   */
  public record PerKey(
      long perKeyMillis, long delayMillis, long lost, long waitMillis, long oneWatermarkMillis) {}

  /**
   * The advice for the stream with its remedies applied.
   *
   * @param pieces the files in the order in which they were put together; empty if they were not
   */
  public record Mended(Advice advice, List<String> pieces) {}

  public long allowed() {
    return Shares.of(question.budget(), events);
  }

  public long delayMillis() {
    return recommended.delayMillis();
  }

  public Optional<Duration> idleTimeout() {
    return partitioned.flatMap(Partitioned::idleTimeout);
  }

  /** The advice to act on: the mended one if there is one. */
  public Advice leading() {
    return mended.map(Mended::advice).orElse(this);
  }

  public boolean has(Finding.Kind kind) {
    return findings.stream().anyMatch(finding -> finding.kind() == kind);
  }
}
