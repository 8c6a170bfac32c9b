package dev.tidemark.kafka.internal.connect;

import dev.tidemark.formats.MessageDecoder;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.ClientProperties;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.Connector.Capability;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.OutputSession;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Topics, at addresses like {@code kafka://localhost:9092/orders}. */
public final class KafkaConnector implements Connector {
  public static final Connector INSTANCE = new KafkaConnector();

  private KafkaConnector() {}

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.PARTITIONS, Capability.COMMIT);
  }

  @Override
  public String noun() {
    return "topic";
  }

  @Override
  public Optional<String> defaultTimeColumn() {
    return Optional.of(MessageDecoder.TIMESTAMP);
  }

  @Override
  public InputEndpoint input(List<String> addresses, Options options) {
    TopicAddress address = TopicAddress.parse(addresses.get(0));
    ReadOptions reading = ReadOptions.in(options);
    if (reading.columns().partition() != null) {
      throw new UsageException(
          "a topic has one watermark for each of its own partitions; leave out "
              + Setting.PARTITION);
    }
    if (reading.encoding() != null) {
      throw new UsageException(
          "a topic's values are read as UTF-8 or Windows-1252; leave out " + Setting.ENCODING);
    }
    LayoutOptions layout = reading.layout();
    boolean isOtherText =
        layout.pattern() != null
            || layout.separator() != null
            || !layout.quoting().isDefault()
            || options.has(Setting.HEADER)
            || layout.format() == Format.CSV
            || (layout.format() != null && layout.format().isLog())
            || layout.format() == Format.RAW;
    if (options.has(Setting.RECORDS) && isOtherText) {
      throw new UsageException(
          Setting.RECORDS + " finds arrays in JSON, Avro or Protobuf; leave it out for other text");
    }
    return new TopicInputEndpoint(address, reading, options);
  }

  @Override
  public OutputEndpoint output(String address, Options options) {
    return new TopicOutputEndpoint(TopicAddress.parse(address), options);
  }

  @Override
  public OutputSession newSession(
      List<OutputEndpoint> outputs, OutputStream stdout, Notices notices) {
    return new TopicOutputSession(
        outputs.stream().map(TopicOutputEndpoint.class::cast).toList(), notices);
  }

  /**
   * The option holds the path of a properties file, a table's properties, or what has been read
   * from them.
   */
  static ClientSettings clientSettings(Options options) {
    Object given = options.get(Setting.KAFKA_CONFIG, Object.class);
    if (given instanceof ClientProperties table) {
      ClientSettings settings =
          table.file() == null ? ClientSettings.NONE : ClientSettings.read(Path.of(table.file()));
      for (Map.Entry<String, String> property : table.ofTable().entrySet()) {
        if (settings.get(property.getKey()).isEmpty()) {
          settings = settings.with(property.getKey(), property.getValue());
        }
      }
      return settings;
    }
    if (given instanceof Path file) {
      return ClientSettings.read(file);
    }
    return given == null ? ClientSettings.NONE : (ClientSettings) given;
  }
}
