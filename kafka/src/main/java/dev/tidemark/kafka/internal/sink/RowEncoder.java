package dev.tidemark.kafka.internal.sink;

import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Vector;
import java.util.List;

/** Makes a record's key or its value from a row. One thread owns it. */
public interface RowEncoder {
  byte[] encode(Batch batch, int row);

  /** An encoder that gives this one only those columns of a row with that schema. */
  default RowEncoder ofColumns(Schema schema, List<Integer> columns) {
    Batch view = new Batch(schema.select(columns));
    Vector[] vectors = new Vector[columns.size()];
    return (batch, row) -> {
      for (int column = 0; column < vectors.length; column++) {
        vectors[column] = batch.vector(columns.get(column));
      }
      view.showRowsOf(batch, vectors);
      return encode(view, row);
    };
  }

  /**
   * An encoder that gives this one the row with the layout's {@link TableLayout#appendedSchema}.
   */
  default RowEncoder withChange(TableLayout layout) {
    Batch copy = new Batch(layout.appendedSchema());
    int change = layout.schema().size();
    return (batch, row) -> {
      copy.resetToOneRow(batch.time(row));
      for (int column = 0; column < change; column++) {
        copy.vector(column).copy(0, batch.vector(column), row);
      }
      copy.texts(change).set(0, batch.change(row).label());
      if (layout.hasEarlyRows()) {
        copy.booleans(change + 1).set(0, !batch.isEarly());
      }
      return encode(copy, 0);
    };
  }
}
