package dev.tidemark.cli.options;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --window}, which every command that reads events has. */
public final class WindowOption {
  @Option(
      names = "--window",
      paramLabel = "WINDOW",
      description =
          "tumbling:10m, sliding:1h/5m (size/slide), session:30m, or calendar:day, week or month in --zone.")
  public @Nullable String text;

  /** Null if the option was not given. A calendar that names no zone of its own is in that one. */
  public @Nullable Windows in(ZoneId zone) {
    if (text == null) {
      return null;
    }
    try {
      Windows windows = Windows.parse(text);
      return windows instanceof Windows.Calendar calendar && !text.contains("@")
          ? Windows.calendar(calendar.unit(), zone)
          : windows;
    } catch (IllegalArgumentException e) {
      throw new UsageException("--window: " + e.getMessage(), e);
    }
  }
}
