package dev.tidemark.job.internal.connect;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the rows in one output.
 *
 * @param schema the columns, under the names that they are written with
 * @param key the positions of the columns that identify a result, such as a window's bounds and
 *     key, or a table's primary key; empty if nothing does
 * @param changeColumn null if all rows are inserts. Otherwise rows may correct earlier ones, and an
 *     output that only appends writes each row's change in a further column of this name.
 * @param finalColumn null if no row is an early result. Otherwise such an output writes whether a
 *     row is final in a column of this name, after its change.
 * @param keyCells how many cells after a window's bounds make a message's key, or {@link #NO_KEY}
 * @param mayShorten whether a row that is too long for the output is cut, as in the side output,
 *     where otherwise it would fail the run
 */
public record TableLayout(
    Schema schema,
    List<Integer> key,
    @Nullable String changeColumn,
    @Nullable String finalColumn,
    int keyCells,
    boolean mayShorten) {
  /** In place of a number of key cells: messages have no key. */
  public static final int NO_KEY = -1;

  /** For rows that are all final. */
  public TableLayout(
      Schema schema,
      List<Integer> key,
      @Nullable String changeColumn,
      int keyCells,
      boolean mayShorten) {
    this(schema, key, changeColumn, null, keyCells, mayShorten);
  }

  /** For rows that are only ever added. */
  public static TableLayout of(Schema schema) {
    return new TableLayout(schema, List.of(), null, NO_KEY, false);
  }

  /** The same, where the columns at those positions may hold null. */
  public TableLayout withNullable(Set<Integer> positions) {
    List<Column> columns = new ArrayList<>(schema.columns());
    positions.forEach(position -> columns.set(position, columns.get(position).asNullable()));
    return new TableLayout(new Schema(columns), key, changeColumn, keyCells, mayShorten);
  }

  public boolean hasChanges() {
    return changeColumn != null;
  }

  public boolean hasEarlyRows() {
    return finalColumn != null;
  }

  /** What an output that only appends writes: the schema, then any change and final columns. */
  public Schema appendedSchema() {
    if (changeColumn == null) {
      return schema;
    }
    Column change = Column.notNull(changeColumn, Type.STRING);
    return schema.plus(
        finalColumn == null
            ? List.of(change)
            : List.of(change, Column.notNull(finalColumn, Type.BOOLEAN)));
  }

  /** The names of the {@link #appendedSchema}. */
  public List<String> columns() {
    return appendedSchema().names();
  }
}
