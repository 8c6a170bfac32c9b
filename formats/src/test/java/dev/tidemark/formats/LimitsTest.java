package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.TidemarkException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
  private static final ReadOptions OPTIONS = Read.options("time", null, null);

  /** The start, and then the filler for ever: only a reader with a limit gets to the end of it. */
  private static InputStream endless(String start, String filler) {
    return new InputStream() {
      private int position;

      @Override
      public int read() {
        int past = position++ - start.length();
        return past < 0 ? start.charAt(position - 1) : filler.charAt(past % filler.length());
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return super.read(buffer, offset, Math.min(length, 1 << 16));
      }
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | xxxx | line 1: this record is longer than the limit of 8 MiB",
        "'' | a,b, | line 1: this record is longer",
        "time~1700000000~ | ,,,, | line 3: this record is longer",
        "{\"time\":1700000000}~{\"time\":\" | xxxx | line 2: this record is longer",
        "time,x~1700000000,a~1700000000,\"b~ | 1700000000,c~ | line 3: a quote opens here and never closes"
      })
  void anEndlessRecordIsRefusedWithItsLine(String start, String filler, String message) {
    assertThatThrownBy(
            () ->
                new Read(OPTIONS)
                    .stream(endless(start.replace('~', '\n'), filler.replace('~', '\n'))))
        .isExactlyInstanceOf(TidemarkException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aQuoteThatNeverClosesInAShortFileIsRefusedToo() {
    assertThatThrownBy(() -> Read.of(OPTIONS, "time,x\n1700000000,\"a\n1700000001,b\n"))
        .hasMessageContaining("line 2: a quote opens here");
  }

  @Test
  void aRecordOfSeveralMegabytesIsOrdinary() {
    assertThat(Read.of(OPTIONS, "time,x\n1700000000," + "x".repeat(7_000_000) + "\n").rows)
        .containsExactly("2023-11-14T22:13:20Z");
  }

  @Test
  void deepNestingIsRefused() {
    String deep = "[".repeat(200_000);

    assertThat(
            Read.of(OPTIONS, "{\"time\":1700000000,\"x\":" + deep + "\n{\"time\":1700000000}").rows)
        .hasSize(2)
        .first()
        .asString()
        .contains("limit of 500 levels");
    assertThatThrownBy(() -> Read.of(OPTIONS, deep)).hasMessageContaining("limit of 500 levels");
  }

  @Test
  void tooManyPartitionsAreRefused() {
    String rows =
        IntStream.rangeClosed(0, 100_000)
            .mapToObj(i -> "1700000000,p" + i + "\n")
            .collect(Collectors.joining());

    assertThatThrownBy(
            () ->
                Read.of(
                    ReadOptions.of(new Columns("time", null, "p", null, List.of(), List.of())),
                    "time,p\n" + rows))
        .hasMessageContaining("limit of 100,000 partitions");
  }
}
