package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.Decimals;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.data.Vector;
import dev.tidemark.job.internal.plan.WindowNode;
import java.time.Instant;
import java.util.StringJoiner;

/** Output rows as the lines that tests compare. */
final class RowLines {
  private RowLines() {}

  /** Such as {@code insert [0,10)key 3 -}. */
  static String ofResult(Batch results, int row) {
    StringJoiner key = new StringJoiner("\0");
    StringBuilder aggregates = new StringBuilder();
    for (int column = WindowNode.FIRST_KEY_COLUMN; column < results.schema().size(); column++) {
      if (results.vector(column) instanceof TextVector texts) {
        key.add(texts.get(row));
      } else {
        aggregates.append(' ').append(number(results.decimals(column), row));
      }
    }
    return "%s [%d,%d)%s%s"
        .formatted(
            results.change(row).label(),
            bound(results.vector(WindowNode.START_COLUMN), row),
            bound(results.vector(WindowNode.END_COLUMN), row),
            key,
            aggregates);
  }

  private static long bound(Vector bounds, int row) {
    return bounds instanceof TextVector texts
        ? Instant.parse(texts.get(row)).toEpochMilli()
        : ((LongVector) bounds).get(row);
  }

  private static String number(DecimalVector numbers, int row) {
    return numbers.isNull(row) ? "-" : Decimals.normalize(numbers.get(row)).toPlainString();
  }

  /** Such as {@code 17 a|b}: the event time, then the columns. */
  static String ofRow(Batch batch, int row) {
    StringJoiner line = new StringJoiner("|", batch.longs(0).get(row) + " ", "");
    for (int column = 1; column < batch.schema().size(); column++) {
      line.add(
          batch.vector(column) instanceof TextVector texts
              ? texts.get(row)
              : number(batch.decimals(column), row));
    }
    return line.toString();
  }
}
