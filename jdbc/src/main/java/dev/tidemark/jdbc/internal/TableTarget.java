package dev.tidemark.jdbc.internal;

import dev.tidemark.jdbc.internal.sql.Database;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table with the source's columns. */
public record TableTarget(Database database) implements LoadTarget {
  @Override
  public String tableName(String load) {
    return load;
  }

  @Override
  public long write(Mirror mirror, List<@Nullable Object[]> rows) throws SQLException {
    return database.upsert(
        mirror.table(), mirror.columns(), mirror.id(), mirror.rowsFor(this, rows));
  }
}
