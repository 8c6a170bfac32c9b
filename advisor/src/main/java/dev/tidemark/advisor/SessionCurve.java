package dev.tidemark.advisor;

import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/**
 * The loss curve of sessions, by replaying candidates. No formula gives it, because a row that is
 * late on its own is saved by any open session that it touches.
 */
final class SessionCurve {
  /** Bisection stops when the least delay is known as closely as a histogram would tell it. */
  private static final double PRECISION = 0.01;

  private final TreeMap<Long, Long> lostByDelay = new TreeMap<>();
  private final LongUnaryOperator replay;

  private SessionCurve(LongUnaryOperator replay) {
    this.replay = replay;
  }

  /**
   * @param alone the curve if no row were saved by a session, which bounds the true one from above
   * @param replay gives the rows lost at a delay
   */
  static LossCurve of(LossCurve alone, long allowed, LongUnaryOperator replay) {
    SessionCurve curve = new SessionCurve(replay);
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
    curve.lostAt(curve.toCurve().roundDelay(allowed));
    curve.lostByDelay.put(alone.leastDelay(0), 0L);
    return curve.toCurve();
  }

  private long lostAt(long delay) {
    return lostByDelay.computeIfAbsent(delay, replay::applyAsLong);
  }

  private LossCurve toCurve() {
    return new LossCurve(
        lostByDelay.entrySet().stream()
            .map(at -> new LossCurve.Point(at.getKey(), at.getValue()))
            .toList());
  }
}
