package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run says about text that it cannot read, and whether its advice works. */
class ReadingHintsTest {
  private static final String RESULT = "2024-01-31T10:20:30Z,2024-01-31T10:20:31Z,1\n";
  private static final Pattern SHELL_WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

  private static Call run(String text, String options) {
    List<String> words = new ArrayList<>();
    Matcher word = SHELL_WORD.matcher("run - --window tumbling:1s --delay 0 " + options);
    while (word.find()) {
      words.add(word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3));
    }
    return Call.of(text + "\n", words);
  }

  private static String after(String words, Call failed) {
    assertThat(failed.status()).as(failed.err()).isNotZero();
    assertThat(failed.err()).contains(words);
    String rest = failed.err().substring(failed.err().lastIndexOf(words) + words.length());
    return rest.lines().findFirst().orElseThrow().replaceAll("\\. The first .*", "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01-31 10:20:30.811  1702  2395 D WindowManager: up",
        "[01.31 10:20:30] browser - proxy open",
        "240131 102030 148 INFO dfs.DataNode: up",
        "20240131-10:20:30:606|Step|30002312|since 1514038530000",
        "I0131 10:20:30.000000    1 main.go:1] up",
        "node7 2024-01-31-10.20.30.675872 RAS KERNEL INFO up",
        "Jan 31 10:20:30 gw1 cron[9]: job begun",
        "Date;Time;v\n31/01/2024;10:20:30;4,2",
        "id,at (UTC),note\n7,2024-01-31 10:20:30,\"a, b\"",
        "'at','note'\n'2024-01-31 10:20:30','a, b'",
        "version start action\n2 1706696430 ACCEPT",
        "#Fields: date time sc-status\n2024-01-31 10:20:30 200",
        "level=info at=2024-01-31T10:20:30Z msg=up",
        "192.0.2.1 - - [31/Jan/2024:10:20:30 +0000] \"GET / HTTP/1.1\" 200 1"
      })
  void theOptionsThatAMessageSuggestsReadTheText(String text) {
    String options = after("; try ", run(text, "--time stamp")).replace("YEAR", "2024");

    Call second = run(text, options.contains("--year") ? options : options + " --year 2024");

    assertThat(second.out()).as(options + "\n" + second.err()).endsWith(RESULT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"240131 102030", "2024-01-31 10:20:30:500", "2024-01-31-10.20.30.000001"})
  void aColumnOfUnusualTimesGetsItsPattern(String time) {
    String text = "at,n\n" + time + ",1";
    String options = after("; try ", run(text, "--time at"));

    assertThat(run(text, "--time at " + options).out()).endsWith(RESULT);
  }

  @ParameterizedTest
  @CsvSource({
    "%Y-%m-%d %H:%M:%S, 2024-01-31 10:20:30",
    "%FT%T.%fZ, 2024-01-31T10:20:30.000001Z",
    "%d/%b/%Y:%H:%M:%S %z, 31/Jan/2024:11:20:30 +0100",
    "DD-MON-YY HH12.MI.SS AM, 31-JAN-24 10.20.30 AM",
    "YYYY-MM-DD HH24:MI:SS, 2024-01-31 10:20:30",
    "2006-01-02T15:04:05Z07:00, 2024-01-31T11:20:30+01:00"
  })
  void anotherLanguagesPatternIsTranslated(String pattern, String time) {
    String text = "at\n" + time;
    String java = after("; write ", run(text, "--time at --time-format '" + pattern + "'"));

    assertThat(run(text, "--time at --time-format " + java).out()).endsWith(RESULT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --time rows.p.at                    | give --records rows and the path 'p.at'
          --time at                           | give --records rows and the path 'p.at'
          --time stamp                        | give --records rows and the path 'p.at'
          --time at --records rows            | try the path 'p.at'
          --time p.at --records rows --key id | try the path 'p.id'
          """)
  void aJsonFieldIsSoughtInArraysAndObjects(String options, String advice) {
    String text = "{\"rows\":[{\"p\":{\"id\":7,\"at\":\"2024-01-31T10:20:30Z\"}}]}";

    assertThat(run(text, options).err()).endsWith(advice + "\n");
    assertThat(run(text, "--records rows --time p.at").out()).endsWith(RESULT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"at\" \"n\"\n\"1\" \"2024-01-31 10:20:30\" 2",
        "\"at\";\"n\"\n\"1\";2024-01-31 10:20:30;2",
        "\"at\",\"n\"\n2024-01-31 10:20:30,2"
      })
  void aQuotedHeaderShowsItsSeparatorEvenIfOnlyItsFirstColumnIsNamed(String text) {
    assertThat(run(text, "--time at").out()).endsWith(RESULT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10:20:30", "10:20:30 AM", "0.43090278"})
  void aSpreadsheetsDayNumberMayHaveItsTimeOfDayInAnotherColumn(String clock) {
    String text = "day,clock\n45322," + clock;
    String options = after(", give ", run(text, "--time day,clock"));

    assertThat(run(text, "--time day,clock " + options).out()).endsWith(RESULT);
  }

  @Test
  void jsonBelowACommentIsNotTakenForAHeader() {
    Call call = run("// exported\n[[1706696430,1],[1706696431,2]]", "--time 1");

    assertThat(call.status()).isEqualTo(1);
    assertThat(call.err()).contains("line 1", "JSON");
  }

  @Test
  void theFormOfTimesIsNotedOnlyWhereSomethingWasAssumed() {
    assertThat(run("at\n2024-01-31T10:20:30Z", "--time at").err()).doesNotContain("note:");
    assertThat(run("at\n2024-01-31 10:20:30", "--time at").err())
        .contains("in UTC")
        .doesNotContain("midnight");
    assertThat(run("at,clock\n2024-01-31,10:20:30", "--time at").err()).contains("at midnight");
  }
}
