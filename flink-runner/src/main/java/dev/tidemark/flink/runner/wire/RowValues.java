package dev.tidemark.flink.runner.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.DecimalColumn;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The text fields and the numbers of one row, apart from any batch. Immutable. */
public final class RowValues {
  private static final long[] NO_NUMBERS = {};
  public static final RowValues EMPTY = new RowValues(new byte[0], NO_NUMBERS, null);

  private final byte[] fields;

  /** For each column its scale, as {@link DecimalColumn} has it, and its unscaled value. */
  private final long[] numbers;

  private final BigDecimal @Nullable [] large;

  private RowValues(byte[] fields, long[] numbers, BigDecimal @Nullable [] large) {
    this.fields = fields;
    this.numbers = numbers;
    this.large = large;
  }

  public static RowValues of(EventBatch batch, int row) {
    int columns = batch.valueColumns();
    long[] numbers = columns == 0 ? NO_NUMBERS : new long[2 * columns];
    BigDecimal[] large = null;
    for (int column = 0; column < columns; column++) {
      DecimalColumn values = batch.values(column);
      numbers[2 * column] = values.scale(row);
      if (values.scale(row) == DecimalColumn.BIG) {
        large = large == null ? new BigDecimal[columns] : large;
        large[column] = values.big(row);
      } else {
        numbers[2 * column + 1] = values.unscaled(row);
      }
    }
    int start = batch.fieldsStart(row);
    return new RowValues(
        Arrays.copyOfRange(batch.fields().array(), start, start + batch.fieldsLength(row)),
        numbers,
        large);
  }

  /** Makes this the one row of the batch. */
  public void unpack(long time, EventBatch batch) {
    batch.restartWithRowAt(time);
    appendTo(batch, 0);
    batch.endRow(EventBatch.Kind.EVENT);
  }

  /** Adds to the started row 0, with the numbers from that column on. */
  public void appendTo(EventBatch batch, int firstColumn) {
    batch.fields().append(fields);
    for (int column = 0; 2 * column < numbers.length; column++) {
      DecimalColumn values = batch.values(firstColumn + column);
      switch ((int) numbers[2 * column]) {
        case DecimalColumn.MISSING -> values.setMissing(0);
        case DecimalColumn.BIG -> values.set(0, requireNonNull(large)[column]);
        default -> values.set(0, numbers[2 * column + 1], (int) numbers[2 * column]);
      }
    }
  }

  public void write(DataOutput out) throws IOException {
    Stored.writeBytes(fields, out);
    out.writeShort(numbers.length / 2);
    for (int column = 0; 2 * column < numbers.length; column++) {
      out.writeByte((int) numbers[2 * column]);
      if (numbers[2 * column] == DecimalColumn.BIG) {
        Stored.writeDecimal(requireNonNull(large)[column], out);
      } else {
        out.writeLong(numbers[2 * column + 1]);
      }
    }
  }

  public static RowValues read(DataInput in) throws IOException {
    byte[] fields = Stored.readBytes(in);
    int columns = in.readUnsignedShort();
    long[] numbers = new long[2 * columns];
    BigDecimal[] large = null;
    for (int column = 0; column < columns; column++) {
      numbers[2 * column] = in.readByte();
      if (numbers[2 * column] == DecimalColumn.BIG) {
        large = large == null ? new BigDecimal[columns] : large;
        large[column] = Stored.readDecimal(in);
      } else {
        numbers[2 * column + 1] = in.readLong();
      }
    }
    return new RowValues(fields, numbers, large);
  }
}
