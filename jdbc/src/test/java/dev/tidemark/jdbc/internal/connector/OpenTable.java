package dev.tidemark.jdbc.internal.connector;

import dev.tidemark.job.Change;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.DatabaseTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Options;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.OutputSession;
import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Values;
import dev.tidemark.job.internal.range.ResultKeys;
import dev.tidemark.job.internal.setting.Setting;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** An output as a run drives it. */
final class OpenTable implements AutoCloseable {
  final List<String> warnings = new CopyOnWriteArrayList<>();
  private final TableLayout layout;
  private final OutputSession session;
  private final RowWriter writer;

  /** Without checkpoints. */
  OpenTable(String url, String name, TableLayout layout) {
    this(new DatabaseTable(url, name, Duration.ZERO), layout, null, null);
  }

  OpenTable(DatabaseTable table, TableLayout layout, Path checkpoints, byte[] position) {
    this(
        table,
        table.asOptions().with(Setting.CHECKPOINT, Objects.toString(checkpoints, null)),
        layout,
        position);
  }

  /** For recomputed sessions, whose bounds are in the first two columns. */
  static OpenTable forRepair(String url, String name, TableLayout layout) {
    DatabaseTable table = new DatabaseTable(url, name, Duration.ZERO);
    return new OpenTable(
        table,
        table.asOptions().with(Setting.BETWEEN, new ResultKeys.SessionBounds(0, 1)),
        layout,
        null);
  }

  private OpenTable(DatabaseTable table, Options options, TableLayout layout, byte[] position) {
    this.layout = layout;
    OutputEndpoint endpoint = DatabaseConnector.INSTANCE.output(table.address(), options);
    session =
        DatabaseConnector.INSTANCE.newSession(
            List.of(endpoint),
            OutputStream.nullOutputStream(),
            new Notices() {
              @Override
              public void note(String message) {}

              @Override
              public void warning(String message) {
                warnings.add(message);
              }
            });
    if (position != null) {
      Stored.fromBytes(position, session::resume);
    }
    endpoint.check(layout);
    writer = session.open(endpoint, layout);
  }

  static TableLayout layout(List<Integer> key, Column... columns) {
    return new TableLayout(Schema.of(columns), key, null, TableLayout.NO_KEY, false);
  }

  OpenTable write(Change change, Object... values) {
    Batch batch = new Batch(layout.schema());
    batch.setChange(batch.addRow(0), change);
    for (int i = 0; i < values.length; i++) {
      Values.set(batch.vector(i), 0, values[i]);
    }
    writer.write(batch, new Selection().setRow(0));
    return this;
  }

  OpenTable insert(Object... values) {
    return write(Change.INSERT, values);
  }

  void flush() {
    writer.flush();
  }

  byte[] checkpoint() {
    writer.flush();
    byte[] position = Stored.toBytes(session::savePosition);
    session.sync();
    return position;
  }

  /** The last checkpoint is durable. */
  void confirm() {
    session.afterCheckpoint().ifPresent(Runnable::run);
  }

  @Override
  public void close() {
    writer.close();
  }
}
