package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options for exported tables and wrapped events, through each way to give a job. */
class ExportsTest {
  private static final String WINDOWS = " --window tumbling:1h --delay 0";
  private static final String DOCUMENT =
      "{\"data\":[[1706695200000,\"DE\",2],[1706695201000,\"NA\",3],[1706695202000,null,4]]}";

  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private String lastLine(String stdin, String command) {
    Call call = Call.of(folder, stdin, command);
    return call.out().lines().reduce((before, last) -> last).orElse(call.err());
  }

  @Test
  void onlyAnEmptyValueIsMissingForDistinct() {
    assertThat(lastLine(DOCUMENT, "run - --records data --time 1 --agg count,distinct:2" + WINDOWS))
        .endsWith(",3,2");
  }

  @Test
  void sqlNamesTheItemsOfAnArrayByPosition() {
    String query = "SELECT SUM(column3) FROM input WHERE column2 IS NOT NULL".replace(' ', '\t');
    assertThat(lastLine(DOCUMENT, "run - --records data --time 1 --delay 0 --sql " + query))
        .endsWith("5");
  }

  @Test
  void aCheckpointBelongsToItsEscapeAndItsRecords() throws IOException {
    write("in.tsv", "1706695200\t\"a\t\\N\n1706695201\tb\"\t7\n");
    String table =
        "run ~/in.tsv --time 1 --agg count,sum:3 --checkpoint ~/a --out ~/a.csv" + WINDOWS;
    Call.of(folder, "", table + " --quote none --escape \\");
    assertThat(Files.readString(folder.resolve("a.csv"))).endsWith(",2,7\n");
    assertThat(Call.of(folder, "", table + " --quote none").err()).contains("escape");

    write("in.json", DOCUMENT);
    String events = "run ~/in.json --time 1 --checkpoint ~/b --out ~/b.csv" + WINDOWS;
    Call.of(folder, "", events + " --records data");
    assertThat(Call.of(folder, "", events + " --records data[]").err()).contains("records");
  }
}
