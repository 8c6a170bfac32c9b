package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PerKeyOptionTest {
  private static final String RUN = "run - --time t --time-format epoch-s --delay 1h ";

  /** Key b uploads late, and the last row is late for key a alone. */
  private static final String ROWS = "t,k\n101,a\n112,a\n1,b\n12,b\n103,a\n";

  @TempDir Path folder;

  /** A tab keeps the query in one argument. */
  private Call query(String query, String options) {
    return Call.of(folder, ROWS, RUN + options + " --sql " + query.replace(' ', '\t'));
  }

  @Test
  void theSideOutputGivesTheKeysOwnWatermark() {
    Call call =
        Call.of(
            folder,
            ROWS,
            RUN + "--key k --window tumbling:10s --per-key 1s --side-output ~/lost.csv");

    assertThat(call.out().lines().skip(1))
        .containsExactly(
            "00:01:40Z,00:01:50Z,a,1",
            "00:00:00Z,00:00:10Z,b,1",
            "00:00:10Z,00:00:20Z,b,1",
            "00:01:50Z,00:02:00Z,a,1");
    assertThat(folder.resolve("lost.csv"))
        .content()
        .contains(
            "5,late,,1970-01-01T00:01:43Z,1970-01-01T00:01:51Z,line 6: its window closed when its key's own"
                + " watermark reached 1970-01-01T00:01:50Z");
  }

  @Test
  void aWarningNamesTheOptionThatLosesMostRows() {
    Call call =
        Call.of(
            folder,
            "t,k\n100,a\n1,a\n2,a\n3,a\n",
            RUN + "--key k --window tumbling:10s --per-key 1s");

    assertThat(call.err()).contains("most rows are late (75%)", "--per-key may be too short");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--key k --window tumbling:10s",
        "--sql SELECT\tk\tFROM\tinput\tGROUP\tBY\tk,TUMBLE(t,INTERVAL\t'10'\tSECOND)"
      })
  void withoutADelayItSaysWhyOneIsNeeded(String job) {
    Call call = Call.of(folder, ROWS, "run - --time t --time-format epoch-s --per-key 0 " + job);

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains("--per-key also needs a delay", "falls silent", "--delay 6h");
  }

  @Test
  void itNeedsAKey() {
    Call call = Call.of(folder, ROWS, RUN + "--window tumbling:10s --per-key 1s");

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains("--per-key", "needs --key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TUMBLE(TABLE input, DESCRIPTOR(t), INTERVAL '10' SECOND)",
        "CUMULATE(TABLE input, DESCRIPTOR(t), INTERVAL '5' SECOND, INTERVAL '10' SECOND)",
        "SESSION(TABLE input PARTITION BY k, DESCRIPTOR(t), INTERVAL '5' SECOND)"
      })
  void aQuerysWindowsGoByTheirKeys(String windows) {
    Call call =
        query(
            "SELECT k, COUNT(*) AS n FROM " + windows + " GROUP BY window_start, window_end, k",
            "--per-key 0");

    assertThat(call.out()).startsWith("k,n\na,1\n");
    assertThat(call.err()).contains("1 late");
  }

  @Test
  void aLaterWindowWithoutTheKeyWaitsForTheStream() {
    Call call =
        query(
            "WITH tens AS (SELECT window_time AS t, k, COUNT(*) AS n"
                + " FROM TUMBLE(TABLE input, DESCRIPTOR(t), INTERVAL '10' SECOND)"
                + " GROUP BY window_start, window_end, window_time, k)"
                + " SELECT SUM(n) AS total FROM TUMBLE(TABLE tens, DESCRIPTOR(t), INTERVAL '1' MINUTE)"
                + " GROUP BY window_start, window_end, n",
            "--per-key 0");

    assertThat(call.out()).isEqualTo("total\n2\n2\n");
  }

  @Test
  void aQueryWithoutAWindowByKeyIsRefused() {
    Call call = query("SELECT k FROM input", "--per-key 0");

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains("--per-key has no effect");
  }

  @Test
  void aKeyThatIsInOrderLosesNothingWhenTheClocksGoBack() throws IOException {
    long start = Instant.parse("2024-10-26T22:00:00Z").getEpochSecond();
    Files.writeString(
        folder.resolve("in.csv"),
        LongStream.range(0, 40)
            .mapToObj(i -> (start + 600 * i) + ",a\n")
            .collect(Collectors.joining()));
    Files.writeString(
        folder.resolve("job.sql"),
        """
        SET 'table.local-time-zone' = 'Europe/Paris';
        CREATE TABLE a (s BIGINT, k STRING, t AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR t AS t - INTERVAL '1' DAY)
        WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
        SELECT window_start, k, COUNT(*) FROM TUMBLE(TABLE a, DESCRIPTOR(t), INTERVAL '30' MINUTE)
        GROUP BY window_start, window_end, k;
        """);

    assertThat(Call.of(folder, "", "run --job ~/job.sql --per-key 0").out())
        .isEqualTo(Call.of(folder, "", "run --job ~/job.sql").out())
        .contains("2024-10-27T02:00:00,a,6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tumbling:10s", "session:1s", "sliding:20s/5s --lateness 1s"})
  void aRunConfirmsWhatTuneAdvises(String windows) {
    Random dice = new Random(1);
    StringBuilder rows = new StringBuilder("t,k\n");
    for (long now = 0; now < 1_000_000; now += 100) {
      int key = dice.nextInt(20);
      long lag = (key < 3 ? 600_000 : 0) + (long) (dice.nextExponential() * 3000);
      rows.append(now - lag).append(",k").append(key).append('\n');
    }
    String job = " - --time t --time-format epoch-ms --key k --window " + windows;

    Call tune =
        Call.of(
            folder, rows.toString(), "tune" + job + " --summary ~/tune.json --html ~/tune.html");
    Matcher settings = Pattern.compile("--per-key \\S+ --delay \\S+").matcher(tune.out());
    assertThat(settings.find()).as(tune.out()).isTrue();
    Call.of(
        folder, rows.toString(), "run" + job + " " + settings.group() + " --summary ~/run.json");

    JsonNode advice = Call.json(folder.resolve("tune.json"));
    assertThat(advice.get("findings").get(0).get("kind").asString()).isEqualTo("key_skew");
    assertThat(Call.json(folder.resolve("run.json")).get("late").asInt())
        .isEqualTo(advice.get("per_key").get("lost").asInt())
        .isBetween(1, 100);
    assertThat(folder.resolve("tune.html")).content().contains(settings.group());
  }
}
