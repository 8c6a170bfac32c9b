package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.job.UsageException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times that could be read in two ways are read rightly, or refused with the remedy. */
class TimeDoubtsTest {
  private static Read read(String format, String zone, String... times) {
    return Read.of(
        Read.with(Read.options("time", null, null), format, zone),
        "time\tx\n" + String.join("\t1\n", times) + "\t1\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-01-18 08:30 CST  | Asia/Shanghai       | 2024-01-18T00:30:00Z
          2024-01-18 08:30 CST  | +08:00              | 2024-01-18T00:30:00Z
          2024-01-18 08:30 CST  | America/Havana      | 2024-01-18T13:30:00Z
          2024-01-18 08:30 CST  | America/New_York    | 2024-01-18T14:30:00Z
          2024-01-18 08:30 CST  | UTC                 | 2024-01-18T14:30:00Z
          2024-01-18 08:30 PST  | Asia/Manila         | 2024-01-18T00:30:00Z
          2024-07-18 08:30 EST  | Europe/Paris        | 2024-07-18T13:30:00Z
          2024-07-18 08:30 IST  | Asia/Kolkata        | 2024-07-18T03:00:00Z
          2024-07-18 08:30 IST  | Europe/Dublin       | 2024-07-18T07:30:00Z
          2024-01-18 08:30 IST  | Asia/Jerusalem      | 2024-01-18T06:30:00Z
          2024-10-27 01:30 BST  | Europe/London       | 2024-10-27T00:30:00Z
          2024-10-27 01:30 GMT  | Europe/London       | 2024-10-27T01:30:00Z
          2024-04-07 02:30 AEDT | Australia/Sydney    | 2024-04-06T15:30:00Z
          2024-04-07 02:30 AEST | Australia/Sydney    | 2024-04-06T16:30:00Z
          2024-09-03 07:10 America/Denver         | Asia/Tokyo | 2024-09-03T13:10:00Z
          2024-09-03 07:10 America/Port-au-Prince | UTC        | 2024-09-03T11:10:00Z
          """)
  void aZoneAfterTheTimeAgreesWithTheGivenZone(String text, String zone, String instant) {
    assertThat(read(null, zone, text, text).rows).containsExactly(instant, instant);
    assertThat(read("yyyy-MM-dd HH:mm z", zone, text).rows).containsExactly(instant);
  }

  @ParameterizedTest
  @CsvSource({"IST, UTC", "CST, Asia/Tokyo", "BST, America/Chicago"})
  void anAbbreviationWithSeveralMeaningsIsNotGuessed(String name, String zone) {
    String text = "2024-07-18 08:30 " + name;

    assertThatThrownBy(() -> read(null, zone, text))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("the zone that " + name + " stands for");
    assertThat(read("yyyy-MM-dd HH:mm z", zone, text).rows.get(0))
        .contains("malformed", "the zone that " + name + " stands for");
  }

  @Test
  void aPatternTakesAnAbbreviationWithOneMeaningWhateverTheSeason() {
    assertThat(
            read("z yyyy-MM-dd HH:mm", "UTC", "JST 2024-01-18 10:00", "AEST 2024-01-18 10:00").rows)
        .containsExactly("2024-01-18T01:00:00Z", "2024-01-18T00:00:00Z");
  }

  @Test
  void takingAnAbbreviationAsAmericanIsSaid() {
    for (String format : new String[] {null, "yyyy-MM-dd HH:mm z"}) {
      assertThat(read(format, "UTC", "2024-01-18 08:30 CST").notices)
          .anyMatch(notice -> notice.contains("CST is taken as the American zone"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          24/03/11 14:40     | 24/03/11 15:02     | year-first
          24.03.11           | 24.03.12           | year-first
          23-12-31           | 24-01-01           | year-first
          133576422000000000 | 133576446000000000 | filetime
          638423067060000000 | 638423067070000000 | dotnet-ticks
          45500.25           | 45500.5            | excel
          19753              | 19754              | epoch-days
          """)
  void theRefusalNamesTheLikelyFormat(String first, String second, String format) {
    assertThatThrownBy(() -> read(null, "UTC", first, second))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(format);
  }

  @ParameterizedTest
  @CsvSource({
    "24/03/11, 25/03/11, 2011-03-24",
    "31/12/23, 01/01/24, 2023-12-31",
    "24.03.99, 24.03.99, 1999-03-24",
    "03/24/11, 03/24/11, 2011-03-24"
  })
  void aShortYearIsLastWhereTheDatesShowIt(String first, String second, String date) {
    assertThat(read(null, "UTC", first, second).rows.get(0)).startsWith(date);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          year-first   | 24/03/11 14:40     | 2024-03-11T13:40:00Z
          excel        | 45322.5            | 2024-01-31T11:00:00Z
          excel        | 45322,33333        | 2024-01-31T07:00:00Z
          excel        | 45322.500001424    | 2024-01-31T11:00:00.123Z
          excel        | 0.5                | malformed
          excel        | 1e300              | malformed
          epoch-days   | 19753              | 2024-01-30T23:00:00Z
          filetime     | 133511835060009999 | 2024-01-31T14:05:06Z
          filetime     | 0                  | malformed
          dotnet-ticks | 638423067060000000 | 2024-01-31T13:05:06Z
          """)
  void aNamedFormatIsFollowed(String format, String text, String start) {
    assertThat(read(format, "Europe/Paris", text).rows.get(0)).startsWith(start);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          yyyy-mm-dd HH:MM:ss     | yyyy-MM-dd HH:mm:ss
          dd/mm/yyyy HH:MM        | dd/MM/yyyy HH:mm
          yyyymmddHHMMss          | yyyyMMddHHmmss
          mm/dd/yyyy HH:mm        | MM/dd/yyyy HH:mm
          YYYY-MM-DD hh:mm:SS     | yyyy-MM-dd HH:mm:ss
          yyyy-MM-ddTHH:mm:ss.sss | yyyy-MM-dd'T'HH:mm:ss.SSS
          M/d/yyyy h:mm:ss.fff tt | M/d/yyyy h:mm:ss.SSS a
          """)
  void aSlipInAPatternIsRefusedWithTheRightPattern(String given, String right) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TimeFormat.parse(given))
        .withMessageEndingWith("write \"" + right + "\"");
  }

  @ParameterizedTest
  @CsvSource({
    "yyyy-MM-DD HH:mm, 2024-01-31 14:05, 2024-02-01 14:05, yyyy-MM-dd HH:mm",
    "yyyy-MM-dd HH:mm a, 2024-01-31 14:05 PM, 2024-01-31 02:05 PM, yyyy-MM-dd hh:mm a"
  })
  void aSlipThatReadsSomeTimesRightlyIsRefusedWhereItFails(
      String pattern, String fits, String fails, String right) {
    assertThat(read(pattern, "UTC", fits).rows).containsExactly("2024-01-31T14:05:00Z");
    assertThatThrownBy(() -> read(pattern, "UTC", fits, fails))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(right);
  }

  @ParameterizedTest
  @CsvSource({
    "mm:HH MM/dd/yyyy, 05:14 01/31/2024",
    "yyyy-MM-dd mm:HH, 2024-01-31 05:14",
    "YYYY-ww-e HH:mm, 2024-05-4 14:05",
    "yyyyDDDHHmm, 20240311405"
  })
  void anUnusualPatternIsNoSlip(String pattern, String text) {
    assertThat(read(pattern, "UTC", text).rows).containsExactly("2024-01-31T14:05:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "01:00 02:00 02:00 03:00, 23:00 00:00 01:00 02:00",
    "01:30 02:00 02:30 02:00 02:30, 23:30 00:00 00:30 01:00 01:30",
    "01:00 01:00 02:00 02:00 02:00 02:00, 23:00 23:00 00:00 00:00 01:00 01:00",
    "03:00 02:00 02:00 01:00, 02:00 01:00 00:00 23:00",
    "00:47 01:00 02:00 02:00, 22:47 23:00 00:00 00:00"
  })
  void aSteadySeriesKeepsItsStepThroughTheRepeatedHour(String local, String utc) {
    List<String> clock = List.of(local.split(" ", -1));
    for (String id : List.of("", " Europe/Madrid")) {
      String[] times = clock.stream().map(time -> "2024-10-27 " + time + id).toArray(String[]::new);

      assertThat(read(null, id.isEmpty() ? "Europe/Madrid" : "UTC", times).rows)
          .map(row -> row.substring(11, 16))
          .containsExactly(utc.split(" ", -1));
    }
  }
}
