package dev.tidemark.cli.options;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  public @Nullable Duration lateness;

  public Windows windows(ZoneId zone) {
    Windows windows = window.in(zone);
    if (windows == null) {
      throw new UsageException(
          "say how to group the rows: give --window tumbling:10m, sliding:1h/5m or session:30m");
    }
    return windows;
  }

  public StageSpec.Window stage(String name, String from, List<String> key, ZoneId zone) {
    return new StageSpec.Window(
        name,
        from,
        key,
        windows(zone),
        Objects.requireNonNullElse(lateness, Duration.ZERO),
        aggregates.isEmpty() ? List.of(new AggregateSpec.Count()) : withoutRepeats(aggregates));
  }

  /** By label, since a record's hashCode takes long to link at the start. */
  private static List<AggregateSpec> withoutRepeats(List<AggregateSpec> given) {
    Map<String, AggregateSpec> byLabel = new LinkedHashMap<>();
    for (AggregateSpec aggregate : given) {
      byLabel.putIfAbsent(aggregate.label(), aggregate);
    }
    return List.copyOf(byLabel.values());
  }
}
