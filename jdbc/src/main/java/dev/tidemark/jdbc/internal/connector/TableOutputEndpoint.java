package dev.tidemark.jdbc.internal.connector;

import dev.tidemark.jdbc.internal.access.TableAddress;
import dev.tidemark.jdbc.internal.write.ResultWriter;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.range.ResultKeys.SessionBounds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table to write.
 *
 * @param hasDeclaredKey whether the results' key is a PRIMARY KEY, and so holds no null
 * @param sessions null unless the results are recomputed sessions
 * @param checkpoints the job's folder for them, if it has one
 */
record TableOutputEndpoint(
    TableAddress address,
    boolean hasDeclaredKey,
    @Nullable SessionBounds sessions,
    @Nullable String checkpoints)
    implements OutputEndpoint {
  @Override
  public Connector connector() {
    return DatabaseConnector.INSTANCE;
  }

  /** The server may move. Its control table shows whether it is the same database. */
  @Override
  public Map<String, ?> description() {
    return Map.of("to", "database", "table", address.table());
  }

  @Override
  public void check(TableLayout layout) {
    ResultWriter.check(address, layout, Notices.NONE);
  }

  ResultWriter open(TableLayout layout, byte[] position, Notices notices) {
    return ResultWriter.open(
        address,
        hasDeclaredKey ? withoutNullKeys(layout) : layout,
        sessions,
        checkpoints == null ? null : Path.of(checkpoints),
        position,
        notices);
  }

  private static TableLayout withoutNullKeys(TableLayout layout) {
    List<Column> columns = new ArrayList<>(layout.schema().columns());
    for (int place : layout.key()) {
      columns.set(
          place, new Column(columns.get(place).name(), columns.get(place).dataType(), false, null));
    }
    return new TableLayout(
        new Schema(columns),
        layout.key(),
        layout.changeColumn(),
        layout.keyCells(),
        layout.mayShorten());
  }

  @Override
  public OutputEndpoint portable() {
    return new TableOutputEndpoint(address.portable(), hasDeclaredKey, sessions, checkpoints);
  }
}
