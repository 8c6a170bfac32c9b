package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The NUL bytes that truncations and crashes leave, and those that end JSON records. */
@Timeout(60)
class NulBytesTest {
  private static final ReadOptions OPTIONS = Read.options("time", "host", null);
  private static final String T = "2024-01-31T10:00:00Z";
  private static final String OBJECT = "{\"time\":\"" + T + "\",\"host\":\"H\"}";
  private static final String REQUEST =
      "H - - [31/Jan/2024:10:00:00 +0000] \"GET / HTTP/1.1\" 200 1";
  private static final List<String> BOTH = List.of(T + "|a", T + "|b");

  @TempDir Path folder;

  private static String of(String host, String record) {
    return record.replace("H ", host + " ").replace("\"H\"", '"' + host + '"');
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 64, 9_500_000})
  void nulsBeforeALineAreSkipped(int count) throws IOException {
    String nuls = "\0".repeat(count);
    for (String text :
        List.of(
            nuls + "host,time\n" + "a," + T + "\n" + nuls + "b," + T + "\n",
            nuls + of("a", OBJECT) + "\n" + of("b", OBJECT) + "\n" + nuls,
            nuls + of("a", REQUEST) + "\n" + nuls + of("b", REQUEST) + "\n")) {
      Path file = Files.writeString(folder.resolve("app.log"), text);
      assertThat(Read.of(OPTIONS, text).rows).isEqualTo(BOTH);
      assertThat(Resumed.rowByRow(OPTIONS, file, false, 3)).isEqualTo(BOTH);
      assertThat(Resumed.rowByRow(OPTIONS, file, true, 2)).isEqualTo(BOTH);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 9_000_000})
  void aRecordThatBreaksOffInNulsSpoilsNoOther(int count) {
    for (String record : List.of(OBJECT, REQUEST)) {
      String cut = record.substring(0, record.length() - 3);
      Read read =
          Read.of(OPTIONS, of("a", record) + "\n" + cut + "\0".repeat(count) + of("b", record));
      assertThat(read.rows).hasSize(3).containsAll(BOTH);
      assertThat(read.rows.get(1)).contains("malformed line 2", "NUL");
      assertThat(read.records.get(1)).isEqualTo(cut);
    }
  }

  @Test
  void nulsThatFillACellStay() {
    String text = "host,name,time\na,x" + "\0".repeat(40) + "," + T + "\nb,y," + T + "\n";
    assertThat(Read.of(OPTIONS, text).rows).isEqualTo(BOTH);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\0", "\0\n"})
  void aNulEndsAJsonRecord(String end) throws IOException {
    String text = of("a", OBJECT) + end + "{\"time\":" + end + of("b", OBJECT) + end;
    List<String> rows = Read.of(OPTIONS, text).rows;
    assertThat(rows).hasSize(3).containsAll(BOTH);
    assertThat(rows.get(1)).startsWith("malformed line 2");
    Path file = Files.writeString(folder.resolve("gelf.log"), text);
    assertThat(Resumed.rowByRow(OPTIONS, file, true, 3)).isEqualTo(rows);
  }
}
