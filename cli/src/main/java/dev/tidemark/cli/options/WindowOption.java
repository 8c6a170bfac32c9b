package dev.tidemark.cli.options;

import dev.tidemark.job.Windows;
import dev.tidemark.runtime.internal.config.WindowConfig;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --window}, which every command that reads events has. */
public final class WindowOption {
  @Option(
      names = "--window",
      paramLabel = "WINDOW",
      description =
          "tumbling:10m, sliding:1h/5m (size/slide), session:30m, or calendar:day, week or month in --zone."
              + " tumbling:8h+6h has an offset, and tumbling:1h@Asia/Kolkata follows that zone's clock.")
  public @Nullable String text;

  /** Null if the option was not given. */
  public @Nullable Windows in(ZoneId zone) {
    return text == null ? null : WindowConfig.parse(text, zone);
  }
}
