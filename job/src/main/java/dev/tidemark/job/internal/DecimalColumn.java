package dev.tidemark.job.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;

/** One column of exact numbers in an {@link EventBatch}. */
public final class DecimalColumn {
  /** In place of a scale: the row has no value. */
  public static final int MISSING = -1;

  /** In place of a scale: the value is in {@link #big}. */
  public static final int BIG = -2;

  private long[] unscaled = new long[0];
  private byte[] scales = new byte[0];
  private BigDecimal[] bigs = new BigDecimal[0];

  public void resize(int capacity) {
    unscaled = Arrays.copyOf(unscaled, capacity);
    scales = Arrays.copyOf(scales, capacity);
    bigs = Arrays.copyOf(bigs, capacity);
  }

  public void set(int row, long unscaledValue, int scale) {
    unscaled[row] = unscaledValue;
    scales[row] = (byte) scale;
  }

  public void set(int row, BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    if (scale <= Decimal.MAX_SCALE && value.precision() + scale - value.scale() <= 18) {
      set(row, value.scaleByPowerOfTen(scale).longValueExact(), scale);
    } else {
      bigs[row] = value;
      scales[row] = BIG;
    }
  }

  public void setMissing(int row) {
    scales[row] = MISSING;
  }

  /** From 0 to {@link Decimal#MAX_SCALE}, or {@link #MISSING}, or {@link #BIG}. */
  public int scale(int row) {
    return scales[row];
  }

  public long unscaled(int row) {
    return unscaled[row];
  }

  public BigDecimal big(int row) {
    return bigs[row];
  }

  public void set(int row, Decimal value) {
    if (value.isMissing()) {
      setMissing(row);
    } else if (value.isSmall()) {
      set(row, value.unscaled(), value.scale());
    } else {
      set(row, value.toBigDecimal());
    }
  }

  /** Copies the row's value into {@code target}. */
  public void get(int row, Decimal target) {
    switch (scales[row]) {
      case MISSING -> target.setMissing();
      case BIG -> target.set(bigs[row]);
      default -> target.set(unscaled[row], scales[row]);
    }
  }

  public void save(int row, DataOutput out) throws IOException {
    out.writeByte(scales[row]);
    if (scales[row] == BIG) {
      Stored.writeDecimal(bigs[row], out);
    } else if (scales[row] != MISSING) {
      out.writeLong(unscaled[row]);
    }
  }

  public void restore(int row, DataInput in) throws IOException {
    scales[row] = in.readByte();
    if (scales[row] == BIG) {
      bigs[row] = Stored.readDecimal(in);
    } else if (scales[row] != MISSING) {
      unscaled[row] = in.readLong();
    }
  }

  public void copy(int row, DecimalColumn from, int fromRow) {
    unscaled[row] = from.unscaled[fromRow];
    scales[row] = from.scales[fromRow];
    bigs[row] = from.bigs[fromRow];
  }
}
