package dev.tidemark.cli.options;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long to wait for events. */
public final class WatermarkOptions {
  @Option(
      names = "--delay",
      paramLabel = "DURATION",
      description = "Wait this long, in event time, for out-of-order rows.")
  public @Nullable Duration delay;

  @Option(
      names = "--budget",
      paramLabel = "PERCENT",
      description = "Learn the delay, to lose at most this share of the rows, like 1%%.")
  public @Nullable Budget budget;

  @Option(
      names = "--watermark",
      paramLabel = "STRATEGY",
      description =
          "bounded:5s, budget:1%%, percentile:99, every:100, boundary:10s, marker:COLUMN, min(A,B), max(A,B) or per-partition(NAME=A,*=B).")
  public @Nullable WatermarkStrategy watermark;

  @Option(
      names = "--min-delay",
      paramLabel = "DURATION",
      description = "Wait at least this long, whatever the strategy says.")
  @Nullable Duration minDelay;

  @Option(
      names = "--max-delay",
      paramLabel = "DURATION",
      description = "Wait at most this long, whatever the strategy says.")
  @Nullable Duration maxDelay;

  @Option(
      names = "--partitions",
      paramLabel = "NAME",
      split = ",",
      description = "Partitions to wait for from the start; auto scans the file for them first.")
  public List<String> partitions = new ArrayList<>();

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description = "Stop waiting for a partition that is silent for longer.")
  public @Nullable Duration idle;

  @Option(
      names = "--max-future",
      paramLabel = "DURATION",
      description = "Set aside rows that are further ahead of the clock.")
  public @Nullable Duration maxFuture;

  @Option(
      names = "--advance-when-quiet",
      description = "While all input is quiet, move the watermark on with the clock.")
  public boolean advanceWhenQuiet;

  @Option(
      names = "--max-drift",
      paramLabel = "DURATION",
      description = "In a topic, hold back a partition that is further ahead of the slowest.")
  public @Nullable Duration maxDrift;

  public WatermarkStrategy strategy() {
    List<WatermarkStrategy> given = new ArrayList<>();
    if (delay != null) {
      given.add(WatermarkStrategy.bounded(delay));
    }
    if (budget != null) {
      given.add(budget.strategy());
    }
    if (watermark != null) {
      if (watermark.markerColumn().filter(String::isEmpty).isPresent()) {
        throw new UsageException(
            "--watermark: say which column tells the markers, as in marker:COLUMN");
      }
      given.add(watermark);
    }
    if (given.size() != 1) {
      throw new UsageException(
          (given.isEmpty() ? "say how long to wait for out-of-order rows: give" : "give only")
              + " one of --budget 1%, --delay 5s and --watermark STRATEGY");
    }
    try {
      WatermarkStrategy atLeast =
          minDelay == null ? given.get(0) : given.get(0).withMinDelay(minDelay);
      return maxDelay == null ? atLeast : atLeast.withMaxDelay(maxDelay);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--min-delay and --max-delay: " + e.getMessage(), e);
    }
  }

  public WatermarkSettings settings(List<String> declared) {
    if (idle != null && idle.isZero()) {
      throw new UsageException(
          "--idle 0 would make every partition idle at once; give at least 1ms");
    }
    return new WatermarkSettings(strategy(), declared, idle, maxFuture, advanceWhenQuiet);
  }
}
