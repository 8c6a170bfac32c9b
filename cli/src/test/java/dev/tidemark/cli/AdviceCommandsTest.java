package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
