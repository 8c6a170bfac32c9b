package dev.tidemark.cli.options;

import dev.tidemark.runtime.internal.config.TopicConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read an input that is a topic. */
public final class TopicInputOptions {
  @Option(names = "--until-end", description = "Stop at the topic's present end.")
  boolean untilEnd;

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
  List<String> header = new ArrayList<>();

  @Option(
      names = "--records",
      paramLabel = "PATH",
      description =
          "The array in each JSON document, or value of a topic, whose items are the events, like data.events.")
  @Nullable String records;

  @Option(
      names = "--accept-gaps",
      description =
          "Go on where a topic has lost records to retention or a truncation, and say what is missing.")
  boolean acceptGaps;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "The .avsc or .proto file that a topic's values were written with.")
  @Nullable Path schema;

  @Option(
      names = "--schema-message",
      paramLabel = "NAME",
      description = "Which message of the .proto file the values are.")
  @Nullable String schemaMessage;

  public TopicConfig config() {
    TopicConfig config = new TopicConfig();
    config.untilEnd = untilEnd;
    config.start = start;
    config.isolation = isolation;
    config.header = header;
    config.records = records;
    config.acceptGaps = acceptGaps;
    config.schema = schema;
    config.schemaMessage = schemaMessage;
    return config;
  }
}
