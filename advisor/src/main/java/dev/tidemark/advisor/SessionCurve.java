package dev.tidemark.advisor;

import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongFunction;

/**
 * The loss curve of sessions, by replaying candidates. No formula gives it, because a row that is
 * late on its own is saved by any open session that it touches.
 */
final class SessionCurve {
  /** Bisection stops when the least delay is known as closely as a histogram would tell it. */
  private static final double PRECISION = 0.01;

  private final TreeMap<Long, LossCurve.Point> points = new TreeMap<>();
  private final LossCurve upperBound;
  private final LongFunction<OptionalLong> replay;

  private SessionCurve(LossCurve upperBound, LongFunction<OptionalLong> replay) {
    this.upperBound = upperBound;
    this.replay = replay;
  }

  /**
   * @param alone what rows need if no session saves them, which bounds the true loss from above
   * @param replay gives the rows lost at a delay, unless that takes too much memory
   */
  static DelayChoice choose(NeededDelays alone, long allowed, LongFunction<OptionalLong> replay) {
    SessionCurve curve = new SessionCurve(alone.curve(), replay);
    for (double multiple : new double[] {16, 4, 2, 0.5, 0.1}) {
      curve.lostAt(alone.leastDelay((long) (multiple * (double) allowed)));
    }
    long enough = curve.lostAt(0) <= allowed ? 0 : alone.leastDelay(allowed);
    for (long tooShort = 0;
        enough - tooShort > Math.max(1, (long) (PRECISION * (double) tooShort)); ) {
      long middle = tooShort + (enough - tooShort) / 2;
      if (curve.lostAt(middle) <= allowed) {
        enough = middle;
      } else {
        tooShort = middle;
      }
    }
    curve.lostAt(enough);
    long least = curve.toCurve().leastDelay(allowed);
    long rounded = RoundDelays.slightlyAbove(least);
    // With sessions, a longer delay is not certain to lose fewer rows.
    long delay = curve.lostAt(rounded) <= Math.max(allowed, curve.lostAt(least)) ? rounded : least;
    long losesNone = alone.leastDelay(0);
    curve.points.put(losesNone, new LossCurve.Point(losesNone, 0, Long.MAX_VALUE));
    curve.upperBound.upToTheEnd(RoundDelays.FEW).forEach(curve::lostAt);
    return new DelayChoice(delay, curve.toCurve());
  }

  private long lostAt(long delay) {
    return points.computeIfAbsent(delay, this::pointAt).lost();
  }

  private LossCurve.Point pointAt(long delay) {
    if (upperBound.lostAt(delay) == 0) {
      return new LossCurve.Point(delay, 0, Long.MAX_VALUE);
    }
    OptionalLong lost = replay.apply(delay);
    return new LossCurve.Point(
        delay, lost.orElse(upperBound.lostAt(delay)), lost.isPresent() ? delay : -1);
  }

  private LossCurve toCurve() {
    return new LossCurve(points.values().stream().toList());
  }
}
