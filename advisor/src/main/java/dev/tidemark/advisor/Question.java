package dev.tidemark.advisor;

import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user wants a delay for.
 *
 * @param windows null if any row behind the watermark counts as lost
 * @param peer the engine whose rule gives the curve; null for one watermark over the whole stream
 */
public record Question(
    @Nullable Windows windows,
    Duration lateness,
    double budget,
    boolean hasArrivals,
    List<String> declared,
    @Nullable Duration maxFuture,
    @Nullable PeerJob peer) {

  /** Windows of a millisecond lose exactly the rows that are behind. */
  public static final Windows NO_WINDOWS = Windows.tumbling(Duration.ofMillis(1));

  public Windows effectiveWindows() {
    return windows == null ? NO_WINDOWS : windows;
  }
}
