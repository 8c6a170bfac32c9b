package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static final ReadOptions OPTIONS = Read.options("time", null, null);

  private static Read read(ReadOptions options, String... times) {
    return Read.of(options, "time\tx\n" + String.join("\t1\n", times) + "\t1\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-01-31T14:05:06.789Z                       | 2024-01-31T14:05:06.789Z
          2024-01-31 14:05:06,7899999                    | 2024-01-31T14:05:06.789Z
          2024-01-31T14:05:06+0530                       | 2024-01-31T08:35:06Z
          2024-01-31 14:05:06 -05:00                     | 2024-01-31T19:05:06Z
          2024-01-31 14:05:06.5+01                       | 2024-01-31T13:05:06.500Z
          2024-01-31T14:05+01:00[Europe/Paris]           | 2024-01-31T13:05:00Z
          2024-01-31 14:05:06 +0100 CET                  | 2024-01-31T13:05:06Z
          2024-01-31 14:05:06 UTC                        | 2024-01-31T14:05:06Z
          2024-01-31                                     | 2024-01-31T00:00:00Z
          2024-01-31T24:00:00Z                           | 2024-02-01T00:00:00Z
          2016-12-31T23:59:60Z                           | 2016-12-31T23:59:59Z
          1969-12-31T23:59:59.9999Z                      | 1969-12-31T23:59:59.999Z
          20240131T140506Z                               | 2024-01-31T14:05:06Z
          20240131                                       | 2024-01-31T00:00:00Z
          20240131140506                                 | 2024-01-31T14:05:06Z
          1706709906                                     | 2024-01-31T14:05:06Z
          1706709906.7899                                | 2024-01-31T14:05:06.789Z
          1706709906,5                                   | 2024-01-31T14:05:06.500Z
          1706709906789                                  | 2024-01-31T14:05:06.789Z
          1.706709906789E12                              | 2024-01-31T14:05:06.789Z
          1706709906789999                               | 2024-01-31T14:05:06.789Z
          1706709906789999999                            | 2024-01-31T14:05:06.789Z
          Wed, 31 Jan 2024 14:05:06 GMT                  | 2024-01-31T14:05:06Z
          Wed, 31 Jan 2024 14:05:06 EST                  | 2024-01-31T19:05:06Z
          Wed Jan 31 14:05:06 UTC 2024                   | 2024-01-31T14:05:06Z
          Wed Jan 31 2024 14:05:06 GMT+0100 (CET)        | 2024-01-31T13:05:06Z
          31/Jan/2024:14:05:06 +0000                     | 2024-01-31T14:05:06Z
          31/01/2024 14:05                               | 2024-01-31T14:05:00Z
          1/31/2024 2:05:06 PM                           | 2024-01-31T14:05:06Z
          1/31/24, 12:05 a.m.                            | 2024-01-31T00:05:00Z
          31.01.2024 14:05:06                            | 2024-01-31T14:05:06Z
          03.04.2024                                     | 2024-04-03T00:00:00Z
          01/01/2024                                     | 2024-01-01T00:00:00Z
          2024/01/31 14:05                               | 2024-01-31T14:05:00Z
          31 Jan 2024                                    | 2024-01-31T00:00:00Z
          31-JAN-24 2PM                                  | 2024-01-31T14:00:00Z
          September 3rd, 2024 at 12:30 PM                | 2024-09-03T12:30:00Z
          """)
  void isDetected(String text, String instant) {
    assertThat(read(OPTIONS, text, text).rows).containsExactly(instant, instant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2023-02-29",
        "2024-01-31T25:00:00Z",
        "2024-01-31T10:00:61Z",
        "2024-01-31 13:00 PM",
        "2024-01-31T10:00:00 IST",
        "2024-01-31T10:00:00Zx",
        "Jan 31 10:00:00",
        "2024-01-31 10-05",
        "04/03/2024",
        "1700000000"
      })
  void isMalformedAmongIsoTimes(String text) {
    String[] times = new String[61];
    Arrays.fill(times, "2024-01-31T10:00:00Z");
    times[60] = text;

    assertThat(read(OPTIONS, times).rows.get(60)).startsWith("malformed line 62: '" + text + "'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "03/04/2024 10:00 | 05/04/2024 10:00 | day-first",
        "13/04/2024 | 04/13/2024 | some the month",
        "1000 | 2000 | epoch-s",
        "24-01-15 | 24-01-16 | year first",
        "202401311200 | 202401311201 | yyyyMMddHHmm",
        "45322.5 | 45322.6 | epoch-s"
      })
  void isNeverGuessed(String first, String second, String remedy) {
    assertThatThrownBy(() -> read(OPTIONS, first, second))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(" time-format ", remedy);
  }

  @Test
  void evidenceFarDownTheFileSettlesTheOrderForAllOfIt(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("long.csv"),
            "time\n" + "03/04/2024 10:00\n".repeat(50_000) + "03/13/2024 10:00\n");

    Read read = new Read(OPTIONS).files(file);

    assertThat(read.rows.get(0)).isEqualTo("2024-03-04T10:00:00Z");
    assertThat(read.notices).singleElement().asString().contains("month first");
  }

  @Test
  void aValueInAnotherEpochUnitIsSetAside() {
    assertThat(read(OPTIONS, "1700000000", "1700000001", "1700000002000").rows.get(2))
        .contains("malformed", "looks like epoch milliseconds");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "epoch-s | -0.0005 | 1969-12-31T23:59:59.999Z",
        "epoch-us | 1999 | 1970-01-01T00:00:00.001Z",
        "epoch-s | 1e300 | malformed",
        "month-first | 03/04/2024 | 2024-03-04T00:00:00Z",
        "yy.DDD HH'h' | 24.031 14h | 2024-01-31T14:00:00Z",
        "dd MMM yyyy HH:mm VV | 31 JAN 2024 14:00 Asia/Tokyo | 2024-01-31T05:00:00Z",
        "dd/MM/yyyy | 31/02/2024 | malformed"
      },
      quoteCharacter = '"')
  void aGivenFormatIsFollowed(String format, String text, String start) {
    assertThat(read(Read.with(OPTIONS, format, "UTC"), text).rows.get(0)).startsWith(start);
  }

  @ParameterizedTest
  @ValueSource(strings = {"yyyy-MM-dd hh:mm", "YYYY-MM-DD", "yyyy-mm-dd", "HH:mm:ss", "epoch"})
  void aPatternThatCouldOnlyMisreadIsRefused(String pattern) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TimeFormat.parse(pattern))
        .withMessageContaining("not a time format");
  }

  @Test
  void aRepeatedHourFollowsTheRowsBeforeIt() {
    Read read =
        read(
            Read.with(OPTIONS, null, "America/New_York"),
            "2023-11-05 00:50",
            "2023-11-05 01:20",
            "2023-11-05 01:50",
            "2023-11-05 01:10",
            "2023-11-05 02:10");

    assertThat(read.rows)
        .map(row -> row.substring(11, 16))
        .containsExactly("04:50", "05:20", "05:50", "06:10", "07:10");
    assertThat(read.notices).filteredOn(notice -> notice.contains("occurs twice")).hasSize(1);
  }

  @Test
  void aSkippedHourIsWarnedOf() {
    Read read = read(Read.with(OPTIONS, null, "Europe/Paris"), "2024-03-31 02:30");

    assertThat(read.rows).containsExactly("2024-03-31T01:30:00Z");
    assertThat(read.notices).anyMatch(notice -> notice.contains("is skipped in Europe/Paris"));
  }

  @Test
  void agreesWithTheJdkOnGeneratedTimes() {
    Random dice = new Random(1);
    ZoneId zone = ZoneId.of("Australia/Lord_Howe");
    TimeParser parser = TimeFormat.parse("iso").newParser(zone, warning -> {});
    Instant instant = Instant.parse("1965-01-01T00:00:00Z");

    for (int i = 0; i < 50_000; i++) {
      instant =
          instant.plusNanos(
              dice.nextLong(dice.nextInt(4) == 0 ? 400_000_000_000_000L : 9_000_000_000L));
      OffsetDateTime withOffset =
          (i % 2 == 0 ? instant : Instant.ofEpochMilli(instant.toEpochMilli()))
              .atOffset(
                  ZoneOffset.ofTotalSeconds(
                      dice.nextInt(9) == 0 ? 900 * dice.nextInt(-48, 56) : 0));
      LocalDateTime local = LocalDateTime.ofInstant(instant, zone);

      assertThat(parser.parse(withOffset.toString())).isEqualTo(instant.toEpochMilli());
      if (zone.getRules().getTransition(local) == null) {
        assertThat(parser.parse(local.toString())).isEqualTo(instant.toEpochMilli());
      }
    }
  }
}
