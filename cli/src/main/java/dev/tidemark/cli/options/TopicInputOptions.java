package dev.tidemark.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.UsageException;
import dev.tidemark.kafka.internal.source.StartPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read an input that is a topic. */
public final class TopicInputOptions {
  @Option(names = "--until-end", description = "Stop at the topic's present end.")
  public boolean untilEnd;

  @Option(
      names = "--start",
      paramLabel = "POSITION",
      description =
          "In a topic: earliest (the default), latest, a time like 2024-01-31T10:00:00Z or 2h-ago, or offsets like 0=5,1=9.")
  @Nullable String start;

  @Option(
      names = "--isolation",
      paramLabel = "LEVEL",
      description = "read_committed (the default) or read_uncommitted.")
  @Nullable String isolation;

  @Option(
      names = "--header",
      paramLabel = "NAME",
      split = ",",
      description = "The names of the columns in a topic's CSV values.")
  public List<String> header = new ArrayList<>();

  @Option(
      names = "--accept-gaps",
      description =
          "Go on where a topic has lost records to retention or a truncation, and say what is missing.")
  public boolean acceptGaps;

  /** Refuses these options for an input that is not a topic. */
  void checkUnused() {
    if (start != null || isolation != null || !header.isEmpty() || acceptGaps) {
      throw new UsageException(
          "--accept-gaps, --start, --isolation and --header are for a topic; leave them out for a file");
    }
  }

  public boolean readsCommitted() {
    return switch (requireNonNullElse(isolation, "read_committed")
        .toLowerCase(Locale.ROOT)
        .replace('-', '_')) {
      case "read_committed" -> true;
      case "read_uncommitted" -> false;
      default -> throw new UsageException("--isolation is read_committed or read_uncommitted");
    };
  }

  public StartPosition start() {
    try {
      return start == null ? StartPosition.EARLIEST : StartPosition.parse(start);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--start: " + e.getMessage(), e);
    }
  }
}
