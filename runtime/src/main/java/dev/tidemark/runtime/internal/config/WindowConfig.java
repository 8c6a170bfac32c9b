package dev.tidemark.runtime.internal.config;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.AggregateSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What to compute. */
public final class WindowConfig {
  public @Nullable String window;
  public List<AggregateSpec> aggregates = new ArrayList<>();
  public @Nullable Duration lateness;
  public @Nullable Duration early;
  public @Nullable Duration perKey;

  public Windows windows(ZoneId zone) {
    if (window == null) {
      throw new UsageException(
          "say how to group the rows: give "
              + Setting.WINDOW
              + " tumbling:10m, sliding:1h/5m or session:30m");
    }
    return parse(window, zone);
  }

  /** A calendar that names no zone of its own is in the given one. */
  public static Windows parse(String text, ZoneId zone) {
    try {
      Windows windows = Windows.parse(text);
      return windows instanceof Windows.Calendar calendar && !text.contains("@")
          ? Windows.calendar(calendar.unit(), zone)
          : windows;
    } catch (IllegalArgumentException e) {
      throw new UsageException(Setting.WINDOW + ": " + e.getMessage(), e);
    }
  }

  public StageSpec.Window stage(String name, String from, List<String> key, ZoneId zone) {
    return new StageSpec.Window(
        name,
        from,
        key,
        windows(zone),
        Objects.requireNonNullElse(lateness, Duration.ZERO),
        aggregates.isEmpty() ? List.of(new AggregateSpec.Count()) : withoutRepeats(aggregates),
        firing());
  }

  public WindowFiring firing() {
    if (early != null && early.toMillis() == 0) {
      throw new UsageException(
          Setting.EARLY + " is the time between early results; give 1ms or more, such as 5s");
    }
    return new WindowFiring(early, perKey);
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
