package dev.tidemark.cli;

import dev.tidemark.kafka.internal.cluster.ClientSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Kafka. One file serves all of a command's topics. */
final class ClientOptions {
  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Properties for Kafka's clients, such as those for TLS and SASL.")
  @Nullable Path file;

  ClientSettings settings() {
    return file == null ? ClientSettings.NONE : ClientSettings.read(file);
  }
}
