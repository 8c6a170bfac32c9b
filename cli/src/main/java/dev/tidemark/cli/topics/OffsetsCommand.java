package dev.tidemark.cli.topics;

import dev.tidemark.cli.options.KafkaOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.GroupLag;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.cluster.TopicInspector;
import dev.tidemark.kafka.internal.cluster.TopicOffsets;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidemark offsets}. */
@Command(
    name = "offsets",
    header = "Show a topic's log start, last stable offset, high watermark and log ends.",
    customSynopsis = "tidemark offsets kafka://HOST:PORT/TOPIC [--group GROUP] [--quorum] [...]",
    description = "What cannot be read is shown as unknown.",
    footer = "  tidemark offsets kafka://localhost:9092/orders --group billing")
public final class OffsetsCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TOPIC", description = "Like kafka://localhost:9092/orders.")
  String topic = "";

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Add how many records that consumer group has yet to read.")
  @Nullable String group;

  @Option(
      names = "--quorum",
      description = "Add the high watermark and the log ends of the cluster's metadata log.")
  boolean quorum;

  @Option(names = "--summary", paramLabel = "FILE", description = "The same as JSON.")
  @Nullable Path summary;

  @Mixin KafkaOptions client = new KafkaOptions();

  private final Terminal terminal;

  public OffsetsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    TopicAddress address = TopicAddress.parse(topic);
    ClientSettings settings = client.settings();
    OutputGuard.check(
        client.config().file == null ? List.of() : List.of(client.config().file.toString()),
        OutputGuard.given("--summary", summary));
    OffsetsView view;
    try (TopicInspector inspector = new TopicInspector(address, settings)) {
      // A group's offsets come first, so that they cannot seem to be past the end.
      Optional<Map<Integer, Long>> committed =
          group == null ? Optional.empty() : inspector.committedOffsets(group);
      view = new OffsetsView(address.topic(), inspector.inspect());
      if (group != null) {
        TopicOffsets offsets = view.report().offsets();
        view.addGroup(
            group, committed.map(known -> GroupLag.of(address, settings, offsets, known)));
      }
      if (quorum) {
        view.addQuorum(inspector.quorum());
      }
    }
    terminal.print(view.lines());
    if (summary != null) {
      JsonDocument.write(view.fields(), SettingNames.FLAGS, summary);
    }
    return ExitStatus.DONE;
  }
}
