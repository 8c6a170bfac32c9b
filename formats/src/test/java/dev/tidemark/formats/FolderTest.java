package dev.tidemark.formats;

import static dev.tidemark.formats.FolderRun.HEADER;
import static dev.tidemark.formats.FolderRun.piece;
import static dev.tidemark.formats.FolderRun.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.records.Format;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.data.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder or a glob that is read once to its end. */
class FolderTest {
  private static final ReadOptions OPTIONS = Read.options("time", "k", "v");
  private static final String NOON = "2024-01-01T12:00:00Z";

  @TempDir Path folder;

  private void write(String name, String text) throws IOException {
    write(name, text.getBytes(UTF_8));
  }

  private void write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).resolveSibling("."));
    Files.write(folder.resolve(name), bytes);
  }

  private Read read(ReadOptions options) {
    return new Read(options).files(folder);
  }

  private List<String> listed(String glob) {
    Folder found = Folder.of(folder.resolve(glob).toString(), FolderOptions.DEFAULT);
    return found.list().stream()
        .map(piece -> folder.relativize(found.pathOf(piece)).toString())
        .toList();
  }

  @Test
  void piecesComeInNaturalOrderWithoutHiddenOnes() throws IOException {
    List<String> ordered =
        List.of(
            "h=9/a",
            "h=10/a",
            "log/z",
            "log.csv",
            "log-2.csv",
            "p-002",
            "p-2",
            "p-10",
            "p-99999999999999999999998",
            "p-99999999999999999999999");
    for (String name : ordered) {
      write(name, "");
    }
    for (String hidden : List.of("_SUCCESS", ".p-1.crc", "_temporary/0/p-1", "h=9/.a")) {
      write(hidden, "");
    }
    assertThat(listed("")).isEqualTo(ordered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "*.csv | a.csv",
        "**/*.csv | a.csv d1/b.csv d1/e/c.csv d2/b.csv",
        "**.json | a.json",
        "d?/*.csv | d1/b.csv d2/b.csv",
        "d[1] | d1/b.csv d1/e/c.csv",
        "a.{csv,json} | a.csv a.json"
      })
  void aGlobGoesNameByName(String glob, String expected) throws IOException {
    for (String name : List.of("a.csv", "a.json", "_b.csv", "d1/b.csv", "d1/e/c.csv", "d2/b.csv")) {
      write(name, "");
    }
    assertThat(listed(glob)).containsExactly(expected.split(" "));
  }

  @Test
  void aLinkDoesNotMakeAPieceCountTwice(@TempDir Path elsewhere) throws IOException {
    write("a", "");
    Files.createSymbolicLink(folder.resolve("latest"), folder.resolve("a"));
    Files.createSymbolicLink(folder.resolve("more"), elsewhere);
    Files.createSymbolicLink(elsewhere.resolve("loop"), elsewhere);
    Files.createFile(elsewhere.resolve("b"));
    assertThat(listed("")).containsExactly("a", "more/b");
  }

  @Test
  void whatHasNoPiecesIsRefused() throws IOException {
    write("_SUCCESS", "");
    assertThatThrownBy(() -> read(OPTIONS)).hasMessageContaining("has no file to read");
    assertThatThrownBy(() -> new Read(OPTIONS).files(folder.resolve("*.csv")))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("no file matches");
    assertThatThrownBy(() -> new Read(OPTIONS).files(folder.resolve("nowhere/*.csv")))
        .hasMessageStartingWith("there is no folder");
  }

  @Test
  void piecesMayBeEmptyOrDifferInAllButTheirColumns() throws IOException {
    write("0", "");
    write("1", CompressedInputTest.member("gzip", ""));
    write("2", HEADER);
    write("3", CompressedInputTest.member("bzip2", "v;time;k\n1;" + NOON + ";a"));
    write("4", "2;" + NOON + ";b\n");
    write("5", "[]");
    write("6", CompressedInputTest.member("xz", "{\"time\":1704110400,\"v\":3}\n"));
    write("7", "{\"time\":1704110400,\"k\":\"d\"}\n");
    write("8", "\n");
    write("9", "k,v,time\ne,5,never\n");

    List<String> rows = read(OPTIONS).rows;

    assertThat(rows.subList(0, 4))
        .containsExactly(NOON + "|a|1", NOON + "|b|2", NOON + "||3", NOON + "|d|");
    assertThat(rows.get(4)).startsWith("malformed " + folder.resolve("9") + " line 2: 'never'");
  }

  @Test
  void aColumnThatIsMissingIsRefusedWithThePiece() throws IOException {
    write("1", piece(1));
    write("2", "time,v\n" + NOON + ",1\n");
    assertThatThrownBy(() -> read(OPTIONS))
        .hasMessageContaining("no 'k' in " + folder.resolve("2"));

    write("1", "{\"time\":1704110400,\"v\":3}\n");
    write("2", "{\"time\":1704110400}\n");
    assertThatThrownBy(() -> read(OPTIONS)).hasMessageContaining("no 'k' in");
  }

  @Test
  void onePieceSettlesTheDatesOfAllAndOneNoteSaysSo() throws IOException {
    write("1", "time,k,v\n01/02/2024,a,1\n");
    write("2", "v,k,time\n2,a,13/02/2024\n3,a,14/02/2024\n");
    write("3", "time,k,v\n01/03/2024,a,4\n");

    Read read = read(OPTIONS);

    assertThat(read.rows)
        .extracting(row -> row.substring(5, 10))
        .containsExactly("02-01", "02-13", "02-14", "03-01");
    assertThat(read.notices).singleElement().asString().contains("day first");
  }

  @Test
  void decimalMarksAndLocalTimesCarryOver() throws IOException {
    write("1", "time\tk\tv\n2024-10-27 02:55\ta\t1,5\n2024-10-27 02:58\ta\t1\n");
    write("2", "time\tk\tv\n2024-10-27 02:05\ta\t1,234\n");

    assertThat(read(Read.with(OPTIONS, null, "Europe/Paris")).rows)
        .endsWith("2024-10-27T01:05:00Z|a|1.234");
  }

  @Test
  void foldersGiveKeysValuesAndTimes() throws IOException {
    write("day=2024-01-02/K=a%2Fb+c%/v=1.5/1", "other\n" + "x\n".repeat(3));
    write("day=2024-01-03/k=__HIVE_DEFAULT_PARTITION__/2", "{\"v\":2,\"k\":\"own\"}\n");

    assertThat(read(Read.options("day", "k", "v")).rows)
        .containsExactly(
            "2024-01-02T00:00:00Z|a/b+c%|1.5",
            "2024-01-02T00:00:00Z|a/b+c%|1.5",
            "2024-01-02T00:00:00Z|a/b+c%|1.5",
            "2024-01-03T00:00:00Z||2");
    assertThat(
            new Read(Read.options("day", null, "v")).files(folder.resolve("day=2024-01-03")).rows)
        .containsExactly("2024-01-03T00:00:00Z|2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"CSV | a,1.5", "CSV | a,9,x,1.5", "JSON | {\"k\":\"a\",\"v\":1.5}"})
  void aDeclaredTableTakesItsTypesToTheFolders(Format format, String record) throws IOException {
    write("hour=07/site=__DEFAULT_PARTITION__/1", record + "\n");
    write("hour=08/site=lyon/1", record);
    TypedTable table =
        new TypedTable(format)
            .column("k", DataType.STRING)
            .column("hour", DataType.INT)
            .column("site", DataType.STRING)
            .column("v", DataType.DOUBLE);

    List<Object> rows =
        TypedTable.drain(
            InputFiles.replay(
                List.of(folder.toString()),
                InputStream.nullInputStream(),
                table.options(),
                table.heard.partitions,
                table.heard));

    assertThat(rows).hasToString("[[a, 7, null, 1.5], [a, 8, lyon, 1.5]]");
  }

  @Test
  void severalFoldersArePartitionsWhoseRowsNameTheirPieces() throws IOException {
    write("east/1", piece(1));
    write("west/1", HEADER + "never,2,2\n");

    Read read = new Read(OPTIONS).files(folder.resolve("east"), folder.resolve("west"));

    assertThat(read.rows)
        .contains("2024-01-01T00:00:00Z@east|1|12345")
        .anyMatch(row -> row.startsWith("malformed " + folder.resolve("west/1") + " line 2"));
  }

  @Test
  void thereMayBeMorePiecesThanNamedFiles() throws IOException {
    int count = InputPaths.MAX_FILES + 100;
    for (int key = 0; key < count; key++) {
      write("part-" + key, piece(key));
    }
    try (FolderRun run = new FolderRun(folder, false).start()) {
      assertThat(run.catchUp().keys())
          .isEqualTo(IntStream.range(0, count).mapToObj(String::valueOf).toList());
    }
  }
}
