package dev.tidemark.jdbc.internal.write;

import dev.tidemark.jdbc.internal.access.RetryingConnection;
import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.jdbc.internal.sql.Table;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.OutputSession;
import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes one of a job's outputs to a table. The methods are as an {@link OutputSession}'s. */
public sealed interface ResultWriter extends RowWriter permits DirectWriter, CheckpointedWriter {
  /** Refuses results that the table could not take. It changes no table. */
  static void check(TableAddress address, TableLayout layout, Notices notices) {
    try (RetryingConnection connection = new RetryingConnection(address, true, notices)) {
      connection.transaction(
          "",
          database -> {
            TableCheck check = new TableCheck(database, address, layout);
            check.checkResults();
            Optional<Table> table = database.table(address.table());
            return table.isEmpty() ? List.of() : check.columnsIn(table.get());
          });
    }
  }

  /**
   * Creates the table if it is missing.
   *
   * @param sessions if given, each result also replaces the sessions of its key that lie within it
   * @param checkpoints the job's folder for them, if it has one
   * @param position what {@link #position} gave for the checkpoint that the job resumes from; empty
   *     for a new job
   */
  static ResultWriter open(
      TableAddress address,
      TableLayout layout,
      @Nullable SessionBounds sessions,
      @Nullable Path checkpoints,
      byte[] position,
      Notices notices) {
    RetryingConnection connection = new RetryingConnection(address, true, notices);
    try {
      return checkpoints == null
          ? new DirectWriter(address, layout, sessions, connection, notices)
          : new CheckpointedWriter(
              address, layout, sessions, connection, checkpoints, position, notices);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  byte[] position();

  void sync();

  Optional<Runnable> afterCheckpoint();
}
