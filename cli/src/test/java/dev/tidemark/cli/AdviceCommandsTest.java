package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AdviceCommandsTest {
  private static final String FLIGHTS = "../examples/flights-week.csv --time scheduled";

  @TempDir Path folder;

  @Test
  void tuneNeedsOnlyTheTimeColumnAndAnswersFirst() {
    Call call = Call.of(folder, "", "tune " + FLIGHTS + " --summary ~/s.json");

    assertThat(call.out()).startsWith("Use a delay of ").contains("Flink SQL", "Kafka Streams");
    assertThat(Call.json(folder.resolve("s.json")).get("read").asInt()).isEqualTo(6181);
  }

  @Test
  void theCommandThatTunePrintsKeepsToTheBudget() {
    Call tune =
        Call.of(
            folder,
            "",
            "tune "
                + FLIGHTS
                + " --partition airport --partitions auto --key carrier,airport --window tumbling:1h --budget 2%");
    String printed =
        tune.out()
            .lines()
            .filter(line -> line.startsWith("    tidemark run"))
            .findFirst()
            .orElseThrow();

    Call.of(folder, "", printed.replace("    tidemark ", "") + " --summary ~/s.json");

    JsonNode summary = Call.json(folder.resolve("s.json"));
    assertThat(summary.get("late").asInt()).isBetween(90, 6181 * 2 / 100);
  }

  @Test
  void thatCommandNamesEveryInputFile() throws IOException {
    StringJoiner files = new StringJoiner(" ");
    for (int i = 0; i < 25; i++) {
      files.add(Files.writeString(folder.resolve(i + ".csv"), "t\n1700000000\n").toString());
    }

    assertThat(Call.of(folder, "", "tune " + files + " --time t").out())
        .contains("tidemark run " + files + " --time t");
  }

  @Test
  void piecesOfOneStreamAreAdvisedOnAsThatStream() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("../examples/flights-week.csv"));
    StringJoiner files = new StringJoiner(" ");
    for (int from : new int[] {4001, 1, 2001}) {
      List<String> piece =
          new ArrayList<>(lines.subList(from, from == 4001 ? lines.size() : from + 2000));
      piece.add(0, lines.get(0));
      files.add(Files.write(folder.resolve("part-" + from), piece).toString());
    }
    String job = " --window tumbling:1h --engine flink --summary ~/s.json";
    Call.of(folder, "", "tune " + FLIGHTS + job);
    JsonNode whole = Call.json(folder.resolve("s.json"));

    Call tune = Call.of(folder, "", "tune " + files + " --time scheduled" + job);
    JsonNode pieces = Call.json(folder.resolve("s.json"));
    Call.of(
        folder,
        "",
        "audit "
            + files
            + " --time scheduled --delay "
            + pieces.get("recommended_delay_ms")
            + "ms"
            + job);

    assertThat(tune.out())
        .startsWith("These files are pieces")
        .containsPattern("cat \\S+part-1 \\S+part-2001 \\S+part-4001 \\| tidemark run - ");
    assertThat(pieces.at("/after_remedies/delay_ms")).isEqualTo(whole.get("recommended_delay_ms"));
    assertThat(Call.json(folder.resolve("s.json")).get("late")).isEqualTo(pieces.get("lost"));
  }

  @Test
  void aGrowingBacklogGetsNoRecommendation() {
    StringBuilder rows = new StringBuilder("t,at\n");
    for (long i = 0; i < 3000; i++) {
      rows.append(1_700_000_000 + i - (i % 4 == 0 ? 0 : i / 10))
          .append(',')
          .append(1_700_000_000 + i)
          .append('\n');
    }

    assertThat(Call.of(folder, rows.toString(), "tune - --time t --arrival at").out())
        .startsWith("The backlog keeps growing, so no fixed delay will last")
        .doesNotContain("recommended", "Use a delay");
  }

  @Test
  void auditTakesAnIdleTimeoutOnTheClockOfArrivals() {
    String rows = "t,at,p\n1,1,a\n2,2,b\n30,3,b\n31,90,b\n3,91,a\n";
    String audit =
        "audit - --time t --time-format epoch-s --arrival at --partition p --engine flink --window tumbling:10s --delay 0";

    assertThat(Call.of(folder, rows, audit).err()).contains("would lose 0 of 5");
    assertThat(Call.of(folder, rows, audit + " --idle 1m").err())
        .contains("would lose 1 of 5", "goes idle after 1m");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --time-format iso"})
  void aBadArrivalColumnPointsToItsOwnOption(String format) {
    Call call =
        Call.of(
            folder,
            "t,at\n2024-01-31T10:00:00Z,31 at ten\n",
            "tune - --time t --arrival at" + format);

    assertThat(call.err()).contains("--arrival-format").doesNotContain("--time-format");
  }

  @Test
  void auditListsTheRowsAndItsAssumptions() {
    Call call =
        Call.of(
            folder,
            "t\n5\n13\n7\n",
            "audit - --time t --time-format epoch-s --engine kafka-streams --window tumbling:10s --delay 2s");

    assertThat(call.out().lines().skip(1))
        .singleElement()
        .asString()
        .startsWith("3,late,,00:00:07Z,00:00:11Z");
    assertThat(call.err()).contains("Kafka Streams would lose 1 of 3 rows", "Assumed: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "audit --engine spark --window session:1m --delay 0 | 2 | not modelled",
        "audit --window tumbling:1m --delay 0 | 2 | --engine",
        "audit --engine spark --idle 1m | 2 | leave out --idle",
        "audit --engine beam | 2 | not an engine",
        "tune --batch 5 | 2 | --engine spark",
        "tune | 1 | no row to learn from"
      })
  void refusalsSayWhy(String command, int status, String why) {
    Call call = Call.of(folder, "t\n", command + " - --time t");

    assertThat(call.status()).isEqualTo(status);
    assertThat(call.err()).contains(why);
  }
}
