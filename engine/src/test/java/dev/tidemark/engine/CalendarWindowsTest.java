package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarWindowsTest {
  private final List<WindowResult<Long>> results = new ArrayList<>();

  private Pipeline<Long> pipeline(String windows, Duration delay) {
    return Pipeline.<Long>builder(time -> time)
        .watermarks(WatermarkStrategy.bounded(delay))
        .window(Windows.parse(windows))
        .aggregate(Aggregate.count(), results::add);
  }

  @ParameterizedTest
  @CsvSource({
    "calendar:day@Europe/Paris,     2024-03-31T12:00:00Z, 2024-03-30T23:00:00Z, 2024-03-31T22:00:00Z",
    "calendar:day@Europe/Paris,     2024-10-27T22:30:00Z, 2024-10-26T22:00:00Z, 2024-10-27T23:00:00Z",
    "calendar:day@America/Havana,   2024-03-10T12:00:00Z, 2024-03-10T05:00:00Z, 2024-03-11T04:00:00Z",
    "calendar:day@America/St_Johns, 2010-11-07T03:00:00Z, 2010-11-07T02:30:00Z, 2010-11-08T03:30:00Z",
    "calendar:day@Pacific/Apia,     2011-12-30T09:00:00Z, 2011-12-29T10:00:00Z, 2011-12-30T10:00:00Z",
    "calendar:week,                 1970-01-04T23:59:59Z, 1969-12-29T00:00:00Z, 1970-01-05T00:00:00Z",
    "calendar:month@Asia/Kolkata,   2024-02-29T18:29:59Z, 2024-01-31T18:30:00Z, 2024-02-29T18:30:00Z"
  })
  void boundsFollowTheZonesClockChanges(String windows, Instant time, Instant start, Instant end) {
    Pipeline<Long> pipeline = pipeline(windows, Duration.ZERO);

    pipeline.accept(time.toEpochMilli());
    pipeline.accept(end.toEpochMilli() - 1);
    assertThat(results).isEmpty();
    pipeline.accept(end.toEpochMilli());

    assertThat(results)
        .extracting(WindowResult::start, WindowResult::end, WindowResult::value)
        .containsExactly(tuple(start, end, 2L));
  }

  @Test
  void daysAgreeWithGroupingByLocalDate() {
    ZoneId zone = ZoneId.of("America/New_York");
    Random dice = new Random(1);
    Pipeline<Long> pipeline = pipeline("calendar:day@" + zone, Duration.ofDays(5));
    SortedMap<LocalDate, Long> expected = new TreeMap<>();

    for (long now = -20_000_000_000L; now < 40_000_000_000L; now += dice.nextInt(20_000_000)) {
      long time = now - dice.nextInt(400_000_000);
      pipeline.accept(time);
      expected.merge(LocalDate.ofInstant(Instant.ofEpochMilli(time), zone), 1L, Long::sum);
    }
    pipeline.finish();

    assertThat(results)
        .map(result -> Map.entry(LocalDate.ofInstant(result.start(), zone), result.value()))
        .containsExactlyElementsOf(expected.entrySet());
  }
}
