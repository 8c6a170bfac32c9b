package dev.tidemark.engine.internal;

import dev.tidemark.engine.internal.TestRun.Row;
import dev.tidemark.job.Windows;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules of windows in their plainest form: a list of windows, each with a list of its rows. */
final class NaiveWindows {
  private static final class Window {
    final long start;
    final long end;
    final String key;
    final List<Row> rows = new ArrayList<>();
    boolean fired;

    Window(long start, long end, String key) {
      this.start = start;
      this.end = end;
      this.key = key;
    }
  }

  private static final Comparator<Window> ORDER =
      Comparator.<Window>comparingLong(w -> w.end)
          .thenComparingLong(w -> w.start)
          .thenComparing(w -> w.key);

  private final List<String> lines = new ArrayList<>();
  private final List<Window> open = new ArrayList<>();
  private final long lateness;
  private long watermark = Long.MIN_VALUE;

  private NaiveWindows(long lateness) {
    this.lateness = lateness;
  }

  static List<String> run(List<Row> rows, Windows windows, long delay, long lateness) {
    NaiveWindows model = new NaiveWindows(lateness);
    Map<String, Long> highest = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (windows instanceof Windows.Fixed fixed) {
        model.addToFixed(row, i + 1, fixed.size().toMillis(), fixed.slide().toMillis());
      } else {
        model.addToSession(row, i + 1, windows.span().toMillis());
      }
      highest.merge(row.partition(), row.time(), Math::max);
      model.advance(Collections.min(highest.values()) - delay);
    }
    model.advance(Long.MAX_VALUE);
    return model.lines;
  }

  private void addToFixed(Row row, int number, long size, long slide) {
    int joined = 0;
    int missed = 0;
    for (long start = row.time() - size + 1; start <= row.time(); start++) {
      if (start % slide != 0) {
        continue;
      }
      if (start + size + lateness <= watermark) {
        missed++;
      } else {
        joined++;
        add(find(start, start + size, row.key()), row);
      }
    }
    if (missed > 0) {
      lines.add((joined == 0 ? "late " : "partial ") + number);
    }
  }

  private void addToSession(Row row, int number, long gap) {
    List<Window> touching =
        open.stream()
            .filter(
                w -> w.key.equals(row.key()) && w.start <= row.time() + gap && w.end >= row.time())
            .sorted(ORDER)
            .toList();
    long start = touching.stream().mapToLong(w -> w.start).reduce(row.time(), Math::min);
    long end = touching.stream().mapToLong(w -> w.end).reduce(row.time() + gap, Math::max);
    if (end + lateness <= watermark) {
      lines.add("late " + number);
      return;
    }
    Window merged = find(start, end, row.key());
    for (Window part : touching) {
      if (part != merged) {
        if (part.fired) {
          emit("retract", part);
        }
        merged.rows.addAll(part.rows);
        open.remove(part);
      }
    }
    add(merged, row);
  }

  private Window find(long start, long end, String key) {
    for (Window window : open) {
      if (window.start == start && window.end == end && window.key.equals(key)) {
        return window;
      }
    }
    open.add(new Window(start, end, key));
    return open.get(open.size() - 1);
  }

  private void add(Window window, Row row) {
    window.rows.add(row);
    if (window.end <= watermark) {
      emit(window.fired ? "update" : "insert", window);
    }
  }

  private void advance(long proposed) {
    watermark = Math.max(watermark, proposed);
    open.stream()
        .filter(w -> !w.fired && w.end <= watermark)
        .sorted(ORDER)
        .toList()
        .forEach(w -> emit("insert", w));
    open.removeIf(w -> w.end + lateness <= watermark);
  }

  private void emit(String change, Window window) {
    window.fired = true;
    List<BigDecimal> values =
        window.rows.stream().map(Row::value).filter(Objects::nonNull).toList();
    Optional<BigDecimal> sum = values.stream().reduce(BigDecimal::add);
    MathContext digits = new MathContext(15, RoundingMode.HALF_EVEN);
    String numbers =
        Stream.of(
                sum,
                values.stream().reduce(BigDecimal::min),
                values.stream().reduce(BigDecimal::max),
                sum.map(total -> total.divide(BigDecimal.valueOf(values.size()), digits)))
            .map(number -> number.map(n -> n.stripTrailingZeros().toPlainString()).orElse("-"))
            .collect(Collectors.joining(" "));
    lines.add(
        change
            + " ["
            + window.start
            + ","
            + window.end
            + ")"
            + window.key
            + " "
            + window.rows.size()
            + " "
            + numbers);
  }
}
