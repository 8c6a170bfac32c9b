package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.time.TimeFormat;
import dev.tidemark.formats.time.TimeParser;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times of which one column does not hold all: those in several columns, or without a year. */
class IncompleteTimesTest {
  private static ReadOptions options(String time, String format, Year year) {
    return new ReadOptions(
        Read.options(time, null, null).columns(),
        LayoutOptions.DETECT,
        format == null ? null : TimeFormat.parse(format),
        null,
        ZoneOffset.UTC,
        null,
        null,
        year);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b         | 2024-01-25;23:20:05          |            | 2024-01-25T23:20:05Z
          b,a         | 11:20 PM;1/25/2024           |            | 2024-01-25T23:20:00Z
          a,b         | 20240125;2320                |            | 2024-01-25T23:20:00Z
          a,b         | 2024-01-25 00:00:00;23:20    |            | 2024-01-25T23:20:00Z
          a,b         | 2024-01-25;7                 |            | 2024-01-25T07:00:00Z
          a,b         | 2024;2                       |            | 2024-02-01T00:00:00Z
          a,b,c       | 2024-01-25;23:20;Asia/Tokyo  |            | 2024-01-25T14:20:00Z
          a,b,c       | 2024-01-25;7.0;5             |            | 2024-01-25T07:05:00Z
          a,b,c       | 25;1;2024                    |            | 2024-01-25T00:00:00Z
          a,b,c       | Jan;25;23:20:05              |            | 2023-01-25T23:20:05Z
          a,b,c,d     | 2024;Jan;25;0                |            | 2024-01-25T00:00:00Z
          1,2,3,4,5,6 | 2024;1;25;7;5;3.25           |            | 2024-01-25T07:05:03.250Z
          a,b,c       | 2024;25;930                  | yyyy D Hmm | 2024-01-25T09:30:00Z
          a,b         | 2024-01-25;                  |            | malformed
          """)
  void partsMakeOneTime(String time, String row, String format, String start) {
    String header = "a;b;c;d;e;f".substring(0, 2 * row.split(";", -1).length - 1);

    Read read = Read.of(options(time, format, Year.of(2023)), header + "\n" + row + "\n");

    assertThat(read.rows).singleElement().asString().startsWith(start);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d,t\n2024-01-25,23:20\n",
        "{\"d\":\"2024-01-25\",\"t\":\"23:20\"}\n",
        "d,t,\"d,t\"\n2001-01-01,01:00,2024-01-25 23:20\n",
        "d,t;x\n2024-01-25 23:20;1\n",
        "d,t\n2024-01-25 23:20\n",
        "{\"d\":\"2001-01-01\",\"t\":\"01:00\",\"d,t\":\"2024-01-25 23:20\"}\n"
      })
  void aNameWithACommaWinsOverAList(String text) {
    assertThat(Read.of(options("d,t", null, null), text).rows)
        .containsExactly("2024-01-25T23:20:00Z");
  }

  @Test
  void aClockWithoutLeadingZerosIsNotTakenForHours() {
    assertThatThrownBy(
            () -> Read.of(options("d,t", null, null), "d,t\n2024-01-25,5\n2024-01-25,930\n"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("with a pattern");
  }

  @Test
  void aPartMayBeAFoldersName(@TempDir Path folder) throws IOException {
    for (String day : List.of("2024-01-25", "2024-01-26")) {
      Path piece = Files.createDirectory(folder.resolve("day=" + day)).resolve("part.csv");
      Files.writeString(piece, "at,n\n23:20,1\n");
    }

    assertThat(new Read(options("day,at", null, null)).files(folder).rows)
        .containsExactly("2024-01-25T23:20:00Z", "2024-01-26T23:20:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "Dec 31 10:15:20,",
    "31 Dec 10:15:20,",
    "12-31 10:15:20,",
    "1231 10:15:20, MMdd HH:mm:ss"
  })
  void aTimeWithoutAYearNeedsTheOption(String time, String format) {
    String text = "t;n\n" + time + ";1\n";

    assertThat(Read.of(options("t", format, Year.of(2023)), text).rows)
        .containsExactly("2023-12-31T10:15:20Z");
    assertThatThrownBy(() -> Read.of(options("t", format, null), text))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("has no year");
  }

  @ParameterizedTest
  @CsvSource({
    "Dec 31;Jan 1;Dec 31;Jan 1;Feb 29, 2023 2024 2023 2024 2024",
    "Jan 5;Aug 20;Dec 31;Jan 1, 2023 2023 2023 2024",
    "Sep 9;Jan 1;Sep 9, 2023 2024 2023",
    "Feb 28;Feb 29;Mar 1, 2023 malf 2023"
  })
  void theYearMovesOnAcrossPieces(String days, String years, @TempDir Path folder)
      throws IOException {
    int piece = 0;
    for (String day : days.split(";", -1)) {
      Files.writeString(folder.resolve(piece++ + ".csv"), "t,n\n" + day + " 10:00:00,1\n");
    }

    assertThat(new Read(options("t", null, Year.of(2023))).files(folder).rows)
        .map(row -> row.substring(0, 4))
        .containsExactly(years.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"iso", "MMM ppd HH:mm:ss"})
  void hourlyRowsKeepTheirYearAndOffsetThoughTheParserIsRestoredAtRandom(String name) {
    ZoneId zone = ZoneId.of("Europe/Madrid");
    TimeFormat format = TimeFormat.parse(name);
    DateTimeFormatter syslog = DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.US);
    TimeParser parser = format.newParser(zone, Year.of(2022), warning -> {});
    Random dice = new Random(1);

    for (int hour = 0; hour < 20_000; hour++) {
      Instant time = Instant.parse("2022-10-01T00:00:00Z").plusSeconds(3600L * hour);
      LocalDateTime local = LocalDateTime.ofInstant(time, zone);
      if (local.getHour() == 2 || dice.nextInt(20) == 0) {
        byte[] saved = Stored.toBytes(parser::save);
        parser = format.newParser(zone, Year.of(2022), warning -> {});
        Stored.fromBytes(saved, parser::restore);
      }

      assertThat(parser.parse(syslog.format(local))).isEqualTo(time.toEpochMilli());
    }
  }

  @Test
  void aParsersStateOfVersionOneIsRead() {
    TimeParser parser =
        TimeFormat.parse("iso").newParser(ZoneId.of("Europe/Madrid"), warning -> {});
    long previous = Instant.parse("2024-10-27T00:55:00Z").toEpochMilli();

    Stored.fromBytes(Stored.toBytes(out -> out.writeLong(previous)), parser::restore);

    assertThat(Texts.time(parser.parse("2024-10-27 02:05"))).isEqualTo("2024-10-27T01:05:00Z");
  }
}
