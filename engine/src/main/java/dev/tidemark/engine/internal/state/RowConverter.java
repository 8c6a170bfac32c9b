package dev.tidemark.engine.internal.state;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import java.io.DataInput;
import java.io.IOException;

/**
 * Rewrites the rows that a {@link RowStore} saved for a job that read other columns. A column that
 * the saved rows lack is null.
 */
final class RowConverter {
  private final RowStore savedRows;
  private final RowStore newRows;
  private final Batch saved;
  private final Batch converted;

  RowConverter(Schema savedColumns, Schema columns) {
    savedRows = new RowStore(RowFormat.of(savedColumns), RowFormat.of(savedColumns));
    newRows = new RowStore(RowFormat.of(columns), RowFormat.of(columns));
    saved = new Batch(savedColumns);
    converted = new Batch(columns);
  }

  /** Reads one saved row, and returns it as it would be saved now. */
  byte[] convertNext(DataInput in) throws IOException {
    savedRows.restore(0, in);
    saved.resetToOneRow(0);
    savedRows.copyTo(0, saved, 0);
    converted.resetToOneRow(0);
    for (int column = 0; column < converted.schema().size(); column++) {
      Column wanted = converted.schema().column(column);
      int from = saved.schema().indexOf(wanted.name(), wanted.type());
      if (from == Schema.ABSENT) {
        converted.vector(column).setNull(0);
      } else {
        converted.vector(column).copy(0, saved.vector(from), 0);
      }
    }
    newRows.put(0, converted, 0);
    newRows.setMarked(0, savedRows.isMarked(0));
    return Stored.toBytes(out -> newRows.save(0, out));
  }
}
