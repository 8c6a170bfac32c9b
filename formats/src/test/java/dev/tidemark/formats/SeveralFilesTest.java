package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeveralFilesTest {
  private static final ReadOptions OPTIONS = Read.options("time", null, null);

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void areMergedByTimeAndEndOneByOne() throws IOException {
    Read read =
        new Read(OPTIONS)
            .files(
                file("a.csv", "time\n2024-01-01\nsoon\n2024-01-04\n"),
                file("b.jsonl", "{\"time\":\"2024-01-02\"}\n{\"time\":\"2024-01-03\"}\n"),
                file("empty.csv", ""));

    assertThat(read.rows)
        .map(row -> row.replaceAll("T00:00:00Z| /.*/|: .*", " "))
        .containsExactly(
            "end@empty.csv",
            "2024-01-01 @a.csv",
            "malformed a.csv line 3 ",
            "2024-01-02 @b.jsonl",
            "2024-01-03 @b.jsonl",
            "end@b.jsonl",
            "2024-01-04 @a.csv");
  }

  @Test
  void oneFilesDatesSettleAnothers() throws IOException {
    assertThat(
            new Read(OPTIONS)
                .files(file("a.csv", "time\n03/04/2024\n"), file("b.csv", "time\n13/04/2024\n"))
                .rows
                .get(0))
        .startsWith("2024-04-03");
  }

  @Test
  void longFilesLoseNoRow() throws IOException {
    Path[] files = new Path[3];
    for (int f = 0; f < files.length; f++) {
      files[f] =
          file(
              f + ".csv",
              "time\n"
                  + LongStream.range(0, 30_000)
                      .mapToObj(i -> (1_700_000_000 + i) + "\n")
                      .collect(Collectors.joining()));
    }

    assertThat(
            new Read(OPTIONS)
                .files(files).rows.stream().filter(row -> !row.startsWith("end")).toList())
        .hasSize(90_000)
        .isSorted();
  }

  @Test
  void theSameFileTwiceIsRefused() throws IOException {
    Path file = file("a.csv", "time\n");

    assertThatThrownBy(() -> new Read(OPTIONS).files(file, folder.resolve("./a.csv")))
        .hasMessageContaining("named twice");
  }
}
