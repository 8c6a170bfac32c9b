package dev.tidemark.advisor;

/** The delay that meets the budget under one rule, and what other delays lose under that rule. */
public record DelayChoice(long delayMillis, LossCurve curve) {
  public long lost() {
    return curve.lostAt(delayMillis);
  }

  /** If not, {@link #lost} is an upper bound. */
  public boolean isExact() {
    return curve.isExactAt(delayMillis);
  }

  DelayChoice asUpperBound() {
    return new DelayChoice(delayMillis, curve.asUpperBound());
  }
}
