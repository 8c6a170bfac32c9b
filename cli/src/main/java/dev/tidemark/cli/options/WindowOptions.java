package dev.tidemark.cli.options;

import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.runtime.internal.config.WindowConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to compute. */
public final class WindowOptions {
  @Mixin WindowOption window = new WindowOption();

  @Option(
      names = "--agg",
      paramLabel = "AGGREGATE",
      split = ",",
      description =
          "count (the default), sum:COLUMN, min:COLUMN, max:COLUMN, avg:COLUMN, or the estimates distinct:COLUMN and p99:COLUMN (any percentile).")
  List<AggregateSpec> aggregates = new ArrayList<>();

  @Option(
      names = "--lateness",
      paramLabel = "DURATION",
      description = "Keep a window open this long after it fires, and emit corrections.")
  @Nullable Duration lateness;

  @Option(
      names = "--early",
      paramLabel = "DURATION",
      description = "This often, emit a provisional result for each open window that has changed.")
  @Nullable Duration early;

  @Option(
      names = "--per-key",
      paramLabel = "DURATION",
      description =
          "Also fire and close a key's windows by its own highest event time less this delay.")
  @Nullable Duration perKey;

  public WindowConfig config() {
    WindowConfig config = new WindowConfig();
    config.window = window.text;
    config.aggregates = aggregates;
    config.lateness = lateness;
    config.early = early;
    config.perKey = perKey;
    return config;
  }
}
