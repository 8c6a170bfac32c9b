package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RunCommandTest {
  private static final String RUN = "run - --time t --time-format epoch-s --window tumbling:10s ";

  @TempDir Path folder;

  private Call run(String csv, String options) {
    return Call.of(folder, csv.replace(' ', '\n'), RUN + options);
  }

  private String text(String file) throws IOException {
    return Files.readString(folder.resolve(file)).replace("1970-01-01T", "");
  }

  @Test
  void aggregatesBySeveralKeysInOrder() {
    Call call =
        run(
            "t,a,b,x 1,k,z,0.1 2,k,z,0.2 3,k,z,NA 4,k,,1 5,j,z,",
            "--delay 0 --key a,3 --agg count,sum:x,min:x,max:x,avg:x");

    assertThat(call.out().lines())
        .containsExactly(
            "window_start,window_end,a,b,count,sum_x,min_x,max_x,avg_x",
            "00:00:00Z,00:00:10Z,j,z,1,,,,",
            "00:00:00Z,00:00:10Z,k,,1,1,1,1,1",
            "00:00:00Z,00:00:10Z,k,z,3,0.3,0.1,0.2,0.15");
    assertThat(call.err()).contains("Read 5 rows: 5 counted in 3 results, none lost.");
  }

  @Test
  void everyRowIsAccountedForInEveryOutput() throws IOException {
    Call call =
        run(
            "t,at,p 5,5,a 13,13,a 7,14,a =soon,15,a 900,16,a 20,20,b",
            "--delay 2s --arrival at --partition p --max-future 1m --out ~/out.jsonl --side-output ~/side.csv --summary ~/summary.json --watermarks ~/marks.csv");

    assertThat(text("side.csv").lines())
        .containsExactly(
            "row,reason,partition,event_time,watermark,detail,record",
            "3,late,a,00:00:07Z,00:00:11Z,line 4: its window closed when the watermark reached 00:00:10Z,\"7,14,a\"",
            "4,malformed,,,00:00:11Z,\"line 5: '=soon' in column 't' is not a time in epoch seconds; for another form, give --time-format\",\"'=soon,15,a\"",
            "5,future,a,00:15:00Z,00:00:11Z,line 6: 14m44s ahead of the clock,\"900,16,a\"");
    assertThat(text("marks.csv")).isEqualTo("row,watermark_ms\n1,3000\n2,11000\n");
    assertThat(text("out.jsonl"))
        .startsWith("{\"window_start\":\"00:00:00Z\",\"window_end\":\"00:00:10Z\",\"count\":1}\n");
    assertThat(Call.json(folder.resolve("summary.json")).toString())
        .contains(
            "\"read\":6,\"counted\":3,\"late\":1,\"future\":1,\"malformed\":1,\"partial\":0,\"behind\":1")
        .contains(
            "\"earliest_ms\":5000,\"latest_ms\":900000,\"watermark\":\"1970-01-01T00:00:11Z\",\"held_by\":\"a\"");
    assertThat(call.err()).contains("1 late (16.7%)", "side.csv", "held by partition a");
    assertThat(call.out()).isEmpty();
  }

  @Test
  void latenessAddsTheChangeColumn() {
    assertThat(run("t 5 13 7", "--delay 2s --lateness 5s").out())
        .contains("count,change\n", "00:00:10Z,1,insert\n", "00:00:10Z,2,update\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "steady | --budget 1% | The budget of 1% held.",
        "steady | --budget 1% --max-delay 1s | raise --max-delay",
        "burst | --budget 1% --partition p --idle 1m | came in bursts",
        "burst | --budget 1% --partition p --idle 1m | mostly from partition offline"
      })
  void theSummarySaysWhetherTheBudgetHeldAndWhyNot(String stream, String options, String says) {
    Random dice = new Random(1);
    StringBuilder csv = new StringBuilder("t,p");
    for (int now = 10_000; now < 20_000; now++) {
      boolean flushes = stream.equals("burst") && now > 19_500;
      csv.append(' ')
          .append(flushes ? (now - 9000) + ",offline" : (now - dice.nextInt(20)) + ",steady");
    }

    Call call = run(csv.toString(), options + " --summary ~/s.json");

    assertThat(call.err()).contains(says);
    assertThat(Call.json(folder.resolve("s.json")).get("budget_held").asBoolean())
        .isEqualTo(says.endsWith("held."));
  }

  @ParameterizedTest
  @CsvSource({"run, job.sql", "run, job.yaml", "tune, job.yml", "audit, job.sql"})
  void aJobGivenAsTheInputIsPointedToItsOption(String command, String file) {
    Call call = Call.of(folder, "", command + " ~/" + file);

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains(file + " is named like a job", "write --job before it");
  }

  @Test
  void calendarWindowsFollowTheZone() {
    Call call =
        Call.of(
            folder,
            "t\n2024-03-31 12:00\n",
            "run - --time t --window calendar:day --zone Europe/Paris --delay 0");

    assertThat(call.out()).contains("2024-03-30T23:00:00Z,2024-03-31T22:00:00Z,1");
  }

  @Test
  void aSeparatorAndAnEncodingCanBeGiven() throws IOException {
    Files.writeString(
        folder.resolve("in"), "t k\n1700000000 Łódź\n", Charset.forName("ISO-8859-2"));

    Call call =
        Call.of(
            folder,
            "",
            "run ~/in --separator space --encoding ISO-8859-2 --time t --key k --window tumbling:1s --delay 0");

    assertThat(call.out()).contains(",Łódź,1");
  }

  @Test
  void markersComeFromAColumn() throws IOException {
    run("t,last 1, 12,false 11,yes 30,0", "--watermark marker:last --watermarks ~/marks.csv");

    assertThat(text("marks.csv")).isEqualTo("row,watermark_ms\n3,11000\n");
  }

  @Test
  void aSilentPartitionIsNamedWithTheRemedy() {
    assertThat(run("t,p 1,a 25,a", "--delay 0 --partition p --partitions a,b").err())
        .contains("partition b, which never delivered", "--idle");
  }

  @ParameterizedTest
  @CsvSource({
    "a.csv --partition p, 1",
    "a.csv --partition p --partitions auto, 0",
    "a.csv ~/b.csv --partition p --partitions auto, 0"
  })
  void scanningForPartitionsWinsTheRaceAtTheStart(String input, int late) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t,p\n1,a\n100,a\n2,b\n");
    Files.writeString(folder.resolve("b.csv"), "t,p\n3,c\n");

    Call.of(
        folder, "", RUN.replace("- --time", "--time") + "--delay 0 --summary ~/s.json ~/" + input);

    assertThat(Call.json(folder.resolve("s.json")).get("late").asInt()).isEqualTo(late);
  }

  @Test
  void aFileThatEndsStopsHoldingTheWatermark() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t\n1\n");
    Files.writeString(folder.resolve("b.csv"), "t\n2\n50\n");

    Call.of(
        folder,
        "",
        "run ~/a.csv ~/b.csv --time t --time-format epoch-s --window tumbling:10s --delay 0 --summary ~/s.json");

    JsonNode summary = Call.json(folder.resolve("s.json"));
    assertThat(summary.get("watermark").asString()).endsWith("00:00:50Z");
    assertThat(summary.get("held_by").asString()).endsWith("b.csv");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--delay 5 | '--delay': '5' has no unit",
        "--strict | --delay 5s",
        "--budget 1 | like 1%",
        "--budget 1% --min-delay 2s --max-delay 1s | above the greatest",
        "--delay 1s --watermark every:3 | give only",
        "--delay 1s --delay 2s | only once",
        "--delay 0 --key nope | no 'nope'",
        "--delay 0 --agg median:t | not an aggregate",
        "--delay 0 --zone Mars | Europe/Paris",
        "--delay 0 --idle 0 | at least 1ms",
        "--delay 0 --partitions a | --partition",
        "--delay 0 --partition t --partitions auto | only a file",
        "--watermark marker | marker:COLUMN",
        "--delay 0 --latenes 1s | Did you mean --lateness",
        "--delay 0 ~/missing.csv | no file",
        "--delay 0 --out ~/no/such.csv | no folder",
        "--delay 0 --out ~/x.csv --summary ~/./x.csv | would overwrite --out"
      },
      quoteCharacter = '"')
  void aWrongCallSaysWhatToChangeAndTouchesNothing(String options, String remedy)
      throws IOException {
    Files.writeString(folder.resolve("kept.csv"), "kept");

    Call call = run("t 1", options + " --side-output ~/kept.csv");

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains(remedy).doesNotContain("\tat ");
    assertThat(text("kept.csv")).isEqualTo("kept");
  }

  @Test
  void anOutputNeverOverwritesTheInputEvenThroughALink() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "t\n1\n");
    Files.createSymbolicLink(folder.resolve("soft.csv"), input);
    Files.createLink(folder.resolve("hard.csv"), input);

    for (String output :
        List.of("--out ~/in.csv", "--side-output ~/soft.csv", "--summary ~/hard.csv")) {
      Call call =
          Call.of(folder, "", "run ~/in.csv --time t --window tumbling:1s --delay 0 " + output);
      assertThat(call.status()).isEqualTo(2);
      assertThat(call.err()).contains("would overwrite the input");
    }
    assertThat(input).hasContent("t\n1\n");
  }

  @Test
  void badDataFailsOnlyWhenStrictOrWhenNothingIsReadable() {
    assertThat(run("t 1 soon", "--delay 0").status()).isZero();
    assertThat(run("t 1 soon", "--delay 0 --strict"))
        .matches(call -> call.status() == 1 && call.err().contains("line 3: 'soon'"));
    assertThat(run("t soon", "--delay 0"))
        .matches(call -> call.status() == 1 && call.err().contains("no row could be read"));
  }

  @Test
  void usersTextCannotDriveTheTerminal() {
    assertThat(run("t 1 \u001B[2J", "--delay 0").err())
        .contains("\\u001b[2J")
        .doesNotContain("\u001B");
  }
}
