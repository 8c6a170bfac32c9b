package dev.tidemark.core.internal.learning;

import static dev.tidemark.core.internal.learning.LatenessHistogram.BUCKETS;
import static dev.tidemark.core.internal.learning.LatenessHistogram.boundOf;
import static dev.tidemark.core.internal.learning.LatenessHistogram.bucketOf;

/**
 * Finds the delay with the least cost, where cost is delay + price * risk of loss. Unlike a
 * quantile, this gives up on a few events that are hours late when waiting for them would cost
 * hours. Between searches it keeps only its last result.
 */
final class DelaySearch {
  /** Events may be later than any seen; this share of such a tail is left after each bucket. */
  private static final double TAIL_DECAY = 0.82;

  /** A debt is repaid hardly faster at a lower risk, so a longer wait would buy nothing. */
  private static final double NEGLIGIBLE_SHARE_OF_BUDGET = 0.05;

  private static final int TAIL_BUCKETS = 32;
  private static final double ROUNDING_MARGIN = 1e-9;

  /** From each bucket's bound to the next. */
  private static final double[] WIDTHS = new double[BUCKETS];

  static {
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      WIDTHS[bucket] = (double) (boundOf(bucket + 1) - boundOf(bucket));
    }
  }

  /** The chance that an event's lateness is above each bucket's bound. */
  private final double[] exceeding = new double[BUCKETS];

  /** The integral of that chance from each bound upwards. */
  private final double[] integral = new double[BUCKETS];

  private int last;

  private final double negligibleRisk;

  long delay;
  double risk;
  double cost;

  DelaySearch(double budget) {
    negligibleRisk = NEGLIGIBLE_SHARE_OF_BUDGET * budget;
  }

  /**
   * @param price the milliseconds of delay that a certain loss is worth
   * @param ceiling the highest risk to accept, if any delay gets under it
   * @param longest the longest delay to consider
   */
  void search(
      LatenessForecast forecast, WindowSlack slack, double price, double ceiling, long longest) {
    tabulate(forecast.predict(), forecast.doubt());
    int highest = Math.min(last, bucketOf(longest));
    long least = slack.least();
    long spread = slack.spread();
    // Events that not even the longest delay would save are no reason to wait.
    double unavoidable = lossAt(boundOf(highest), least, spread);
    double acceptable = ceiling + unavoidable;
    double leastPaid = price * Math.max(unavoidable, negligibleRisk);
    int first = Math.min(highest, firstWithLossNear(acceptable, least, spread));
    cost = Double.POSITIVE_INFINITY;
    for (int bucket = first;
        bucket <= highest && (double) boundOf(bucket) + leastPaid < cost;
        bucket++) {
      long candidate = boundOf(bucket);
      double loss = lossAt(candidate, least, spread);
      double total = (double) candidate + price * Math.max(loss, negligibleRisk);
      if (total < cost && (loss <= acceptable || bucket == highest)) {
        delay = candidate;
        risk = loss;
        cost = total;
      }
    }
  }

  private double lossAt(long candidate, long leastSlack, long spread) {
    return (integralFrom(candidate + leastSlack) - integralFrom(candidate + leastSlack + spread))
        / (double) spread;
  }

  /** Loss falls as the delay grows, so no bucket before the one returned gets under the ceiling. */
  private int firstWithLossNear(double ceiling, long leastSlack, long spread) {
    // The margin is far wider than the rounding errors of a difference between two integrals.
    double near = ceiling + ROUNDING_MARGIN * (ceiling + integral[0] / (double) spread);
    int low = 0;
    for (int high = last; low < high; ) {
      int middle = (low + high) >>> 1;
      if (lossAt(boundOf(middle), leastSlack, spread) > near) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void tabulate(LatenessHistogram forecast, double doubt) {
    last = Math.min(BUCKETS - 1, forecast.buckets() + TAIL_BUCKETS);
    double share = 1 / forecast.total();
    double seen = 1;
    double feared = 0;
    for (int bucket = 0; bucket <= last; bucket++) {
      seen -= forecast.weight(bucket) * share;
      // Math.max would lengthen the chain of steps that each wait for the one before.
      if (seen < 0) {
        seen = 0;
      }
      feared = bucket == 0 ? seen : feared * TAIL_DECAY + seen * (1 - TAIL_DECAY);
      exceeding[bucket] = seen + (feared - seen) * doubt;
    }
    integral[last] = 0;
    for (int bucket = last - 1; bucket >= 0; bucket--) {
      integral[bucket] = integral[bucket + 1] + exceeding[bucket] * WIDTHS[bucket];
    }
  }

  private double integralFrom(long millis) {
    if (millis >= boundOf(last)) {
      return 0;
    }
    int bucket = bucketOf(millis);
    return integral[bucket]
        + (bucket == 0 ? 0 : exceeding[bucket - 1] * (double) (boundOf(bucket) - millis));
  }
}
