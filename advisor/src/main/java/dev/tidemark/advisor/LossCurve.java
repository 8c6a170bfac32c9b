package dev.tidemark.advisor;

import dev.tidemark.core.internal.Saturating;
import java.util.List;

/**
 * Lost rows against the delay. At each point the count is exact; between points it is at most that
 * of the point before.
 *
 * @param points by rising delay, from 0
 */
public record LossCurve(List<Point> points) {
  private static final long[] ROUND_STEPS = {
    86_400_000,
    3_600_000,
    1_800_000,
    600_000,
    300_000,
    60_000,
    30_000,
    10_000,
    5_000,
    1_000,
    500,
    100,
    50,
    10,
    5
  };

  /** With the 1% that points may lie apart, this keeps a rounded delay within 5% of the least. */
  private static final double MOST_ROUNDING = 1.039;

  public record Point(long delayMillis, long lost) {}

  public long lostAt(long delayMillis) {
    long lost = 0;
    for (int i = 0; i < points.size() && points.get(i).delayMillis() <= delayMillis; i++) {
      lost = points.get(i).lost();
    }
    return lost;
  }

  /** The least delay that loses at most that many, or if none does, as few as any. */
  public long leastDelay(long allowed) {
    long reachable = Math.max(allowed, points.get(points.size() - 1).lost());
    return points.stream()
        .filter(point -> point.lost() <= reachable)
        .findFirst()
        .orElseThrow()
        .delayMillis();
  }

  /** {@link #leastDelay}, rounded up to a figure that a person would write. */
  public long roundDelay(long allowed) {
    long least = leastDelay(allowed);
    for (long step : ROUND_STEPS) {
      long rounded = Saturating.add(least, Math.floorMod(-least, step));
      if ((double) rounded <= MOST_ROUNDING * (double) least) {
        return rounded;
      }
    }
    return least;
  }
}
