package dev.tidemark.formats.output;

import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.plan.WindowNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives a window stage's results the types that a typed output should have. Options and job files
 * know only text and numbers, so a count comes as a number of any scale, and the bounds of a window
 * that feeds other stages come as text.
 */
final class ResultRetyper implements RowWriter {
  private final RowWriter writer;
  private final Batch retyped;
  private final Vector[] columns;

  /** By column, the vector for its new type; null if it keeps its type. */
  private final @Nullable LongVector[] converted;

  private String lastStartText = "";
  private long lastStart;

  ResultRetyper(Schema given, Schema wanted, RowWriter writer) {
    this.writer = writer;
    retyped = new Batch(wanted);
    columns = new Vector[wanted.size()];
    converted = new LongVector[wanted.size()];
    for (int column = 0; column < converted.length; column++) {
      if (given.column(column).type() != wanted.column(column).type()) {
        converted[column] = new LongVector();
      }
    }
  }

  @Override
  public void write(Batch batch, Selection rows) {
    for (int column = 0; column < columns.length; column++) {
      LongVector target = converted[column];
      columns[column] =
          target == null ? batch.vector(column) : convert(batch, rows, column, target);
    }
    retyped.showRowsOf(batch, columns);
    writer.write(retyped, rows);
  }

  private Vector convert(Batch batch, Selection rows, int column, LongVector target) {
    target.ensureCapacity(batch.capacity());
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.row(i);
      if (batch.vector(column).isNull(row)) {
        target.setNull(row);
        continue;
      }
      target.set(
          row,
          switch (column) {
            case WindowNode.START_COLUMN -> parseStart(batch.texts(column).get(row));
            // A result's event time is its window's last millisecond.
            case WindowNode.END_COLUMN -> batch.time(row) + 1;
            default -> count(batch.decimals(column), row);
          });
    }
    return target;
  }

  private static long count(DecimalVector counts, int row) {
    return counts.scale(row) == 0 ? counts.unscaled(row) : counts.get(row).longValueExact();
  }

  /** Most results share their start with the one before. */
  private long parseStart(String text) {
    if (!text.equals(lastStartText)) {
      lastStartText = text;
      lastStart = Instant.parse(text).toEpochMilli();
    }
    return lastStart;
  }

  @Override
  public void watermark(long watermark) {
    writer.watermark(watermark);
  }
}
