package dev.tidemark.jdbc.internal.connector;

import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.jdbc.internal.write.WaitingResults;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.OutputSession;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import dev.tidemark.job.internal.setting.Setting;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Tables in PostgreSQL, MySQL, MariaDB and SQLite. */
public final class DatabaseConnector implements Connector {
  public static final Connector INSTANCE = new DatabaseConnector();

  private DatabaseConnector() {}

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.WRITE_AFTER_CHECKPOINT);
  }

  @Override
  public String noun() {
    return "table";
  }

  @Override
  public InputEndpoint input(List<String> addresses, Options options) {
    DatabaseTable table = options.get(Setting.TABLE, DatabaseTable.class);
    if (table == null) {
      throw new UsageException(
          "a database's table is no stream of events; join a stream with it, in SQL or with a job file's lookup, or copy it to files with tidemark load");
    }
    return new TableInputEndpoint(
        TableAddress.of(table, "TIDEMARK_FROM_PASSWORD"),
        new DeclaredRows(List.of(), List.of(), new DeclaredRows.NoTime()),
        false);
  }

  @Override
  public OutputEndpoint output(String address, Options options) {
    DatabaseTable table = options.get(Setting.TABLE, DatabaseTable.class);
    if (table == null || table.name().isEmpty()) {
      throw new UsageException(
          "a database takes only a job's results, and needs the name of their table; give "
              + Setting.OUT
              + " with "
              + Setting.INTO
              + " TABLE");
    }
    if (options.has(Setting.OUT_FORMAT)) {
      throw new UsageException(
          Setting.OUT_FORMAT + " does not apply to a database's table; leave it out");
    }
    String checkpoints = options.get(Setting.CHECKPOINT, String.class);
    return new TableOutputEndpoint(
        TableAddress.of(table, "TIDEMARK_TO_PASSWORD"),
        options.has(Setting.KEY),
        options.get(Setting.BETWEEN, SessionBounds.class),
        checkpoints == null ? null : Path.of(checkpoints).toAbsolutePath().toString());
  }

  @Override
  public OutputSession newSession(
      List<OutputEndpoint> outputs, OutputStream stdout, Notices notices) {
    return new TableOutputSession(outputs.size(), notices);
  }

  @Override
  public boolean hasWaitingRows(byte[] position, Path checkpoints) {
    return WaitingResults.exist(Stored.read(position, Stored::readBytes), checkpoints);
  }
}
