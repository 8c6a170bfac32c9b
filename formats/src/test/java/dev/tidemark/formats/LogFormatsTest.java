package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.records.Format;
import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.LinePattern;
import dev.tidemark.formats.records.ReadingHint;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs as their programs write them are detected, and give the right fields. */
class LogFormatsTest {
  private static final String TEN = "2024-01-31T10:00:00Z";

  private static List<String> rows(String time, String key, String value, String text) {
    return Read.of(Read.options(time, key, value), text).rows;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          1.1.1.1, 2.2.2.2, ::1 - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5                     ¦ host          ¦ 1.1.1.1
          1.1.1.1,2.2.2.2 - bob [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5                         ¦ user          ¦ bob
          a.test 1.1.1.1, 2.2.2.2 - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5                   ¦ host          ¦ 1.1.1.1
          "1.1.1.1, 2.2.2.2" - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5                        ¦ host          ¦ 1.1.1.1
          9.9.9.9 (1.1.1.1, 2.2.2.2) - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5                ¦ host          ¦ 9.9.9.9
          1.1.1.1 - - [31/Jan/2024:10:00:00 +0000] "GET /?q="a" "b" HTTP/1.1" 404 5 "-" "x"                 ¦ path          ¦ /?q="a" "b"
          1.1.1.1 - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "http://a/"b"" ""bot"/1"          ¦ agent         ¦ "bot"/1
          1.1.1.1 - - [31/Jan/2024:10:00:00 +0000] "" 400 0 "-" "-"                                         ¦ status        ¦ 400
          1.1.1.1 - - [31/Jan/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "x" rt=0.1 cache="HIT"        ¦ rest.cache    ¦ HIT
          time="2024-01-31T10:00:00Z" level=info msg="say \\"a=b\\" \\u00e9" a=c                            ¦ msg           ¦ say "a=b" é
          time=2024-01-31T10:00:00Z msg="x a=b" ready A=upper a=c a=d                                       ¦ a             ¦ c
          <189>time=2024-01-31T10:00:00Z action=deny                                                        ¦ action        ¦ deny
          2024/01/31 10:00:00 INFO served path=/a?b=c                                                       ¦ path          ¦ /a?b=c
          2024-01-31T10:00:00.000000+00:00 heroku[router]: at=info path="/" status=503                      ¦ status        ¦ 503
          2024-01-31T10:00:00.000000+00:00 heroku[router]: at=info path="/" status=503                      ¦ pid           ¦ router
          2024-01-31T11:00:00+01:00 gw1 sshd[71]: Accepted key for bob, port 22                             ¦ program       ¦ sshd
          2024-01-31T10:00:00Z gw1 kernel: eth0: link up                                                    ¦ message       ¦ eth0: link up
          <34>1 2024-01-31T10:00:00Z gw1 su 7 ID47 [origin@1 ip="1.1.1.1"] failed                           ¦ host          ¦ gw1
          2024-01-31 10:00:00,000 - shop.cart - WARNING - ids 3, 4 are late                                 ¦ level         ¦ WARNING
          2024-01-31 10:00:00.000 | ERROR    | shop:pay:12 - declined                                       ¦ level         ¦ ERROR
          [2024-01-31 10:00:00,000] INFO [Log partition=a-0] rolled (kafka.log.Log)                         ¦ level         ¦ INFO
          [2024-01-31T10:00:00,000][WARN ][o.e.c.r] disk is full                                            ¦ level         ¦ WARN
          [Wed Jan 31 10:00:00.000000 2024] [core:error] [pid 7] no such file                               ¦ level         ¦ error
          2024/01/31 10:00:00 [warn] 7#7: *1 upstream timed out, client: 1.1.1.1                            ¦ level         ¦ warn
          2024-01-31 11:00:00.000 CET [71] LOG:  checkpoint starting                                        ¦ message       ¦ [71] LOG:  checkpoint starting
          2024-01-31 07:00:00.000 -03 [71] FATAL:  no role                                                  ¦ level         ¦ FATAL
          `\033[2m2024-01-31 10:00:00\033[0m \033[32mINFO\033[0m up`                                        ¦ level         ¦ INFO
          Jan 31, 2024 10:00:00\u202FAM shop.Main run                                                       ¦ message       ¦ shop.Main run
          31-Jan-2024 10:00:00.000 SEVERE [main] failed                                                     ¦ level         ¦ SEVERE
          Jan 31, 2024 10:00:00 AM shop.Main run                                                            ¦ message       ¦ shop.Main run
          1706695200.000    180 1.1.1.1 TCP_MISS/200                                                        ¦ message       ¦ 180 1.1.1.1 TCP_MISS/200
          2024-01-31T10:00:00Z INFO paid {"order":{"id":7}}                                                 ¦ message.order.id ¦ 7
          2024-01-31T10:00:00.000000000Z stderr F {"level":"warn"}                                          ¦ log.level     ¦ warn
          2024-01-31T10:00:00.000000000Z stdout F level=warn msg=slow                                       ¦ log.level     ¦ warn
          {"log":"level=warn msg=\\"a b\\"\\n","stream":"stdout","time":"2024-01-31T10:00:00Z"}             ¦ log.msg       ¦ a b
          """)
  void aLine(String line, String key, String expected) {
    assertThat(rows("time", key, null, line + "\n" + line + "\r\n"))
        .containsExactly(TEN + "|" + expected, TEN + "|" + expected);
  }

  @Test
  void aRequestThatIsCutShortDoesNotTakeTheNextOnesStatus() {
    String whole = "1.1.1.1 - - [31/Jan/2024:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 5\n";

    assertThat(rows("time", "status", null, whole + whole.substring(0, 47) + whole).get(1))
        .contains("line 2", "does not match an access log");
  }

  @Test
  void theCommaBeforeMillisecondsIsNoSeparator() {
    assertThat(rows("1", null, null, "Starting\n2024-01-31 10:00:00,250 INFO a, b\n").get(1))
        .isEqualTo("2024-01-31T10:00:00.250Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          2024-01-31 10:00:00,250,a b       ¦ 250
          2024-01-31 10:00:00 UTC,a b,c     ¦ a b
          2024-01-31 10:00:00 | a=1 b=2 | c ¦ a=1 b=2
          """)
  void aTableThatBeginsWithItsTimeStaysATable(String line, String second) {
    assertThat(rows("1", "2", null, line + "\n")).containsExactly(TEN + "|" + second);
  }

  @Test
  void eachFieldsLineNamesTheRowsBelowIt() {
    Read read =
        Read.of(
            Read.options("at", "sc-status", "sc-bytes"),
            """
            #Software: A server
            #Fields: at sc-status cs(Referer)
            2024-01-31T10:00:00Z 200 "http://a
            #Fields: sc-bytes cs(User-Agent) at sc-status
            7 "a ""b"" c" 2024-01-31T10:00:00Z 404
            8  -  2024-01-31T10:00:00Z 500\s
            9\ta b\t2024-01-31T10:00:00Z\t-
            9 2024-01-31T10:00:00Z 200
            """);

    assertThat(read.rows)
        .containsExactly(
            TEN + "|200|",
            TEN + "|404|7",
            TEN + "|500|8",
            TEN + "|-|9",
            "malformed line 8: it has 3 values where the #Fields: line above it has 4");
    assertThat(read.notices).anyMatch(note -> note.matches(".*line 2.*no value for 'sc-bytes'.*"));
  }

  @Test
  void aFieldsLineWithCommas() {
    assertThat(rows("1", "subject", null, "#Fields: date-time,subject\n" + TEN + ",\"a, b\"\n"))
        .containsExactly(TEN + "|a, b");
  }

  @Test
  void aFieldsCommentAboveAHeaderIsOnlyAComment() {
    assertThat(rows("at", "k", null, "#Fields: see the wiki\nat,k\n" + TEN + ",a\n"))
        .containsExactly(TEN + "|a");
  }

  @Test
  void zeeksLogs() {
    String log =
        """
        #separator \\x09
        #set_separator\t,
        #path\tconn
        #fields\tts\tproto\tbytes
        #types\ttime\tenum\tcount
        1706695200.000000\ttcp\t-
        #close\t2024-01-31-11-00-00
        """;

    assertThat(rows("ts", "proto", "bytes", log + log))
        .containsExactly(TEN + "|tcp|", TEN + "|tcp|");
  }

  @Test
  void logfmtMayLeaveKeysOutButNotBeCutShort() {
    String start = "ts=" + TEN + " level=info";

    assertThat(rows("ts", "level", "ms", start + "\n" + start + " ms=7\n" + start + " msg=\"a\n"))
        .containsExactly(
            TEN + "|info|",
            TEN + "|info|7",
            "malformed line 3: the value of 'msg' opens a quote that does not close");
  }

  @ParameterizedTest
  @CsvSource({
    "'time=2024-01-31T10:00:00Z level=info', levl, '''level'''",
    "'#Fields: time level\n2024-01-31T10:00:00Z info', levl, '''level'''",
    "'2024-01-31T10:00:00Z stdout F {\"level\":1}', log.levl, '''log'''",
    "'2024-01-31T10:00:00Z INFO {\"user\":1}', user, '''message.user'''"
  })
  void aFieldThatNoLineHasIsAWrongCall(String text, String key, String named) {
    assertThatThrownBy(() -> rows("time", key, null, text + "\n"))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(Texts.quote(key), named);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          INFO  [main] 2024-01-31 10:00:00,000 Main.java:7 - up
          1.1.1.1:33317 [31/Jan/2024:10:00:00.000] http-in static/s1 10/0/30/69/109 200
          E, [2024-01-31T11:00:00.000000+01:00 #7] ERROR -- : failed
          audit(1706695200.000) avc denied
          """)
  void thePatternThatAMessageSuggestsWorks(String line) {
    String text = line + "\n" + line + "\n";
    assertThatThrownBy(() -> rows("time", null, null, text))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(line, "(?<time>");
    String pattern = ReadingHint.forUnreadable(line, "").replaceAll(".*'(\\(\\?<time>.*)'.*", "$1");
    LayoutOptions suggested =
        new LayoutOptions(null, LinePattern.parse(pattern), null, false, false);

    assertThat(Read.of(Read.with(Read.options("time", null, null), suggested), text).rows)
        .containsExactly(TEN, TEN);
  }

  @Test
  void theMessageNamesTheColumnOrTheFormatThatHasTimes() {
    assertThatThrownBy(() -> rows("time", null, null, "id,placed\n7," + TEN + "\n"))
        .satisfies(e -> assertThat(Texts.messageOf(e)).endsWith(Setting.TIME + " 'placed'"));
    String tabbed = TEN + "\tINFO\tserved\n";
    assertThat(ReadingHint.forUnreadable(tabbed, "")).contains(Setting.FORMAT + " text-log");
    assertThat(ReadingHint.forUnreadable(tabbed, "column 'a' has no value")).doesNotContain("try");
    LayoutOptions textLog = new LayoutOptions(Format.TEXT_LOG, null, null, false, false);
    assertThat(Read.of(Read.with(Read.options("time", "level", null), textLog), tabbed).rows)
        .containsExactly(TEN + "|INFO");
  }
}
