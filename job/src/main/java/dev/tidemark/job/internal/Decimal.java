package dev.tidemark.job.internal;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A reusable exact number: a scaled {@code long} where that fits, or else a {@link BigDecimal}. */
public final class Decimal {
  public static final int MAX_SCALE = 18;

  /** Beyond these a sum could grow without bound from a few bytes of input. */
  public static final int MAX_DIGITS = 100;

  public static final int MAX_EXPONENT = 400;

  private static final long[] POWERS_OF_TEN = new long[MAX_SCALE + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i <= MAX_SCALE; i++) {
      POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
    }
  }

  private boolean missing = true;
  private long unscaled;
  private int scale;
  private @Nullable BigDecimal big;

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  public static boolean isWithinLimits(BigDecimal value) {
    long exponent = (long) value.precision() - value.scale() - 1;
    return value.precision() <= MAX_DIGITS && Math.abs(exponent) <= MAX_EXPONENT;
  }

  public void setMissing() {
    missing = true;
  }

  public void set(long newUnscaled, int newScale) {
    missing = false;
    unscaled = newUnscaled;
    scale = newScale;
    big = null;
  }

  public void set(BigDecimal value) {
    missing = false;
    big = value;
  }

  public boolean isMissing() {
    return missing;
  }

  /** Whether {@link #unscaled} and {@link #scale} hold the value. */
  public boolean isSmall() {
    return big == null;
  }

  public long unscaled() {
    return unscaled;
  }

  public int scale() {
    return scale;
  }

  /** The value without trailing zeros after the point, so that equal numbers look the same. */
  public BigDecimal toBigDecimal() {
    BigDecimal value =
        (big != null ? big : BigDecimal.valueOf(unscaled, scale)).stripTrailingZeros();
    return value.scale() < 0 ? value.setScale(0) : value;
  }
}
