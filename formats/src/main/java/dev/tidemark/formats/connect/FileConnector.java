package dev.tidemark.formats.connect;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.formats.InputPaths;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.Connector.Capability;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.OutputSession;
import dev.tidemark.job.internal.setting.Setting;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;

/**
 * Files, folders, pipes, and under the address {@code -} the standard streams. An input may have
 * {@link FolderOptions} under {@link Setting#FROM}.
 */
public final class FileConnector implements Connector {
  public static final Connector INSTANCE = new FileConnector();

  private FileConnector() {}

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.LOCAL_PATHS, Capability.DRAIN);
  }

  @Override
  public String noun() {
    return "file";
  }

  @Override
  public void checkReadable(List<String> addresses) {
    InputPaths.checkPaths(addresses);
  }

  @Override
  public InputEndpoint input(List<String> addresses, Options options) {
    if (options.has(Setting.ACCEPT_GAPS)
        || options.has(Setting.START)
        || options.has(Setting.ISOLATION)
        || options.has(Setting.HEADER)) {
      throw new UsageException(
          "%s, %s, %s and %s are for a topic; leave them out for a file"
              .formatted(Setting.ACCEPT_GAPS, Setting.START, Setting.ISOLATION, Setting.HEADER));
    }

    if (options.has(Setting.SCHEMA) || options.has(Setting.SCHEMA_MESSAGE)) {
      throw new UsageException(
          "%s and %s are for a topic; leave them out for a file, as an Avro file has its own schema"
              .formatted(Setting.SCHEMA, Setting.SCHEMA_MESSAGE));
    }
    return new FileInputEndpoint(
        List.copyOf(addresses),
        requireNonNullElse(options.get(Setting.FROM, FolderOptions.class), FolderOptions.DEFAULT),
        reading(options),
        options.has(Setting.FOLLOW),
        null);
  }

  private static ReadOptions reading(Options options) {
    ReadOptions reading = ReadOptions.in(options);
    String records = options.get(Setting.RECORDS, String.class);
    if (records != null && reading.layout().rulesOutJson()) {
      throw new UsageException(
          Setting.RECORDS + " finds arrays in a file of JSON; leave it out for other formats");
    }
    return records == null ? reading : reading.withRecords(records);
  }

  @Override
  public OutputEndpoint output(String address, Options options) {
    OutputFormat given = options.get(Setting.OUT_FORMAT, OutputFormat.class);
    if (given == OutputFormat.AVRO) {
      throw new UsageException(
          "only a topic is written in Avro; give " + Setting.OUT + " kafka://HOST:PORT/TOPIC");
    }
    return FileOutputEndpoint.of(address, options);
  }

  @Override
  public OutputSession newSession(
      List<OutputEndpoint> outputs, OutputStream stdout, Notices notices) {
    return new FileOutputSession(outputs, stdout, notices);
  }
}
