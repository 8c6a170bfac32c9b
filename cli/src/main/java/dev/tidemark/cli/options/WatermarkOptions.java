package dev.tidemark.cli.options;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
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
  @Nullable Duration delay;

  @Option(
      names = "--budget",
      paramLabel = "PERCENT",
      description = "Learn the delay, to lose at most this share of the rows, like 1%%.")
  @Nullable Budget budget;

  @Option(
      names = "--watermark",
      paramLabel = "STRATEGY",
      description =
          "bounded:5s, budget:1%%, percentile:99, every:100, boundary:10s, marker:COLUMN, min(A,B), max(A,B) or per-partition(NAME=A,*=B).")
  @Nullable WatermarkStrategy watermark;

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
  List<String> partitions = new ArrayList<>();

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description = "Stop waiting for a partition that is silent for longer.")
  @Nullable Duration idle;

  @Option(
      names = "--max-future",
      paramLabel = "DURATION",
      description = "Set aside rows that are further ahead of the clock.")
  @Nullable Duration maxFuture;

  @Option(
      names = "--advance-when-quiet",
      description = "While all input is quiet, move the watermark on with the clock.")
  boolean advanceWhenQuiet;

  @Option(
      names = "--max-drift",
      paramLabel = "DURATION",
      description = "In a topic, hold back a partition that is further ahead of the slowest.")
  @Nullable Duration maxDrift;

  @Option(
      names = "--sender",
      paramLabel = "COLUMN",
      description =
          "The device or host that stamped each row, so that a budget waits only for those that may still owe rows.")
  @Nullable String sender;

  public WatermarkConfig config() {
    WatermarkConfig config = new WatermarkConfig();
    config.delay = delay;
    config.budget = budget;
    config.watermark = watermark;
    config.minDelay = minDelay;
    config.maxDelay = maxDelay;
    config.partitions = partitions;
    config.idle = idle;
    config.maxFuture = maxFuture;
    config.advanceWhenQuiet = advanceWhenQuiet;
    config.maxDrift = maxDrift;
    config.sender = sender;
    return config;
  }
}
