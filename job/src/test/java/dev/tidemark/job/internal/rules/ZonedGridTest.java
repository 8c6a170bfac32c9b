package dev.tidemark.job.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidemark.job.Windows;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZonedGridTest {
  private static final long MINUTE = 60_000;
  private static final long DAY = 1440 * MINUTE;

  private static WindowGrid grid(String windows) {
    return WindowGrid.of(Windows.parse(windows)).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "tumbling:8h+6h,                2024-04-22T05:50:00Z, 2024-04-21T22:00:00Z, 2024-04-22T06:00:00Z",
    "tumbling:1d-2h@+05:30,         2024-04-22T05:50:00Z, 2024-04-21T16:30:00Z, 2024-04-22T16:30:00Z",
    "tumbling:1h@Asia/Kolkata,      2024-02-19T03:35:00Z, 2024-02-19T03:30:00Z, 2024-02-19T04:30:00Z",
    "tumbling:1h@Europe/Berlin,     2024-10-27T00:30:00Z, 2024-10-27T00:00:00Z, 2024-10-27T01:00:00Z",
    "tumbling:1h@Europe/Berlin,     2024-10-27T01:30:00Z, 2024-10-27T01:00:00Z, 2024-10-27T02:00:00Z",
    "tumbling:8h+6h@Europe/Berlin,  2024-10-27T01:30:00Z, 2024-10-26T20:00:00Z, 2024-10-27T05:00:00Z",
    "tumbling:8h+6h@Europe/Berlin,  2024-03-31T01:30:00Z, 2024-03-30T21:00:00Z, 2024-03-31T04:00:00Z",
    "tumbling:1d@America/Havana,    2024-11-03T05:30:00Z, 2024-11-03T04:00:00Z, 2024-11-04T05:00:00Z"
  })
  void windowsFollowTheClock(String windows, Instant time, Instant start, Instant end) {
    WindowGrid grid = grid(windows);

    assertThat(grid.firstEndAfter(time.toEpochMilli())).isEqualTo(end.toEpochMilli());
    assertThat(grid.startOf(end.toEpochMilli())).isEqualTo(start.toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({
    "tumbling:8h+22h, tumbling:8h+6h",
    "tumbling:1h+0@UTC, tumbling:1h",
    "tumbling:8h@Europe/Paris+6h, tumbling:8h+6h@Europe/Paris",
    "sliding:1h/10m-1m30s@-03:00, sliding:1h/10m+8m30s@-03:00",
    "tumbling:1h@Etc/GMT+5, tumbling:1h@-05:00"
  })
  void equalWindowsHaveOneText(String given, String text) {
    assertThat(Windows.parse(given)).hasToString(text).isEqualTo(Windows.parse(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "session:5m+1m",
        "session:5m@UTC",
        "calendar:day+6h",
        "tumbling:1h@Mars",
        "tumbling:8h+6"
      })
  void whatCannotBeAlignedIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Windows.parse(text));
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/Berlin, 2024-03-31T01:00:00Z",
    "Europe/Berlin, 2024-10-27T01:00:00Z",
    "Australia/Lord_Howe, 2024-04-06T15:00:00Z",
    "Pacific/Apia, 2011-12-30T10:00:00Z"
  })
  void agreesWithWatchingTheClockMinuteByMinute(ZoneId zone, Instant change) {
    TreeMap<Long, Long> firstShown = new TreeMap<>();
    long middle = change.toEpochMilli();
    for (long time = middle - 4 * DAY; time < middle + 4 * DAY; time += MINUTE) {
      long clock =
          time + 1000L * zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds();
      if (firstShown.isEmpty() || clock > firstShown.lastKey()) {
        firstShown.put(clock, time);
      }
    }
    Random dice = new Random(1);
    for (int round = 0; round < 40; round++) {
      long slide = new long[] {7, 25, 45, 90, 120, 480}[dice.nextInt(6)];
      long size = slide + dice.nextInt(2) * dice.nextLong(600);
      long offset = dice.nextLong(slide);
      TreeMap<Long, Long> startByEnd = new TreeMap<>();
      for (long clock = firstShown.firstKey();
          clock + size * MINUTE < firstShown.lastKey();
          clock += MINUTE) {
        if (clock / MINUTE % slide == offset) {
          startByEnd.putIfAbsent(
              firstShown.ceilingEntry(clock + size * MINUTE).getValue(),
              firstShown.ceilingEntry(clock).getValue());
        }
      }
      WindowGrid grid = grid("sliding:%dm/%dm+%dm@%s".formatted(size, slide, offset, zone));

      for (int probe = 0; probe < 60; probe++) {
        long time = middle + MINUTE * dice.nextInt(-200, 200) - dice.nextInt(2);
        long lastEnd = 0;
        for (Map.Entry<Long, Long> window : startByEnd.tailMap(time, false).entrySet()) {
          if (window.getValue() > time) {
            break;
          }
          lastEnd = window.getKey();
          assertThat(grid.startOf(lastEnd)).isEqualTo(window.getValue());
        }
        assertThat(grid.firstEndAfter(time)).isEqualTo(startByEnd.higherKey(time));
        assertThat(grid.lastEndFor(time)).isEqualTo(lastEnd);
        assertThat(time).isBetween(grid.sliceStart(time), grid.sliceEnd(time) - 1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
  void theEndsOfTimeDoNotOverflow(long extreme) {
    WindowGrid grid = grid("sliding:1d/8h@Europe/Berlin");
    long time = grid.clamp(extreme);

    assertThat(time).isBetween(grid.startOf(grid.lastEndFor(time)), grid.firstEndAfter(time) - 1);
  }
}
