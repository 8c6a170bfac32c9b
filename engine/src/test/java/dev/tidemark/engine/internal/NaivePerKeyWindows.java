package dev.tidemark.engine.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Windows with a watermark for each key, in their plainest form. It forgets no key, and looks at
 * every window after every row.
 */
final class NaivePerKeyWindows {
  record Row(long time, String key, long value) {}

  record Bounds(long start, long end) {}

  /**
   * @param windowsOf the windows of a time in order of end, or for sessions the row's own
   */
  record Shape(LongFunction<List<Bounds>> windowsOf, boolean merges) {}

  record Delays(long stream, long perKey, long lateness) {}

  private static final class Window {
    final Bounds bounds;
    final String key;
    long count;
    long sum;
    boolean hasFired;

    Window(Bounds bounds, String key) {
      this.bounds = bounds;
      this.key = key;
    }
  }

  private static final Comparator<Window> ORDER =
      Comparator.<Window>comparingLong(window -> window.bounds.end())
          .thenComparing(window -> window.key);

  final List<String> lines = new ArrayList<>();
  private final Shape shape;
  private final List<Window> open = new ArrayList<>();
  private final Map<String, Long> ownWatermarks = new HashMap<>();
  private Delays delays;
  private long watermark = Long.MIN_VALUE;
  private int rows;

  NaivePerKeyWindows(Shape shape, Delays delays) {
    this.shape = shape;
    this.delays = delays;
  }

  /** For the rows from now on. The lateness must stay the same. */
  void setDelays(Delays changed) {
    delays = changed;
  }

  void add(Row row) {
    rows++;
    List<Bounds> windows = shape.windowsOf().apply(row.time());
    int missed = 0;
    for (Bounds own : windows) {
      List<Window> parts = shape.merges() ? touching(own, row.key()) : List.of();
      Bounds bounds =
          new Bounds(
              parts.stream().mapToLong(part -> part.bounds.start()).reduce(own.start(), Math::min),
              parts.stream().mapToLong(part -> part.bounds.end()).reduce(own.end(), Math::max));
      if (isClosed(bounds, row.key())) {
        missed++;
      } else {
        addTo(find(bounds, row.key()), parts, row);
      }
    }
    if (missed > 0) {
      String reason = missed == windows.size() ? "late " : "partial ";
      lines.add(reason + rows + " at " + watermarkOf(row.key()));
    }
    ownWatermarks.merge(row.key(), row.time() - delays.perKey(), Math::max);
    advance(row.time() - delays.stream());
  }

  List<String> finish() {
    advance(Long.MAX_VALUE);
    return lines;
  }

  int keysWithOpenWindows() {
    Set<String> keys = new HashSet<>();
    open.forEach(window -> keys.add(window.key));
    return keys.size();
  }

  private long watermarkOf(String key) {
    return Math.max(watermark, ownWatermarks.getOrDefault(key, Long.MIN_VALUE));
  }

  private boolean isClosed(Bounds bounds, String key) {
    return bounds.end() + delays.lateness() <= watermarkOf(key);
  }

  private List<Window> touching(Bounds bounds, String key) {
    return open.stream()
        .filter(window -> window.key.equals(key))
        .filter(window -> window.bounds.start() <= bounds.end())
        .filter(window -> window.bounds.end() >= bounds.start())
        .sorted(ORDER)
        .toList();
  }

  private Window find(Bounds bounds, String key) {
    for (Window window : open) {
      if (window.bounds.equals(bounds) && window.key.equals(key)) {
        return window;
      }
    }
    open.add(new Window(bounds, key));
    return open.get(open.size() - 1);
  }

  private void addTo(Window window, List<Window> parts, Row row) {
    for (Window part : parts) {
      if (!part.bounds.equals(window.bounds)) {
        if (part.hasFired) {
          emit("retract", part);
        }
        window.count += part.count;
        window.sum += part.sum;
        open.remove(part);
      }
    }
    window.count++;
    window.sum += row.value();
    if (window.bounds.end() <= watermarkOf(row.key())) {
      emit(window.hasFired ? "update" : "insert", window);
    }
  }

  private void advance(long proposed) {
    watermark = Math.max(watermark, proposed);
    open.stream()
        .filter(window -> !window.hasFired && window.bounds.end() <= watermarkOf(window.key))
        .sorted(ORDER)
        .forEach(window -> emit("insert", window));
    open.removeIf(window -> isClosed(window.bounds, window.key));
  }

  private void emit(String change, Window window) {
    window.hasFired = true;
    Bounds bounds = window.bounds;
    lines.add(
        "%s [%d,%d)%s %d %d"
            .formatted(change, bounds.start(), bounds.end(), window.key, window.count, window.sum));
  }
}
