package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times in two columns and without a year, in windows on a local clock. */
class LocalTimesTest {
  private static final String OPTIONS =
      " ~/in.csv --time day,at --year 2023 --zone Europe/Berlin --window tumbling:8h+6h@Europe/Berlin";

  @TempDir Path folder;

  @BeforeEach
  void writeInput() throws IOException {
    Files.write(
        folder.resolve("in.csv"),
        List.of(
            "day,at",
            "Dec 31,21:59",
            "Jan 1,05:59",
            "Mar 31,05:59",
            "Mar 31,06:01",
            "Mar 31,05:58"));
  }

  @Test
  void aJobFileAndOptionsGiveTheSameShifts() throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          a: {from: in.csv, time: 'day,at', year: 2023, zone: Europe/Berlin, delay: 5m}
        stages:
          shifts: {from: a, window: 'tumbling:8h+6h@Europe/Berlin', out: shifts.csv}
        """);

    Call.of(folder, "", "run --job ~/job.yaml");

    assertThat(Call.of(folder, "", "run" + OPTIONS + " --delay 5m").out())
        .isEqualTo(Files.readString(folder.resolve("shifts.csv")))
        .isEqualTo(
            """
            window_start,window_end,count
            2023-12-31T13:00:00Z,2023-12-31T21:00:00Z,1
            2023-12-31T21:00:00Z,2024-01-01T05:00:00Z,1
            2024-03-30T21:00:00Z,2024-03-31T04:00:00Z,2
            2024-03-31T04:00:00Z,2024-03-31T12:00:00Z,1
            """);
  }

  @Test
  void aCheckpointKnowsTheYearAndTheOffset() {
    String run = "run" + OPTIONS + " --delay 5m --checkpoint ~/state --out ~/out.csv";

    assertThat(Call.of(folder, "", run).status()).isZero();
    assertThat(Call.of(folder, "", run.replace("2023", "2022")).err()).contains("year", "2022");
    assertThat(Call.of(folder, "", run.replace("+6h", "+7h")).err()).contains("window", "+7h");
  }

  @Test
  void tuneAndAuditGoByTheShifts() {
    Call tune = Call.of(folder, "", "tune" + OPTIONS + " --budget 1%");
    Call.of(folder, "", "audit" + OPTIONS + " --engine flink --delay 1m --summary ~/s.json");

    assertThat(tune.out()).contains("--year 2023", "tumbling:8h+6h@Europe/Berlin --delay 1m");
    assertThat(Call.json(folder.resolve("s.json")).get("late").asInt()).isOne();
    assertThat(Call.of(folder, "", "audit" + OPTIONS + " --engine kafka-streams --delay 1m").err())
        .contains("aligns its windows to the epoch");
  }
}
