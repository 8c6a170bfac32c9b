package dev.tidemark.advisor;

import dev.tidemark.core.internal.Saturating;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Lost rows against the delay.
 *
 * @param points by rising delay, from 0
 */
public record LossCurve(List<Point> points) {
  /**
   * From this delay to the next point's, at most that many rows are lost.
   *
   * @param exactUpToMillis the longest delay at which it is exactly that many; -1 if there is none
   */
  public record Point(long delayMillis, long lost, long exactUpToMillis) {}

  private Point pointAt(long delayMillis) {
    int low = 0;
    for (int high = points.size(); high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (points.get(middle).delayMillis() <= delayMillis) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return points.get(low);
  }

  /** At most that many, and exactly where {@link #isExactAt} says so. */
  public long lostAt(long delayMillis) {
    return pointAt(delayMillis).lost();
  }

  public boolean isExactAt(long delayMillis) {
    return delayMillis <= pointAt(delayMillis).exactUpToMillis();
  }

  /** The least delay that loses at most that many, or if none does, as few as any. */
  long leastDelay(long allowed) {
    long reachable = Math.max(allowed, points.get(points.size() - 1).lost());
    return points.stream()
        .filter(point -> point.lost() <= reachable)
        .findFirst()
        .orElseThrow()
        .delayMillis();
  }

  /** The delays whose loss is exact: those of the points, and the round ones among them. */
  public List<Long> exactDelays() {
    NavigableSet<Long> delays = new TreeSet<>(upToTheEnd(RoundDelays.ALL));
    points.forEach(point -> delays.add(point.delayMillis()));
    return delays.stream().filter(this::isExactAt).toList();
  }

  /**
   * Round delays whose loss is exact, with 0 and that one. Of several that lose alike, the last.
   */
  public List<Long> roundDelaysWith(long delayMillis) {
    List<Long> round = upToTheEnd(RoundDelays.MANY).stream().filter(this::isExactAt).toList();
    NavigableSet<Long> delays = new TreeSet<>(List.of(0L, delayMillis));
    for (int i = 0; i < round.size(); i++) {
      if (i + 1 == round.size() || lostAt(round.get(i + 1)) != lostAt(round.get(i))) {
        delays.add(round.get(i));
      }
    }
    return List.copyOf(delays);
  }

  /** Up to the first beyond which no delay saves a row. */
  List<Long> upToTheEnd(List<Long> delays) {
    long end = leastDelay(0);
    long before = delays.stream().filter(delay -> delay < end).count();
    return delays.subList(0, (int) Math.min(delays.size(), before + 1));
  }

  /** For a setting whose delay has to make up for that much allowed lateness. */
  public LossCurve later(long millis) {
    return new LossCurve(
        points.stream()
            .map(
                point ->
                    new Point(
                        Saturating.add(point.delayMillis(), millis),
                        point.lost(),
                        point.exactUpToMillis() < 0
                            ? -1
                            : Saturating.add(point.exactUpToMillis(), millis)))
            .toList());
  }

  /** The same figures, known only to be upper bounds unless they are 0. */
  LossCurve asUpperBound() {
    return new LossCurve(
        points.stream()
            .map(
                point ->
                    point.lost() == 0 ? point : new Point(point.delayMillis(), point.lost(), -1))
            .toList());
  }
}
