package dev.tidemark.core.internal;

/** Arithmetic that stops at the ends of the {@code long} range instead of wrapping. */
public final class Saturating {
  private Saturating() {}

  public static long add(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0 ? limitWithSignOf(a) : sum;
  }

  public static long subtract(long a, long b) {
    long difference = a - b;
    return ((a ^ b) & (a ^ difference)) < 0 ? limitWithSignOf(a) : difference;
  }

  public static long multiply(long a, long b) {
    long product = a * b;
    return Math.multiplyHigh(a, b) == product >> 63 ? product : limitWithSignOf(a ^ b);
  }

  private static long limitWithSignOf(long value) {
    return value < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }
}
