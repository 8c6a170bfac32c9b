package dev.tidemark.formats.output;

import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.connect.TableWriter;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.BooleanVector;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.data.Vector;
import org.jspecify.annotations.Nullable;

/** Writes rows as text, each cell as the type of its column says. */
public final class BatchWriter implements RowWriter {
  private final TableWriter table;
  private final boolean withChange;

  /** Null if the output has no column that says whether a row is final. */
  private final @Nullable CellWriter finalCell;

  private final BooleanVector isFinal = new BooleanVector();

  /** Made for the first value of each column. */
  private final @Nullable CellWriter[] cells;

  /**
   * @param table has the layout's {@link TableLayout#columns}, and is closed with this writer
   */
  public BatchWriter(TableWriter table, TableLayout layout) {
    this.table = table;
    withChange = layout.hasChanges();
    finalCell = layout.hasEarlyRows() ? new ScalarWriter(Type.BOOLEAN, table) : null;
    isFinal.ensureCapacity(1);
    cells = new CellWriter[layout.schema().size()];
  }

  @Override
  public void write(Batch batch, Selection rows) {
    for (int i = 0; i < rows.size(); i++) {
      writeRow(batch, rows.row(i));
    }
  }

  public void writeRow(Batch batch, int row) {
    for (int column = 0; column < cells.length; column++) {
      Vector values = batch.vector(column);
      if (values.isNull(row)) {
        table.missing();
      } else {
        cellWriter(batch, column).write(values, row);
      }
    }
    if (withChange) {
      table.text(batch.change(row).label());
    }
    if (finalCell != null) {
      isFinal.set(0, !batch.isEarly());
      finalCell.write(isFinal, 0);
    }
    table.endRow();
  }

  private CellWriter cellWriter(Batch batch, int column) {
    CellWriter writer = cells[column];
    if (writer == null) {
      writer = CellWriter.of(batch.schema().column(column), table);
      cells[column] = writer;
    }
    return writer;
  }

  @Override
  public void flush() {
    table.flush();
  }

  @Override
  public void close() {
    table.close();
  }
}
