package dev.tidemark.core.internal;

import java.math.BigDecimal;

/** Reads and prints a share of a whole, such as a loss budget, as a percentage. */
public final class Shares {
  private Shares() {}

  /** Reads {@code 1%} as 0.01. The sign is required, since a bare 1 or 0.01 could mean either. */
  public static double parsePercent(String text) {
    String plain = text.strip();
    if (!plain.matches("(\\d{1,9}\\.?\\d{0,9}|\\.\\d{1,9}) ?%")) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a percentage; write it like 1% or 0.1%");
    }
    return new BigDecimal(plain.replace("%", "").strip()).movePointLeft(2).doubleValue();
  }

  public static String formatPercent(double share) {
    return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }

  /** How many of {@code whole} the share allows, rounded down and free of binary rounding. */
  public static long of(double share, long whole) {
    return BigDecimal.valueOf(share).multiply(BigDecimal.valueOf(whole)).longValue();
  }
}
