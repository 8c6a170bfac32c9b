package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs through job files, SQL and folders. */
class LogsTest {
  private static final String TRACES =
      """
      2024-04-03 13:20:00,200 ERROR lost link
      java.io.IOException: closed
      \tat shop.Net.read(Net.java:31)
      2024-04-03 13:40:00,300 INFO back
      """;

  @TempDir Path folder;

  @Test
  void aJobFileReadsAFolderOfStackTraces() throws IOException {
    Path host = Files.createDirectories(folder.resolve("logs/host=a"));
    Files.writeString(host.resolve("1.log"), TRACES);
    Files.writeString(host.resolve("2.log"), TRACES);
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        inputs:
          a: {from: logs, time: time, multiline: true, delay: 1h}
        stages:
          levels: {from: a, key: [host, level], window: 'tumbling:1h', out: levels.csv}
        """);

    assertThat(Call.of(folder, "", "run --job ~/job.yaml --strict").err()).contains("Read 4 rows");
    assertThat(Files.readString(folder.resolve("levels.csv"))).contains("a,ERROR,2", "a,INFO,2");
  }

  @Test
  void aQueryReadsAW3cLogByItsDateAndTime() throws IOException {
    Files.writeString(
        folder.resolve("iis.log"), "#Fields: date time sc-bytes\n2024-05-14 06:10:02 500\n");

    assertThat(query("iis.log --time date,time --delay 0", "select * from input"))
        .isEqualTo(
            "date,time,sc-bytes,\"date,time\"\n2024-05-14,06:10:02,500,2024-05-14T06:10:02Z\n");
  }

  @Test
  void aQuerySeesDockersPartsAsOneLine() throws IOException {
    String line = "{\"log\":\"%s\",\"stream\":\"stdout\",\"time\":\"2024-06-11T08:00:01Z\"}\n";
    Files.writeString(folder.resolve("c.log"), line.formatted("a") + line.formatted("b\\n"));

    assertThat(query("c.log --time time --delay 0", "select left(log, 2) l from input"))
        .isEqualTo("l\nab\n");
  }

  private String query(String input, String sql) {
    return Call.of(folder, "", "run ~/" + input + " --sql " + sql.replace(' ', '\t')).out();
  }

  @Test
  void whereNoRowCanBeReadTheMessageHasOptionsThatWork() {
    String tune = "tune - --window tumbling:1h --time time --multiline ";

    assertThat(Call.of(folder, TRACES, tune + "--format access-log").err())
        .contains("The first row is '2024-04-03 13:20:00,200 ERROR lost link'")
        .contains("try --format text-log --time time");
    assertThat(Call.of(folder, TRACES, tune + "--format text-log").status()).isZero();
  }
}
