package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonAndLogsTest {
  private static final ReadOptions OPTIONS = Read.options("at", "user.tags[1].id", "n");
  private static final String FIRST =
      "{\"at\": 1700000000, \"user\": {\"tags\": [0, {\"id\": \"a\\u00e9\\n\"}]}, \"n\": 1.5e1}";
  private static final String SECOND =
      "{\"n\": null, \"other\": [NaN, {\"at\": 1}], \"AT\": \"1700000001\"}";
  private static final List<String> ROWS =
      List.of("2023-11-14T22:13:20Z|aé\n|15", "2023-11-14T22:13:21Z||");

  static Stream<String> sameRecords() {
    return Stream.of(
        FIRST + "\n" + SECOND + "\n",
        "\uFEFF# export\r\n" + FIRST + "\r\n\r\n  " + SECOND,
        FIRST + SECOND,
        "[" + FIRST + "," + SECOND + "]",
        ("[" + FIRST + "," + SECOND + "]").replaceAll("[\\[{,]", "$0\n  "),
        (FIRST + "\n" + SECOND).replaceAll("[{,]", "$0\n  "));
  }

  @ParameterizedTest
  @MethodSource
  void sameRecords(String text) {
    assertThat(new Read(OPTIONS).stream(Read.trickle(text.getBytes(UTF_8), 1)).rows)
        .isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"a.b\":\"literal\",\"a\":{\"b\":\"nested\"}",
        "\"a\":{\"b\":\"nested\"},\"a.b\":\"literal\""
      })
  void aLiteralNameWithDotsWins(String members) {
    assertThat(
            Read.of(Read.options("at", "a.b", null), "{\"at\":1700000000," + members + "}")
                .rows
                .get(0))
        .endsWith("|literal");
  }

  @Test
  void aBareNumberHasAPointWhateverTheColumnsTextsHave() {
    assertThat(
            Read.of(
                    Read.options("at", null, "n"),
                    "{\"at\":1700000000,\"n\":\"1,5\"}\n{\"at\":1700000000,\"n\":1.234}")
                .rows)
        .map(row -> row.substring(row.indexOf('|')))
        .containsExactly("|1.5", "|1.234");
  }

  @Test
  void aBadLineCostsOnlyItself() {
    List<String> rows =
        Read.of(OPTIONS, "lf a line\"}\n" + FIRST + "\n{\"at\": 17\n[1]\n{\"n\":1}\n" + SECOND)
            .rows;

    assertThat(rows).hasSize(6).containsAll(ROWS);
    assertThat(rows.get(2)).startsWith("malformed line 3: unreadable JSON");
    assertThat(rows.get(3)).contains("not a JSON object");
    assertThat(rows.get(4)).contains("'at' has no value");
  }

  @Test
  void aBrokenOrCutArrayStopsWithItsLine() {
    assertThatThrownBy(() -> Read.of(OPTIONS, "[\n" + FIRST + ",\n{\"at\" 1}]"))
        .hasMessageContainingAll("line 3", "':' should come");
    assertThatThrownBy(() -> Read.of(OPTIONS, "[\n" + FIRST + ",\n"))
        .hasMessageContaining("never closes");
  }

  @Test
  void aFieldThatNoRecordHasIsAWrongCall() {
    assertThatThrownBy(() -> Read.of(Read.options("at", "user.name", null), FIRST))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("key: ", "'user.name'", "'user.tags'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          10.0.0.1 - - [31/Jan/2024:11:00:00 +0100] "GET /a HTTP/1.1" 200 512                               | path  | /a;512
          10.0.0.1 - j doe [31/Jan/2024:10:00:00 +0000] "GET /a HTTP/1.1" 304 - "-" "say \\"hi\\""          | host  | 10.0.0.1;
          ::1 - - [31/Jan/2024:10:00:00 +0000] "\\x16\\x03" 400 0 "-" "curl" "1.2.3.4" rt=0.1               | agent | curl;0
          shop.test:443 10.0.0.1 - bob [31/Jan/2024:10:00:00 +0000] "POST /b HTTP/2.0" 500 7 "-" "curl"     | host  | 10.0.0.1;7
          """)
  void accessLogs(String line, String key, String expected) {
    assertThat(Read.of(Read.options("time", key, "bytes"), line + "\n").rows)
        .containsExactly("2024-01-31T10:00:00Z|" + expected.replace(';', '|'));
  }

  private static ReadOptions pattern(String regex) {
    return Read.with(
        Read.options("time", "log_level", null),
        new LayoutOptions(null, LinePattern.parse(regex), null, false, false));
  }

  @Test
  void anyLogThroughAPattern() {
    List<String> rows =
        Read.of(
                pattern("^\\[(?P<time>[^\\]]+)\\] (?<log_level>\\w+)"),
                "[2024-01-31 10:00:00,5] WARN low\n\n  at Main.java\n")
            .rows;

    assertThat(rows)
        .containsExactly(
            "2024-01-31T10:00:00.500Z|WARN",
            "malformed line 3: '  at Main.java' does not match the pattern; if it continues a record, add "
                + Setting.MULTILINE);
  }

  @Test
  @Timeout(60)
  void aPatternThatWouldRunForeverCostsOneRow() {
    assertThat(
            Read.of(pattern("(?<time>(.*a){25})(?<log_level>b)"), "a".repeat(60) + "\n")
                .rows
                .get(0))
        .contains("backtracks too much");
  }

  @Test
  void aPatternNeedsItsGroups() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LinePattern.parse("(\\d+)"))
        .withMessageContaining("no named group");
    assertThatThrownBy(() -> Read.of(pattern("(?<time>.*)"), "x\n"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("log_level");
  }
}
