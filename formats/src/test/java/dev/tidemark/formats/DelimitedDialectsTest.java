package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.formats.records.LayoutOptions;
import dev.tidemark.formats.records.Quoting;
import dev.tidemark.formats.records.Quoting.Mark;
import dev.tidemark.job.internal.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Bare quotes, other quotes, escapes and R's row names. */
class DelimitedDialectsTest {
  private static final ReadOptions OPTIONS = Read.options("t", "k", "v");
  private static final String T = "2024-01-31T10:00:00Z";

  private static ReadOptions with(String quote, String escape) {
    return Read.with(
        OPTIONS,
        LayoutOptions.DETECT.withQuoting(
            new Quoting(
                quote == null ? null : Mark.parse(quote),
                escape == null ? null : Mark.parse(escape))));
  }

  /** Writes random keys with a writer of cells, and expects them back, whole and in a trickle. */
  private static void assertRoundTrip(
      ReadOptions options, char separator, List<String> parts, UnaryOperator<String> writer) {
    for (int seed = 0; seed < 30; seed++) {
      Random dice = new Random(seed);
      boolean isKeyLast = seed % 2 == 0;
      StringBuilder text =
          new StringBuilder((isKeyLast ? "t,v,k\n" : "t,k,v\n").replace(',', separator));
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 40; row++) {
        StringBuilder key = new StringBuilder();
        for (int left = dice.nextInt(4); left > 0; left--) {
          key.append(parts.get(dice.nextInt(parts.size())));
        }
        String value = key.toString().isBlank() ? "" : key.toString().strip();
        String cell = writer.apply(value);
        text.append(
            T + separator + (isKeyLast ? "" + row + separator + cell : cell + separator + row));
        text.append(seed % 3 == 0 ? "\r\n" : "\n");
        expected.add(T + "|" + value + "|" + row);
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      assertThat(Read.of(options, bytes).rows).as("seed " + seed).isEqualTo(expected);
      assertThat(new Read(options).stream(Read.trickle(bytes, seed)).rows).isEqualTo(expected);
    }
  }

  @Test
  void bareQuotesSwallowNoShortRows() {
    ReadOptions lenient = Read.with(OPTIONS, new LayoutOptions(null, null, null, false, true));
    String text = "t\tk\tv\nT\t\"kit\nT\tnut\nT\t12\"\t3\n".replace("T", T);

    assertThat(Read.of(lenient, text).rows)
        .containsExactly(T + "|\"kit|", T + "|nut|", T + "|12\"|3");
  }

  @Test
  void bareQuotesInTabSeparatedTextSwallowNoRows() {
    assertRoundTrip(OPTIONS, '\t', List.of("\"kit", "pipe 12\"x", "a", "\"best\" of"), key -> key);
    String text = "t\tk\tv\nT\t\"kit\t1\nT\tnut\t2\nT\t12\"\t3\nT\t\"\t4\nT\t\"\t5\nT\t\"open\t6\n";
    assertThat(Read.of(OPTIONS, text.replace("T", T)).rows)
        .map(row -> row.substring(T.length()))
        .containsExactly("|\"kit|1", "|nut|2", "|12\"|3", "|\"|4", "|\"|5", "|\"open|6");
  }

  @Test
  void quotedCellsInTabSeparatedTextMayStillSpanLines() {
    assertRoundTrip(
        OPTIONS,
        '\t',
        List.of("a", "\n", "\"", "b\n\tat c"),
        key -> '"' + key.replace("\"", "\"\"") + '"');
  }

  @Test
  void quotesAreWhatTheOptionSays() {
    assertRoundTrip(with("none", null), ',', List.of("\"", "a", "'", " "), key -> key);
    assertRoundTrip(
        with("'", null),
        ',',
        List.of("\"", "a", "'", ",", "\n"),
        key -> "'" + key.replace("'", "''") + "'");
    String twoRowsInOneCell = "t\tk\tv\nT\t\"a\t1\nT\tb\"\t2\n".replace("T", T);
    assertThat(Read.of(with("\"", null), twoRowsInOneCell).rows).hasSize(1);
  }

  @Test
  void readsWhatDatabasesExport() {
    List<String> parts = List.of("a", "\\", "N", "\t", "\n", "\r\n", "\"", ",");
    UnaryOperator<String> mysql = key -> key.replaceAll("[\\\\\t\n]", "\\\\$0");
    assertRoundTrip(
        with("none", "\\"), '\t', parts, key -> key.isEmpty() ? "\\N" : mysql.apply(key));
    assertRoundTrip(
        with("none", "\\"),
        '\t',
        parts,
        key ->
            key.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r"));
    assertRoundTrip(
        with(null, "\\"), ',', parts, key -> '"' + mysql.apply(key).replace("\"", "\\\"") + '"');
    assertThat(Read.of(with(null, "\\"), "t\tk\tv\n" + T + "\ta\t\\N\n\\.\n").rows)
        .containsExactly(T + "|a|");
  }

  @Test
  void namesTheOptionThatAFileNeeds() {
    String escape = Setting.ESCAPE.toString();
    assertThat(Read.of(OPTIONS, "t\tk\tv\n" + T + "\t\\N\t1\n").notices)
        .anyMatch(notice -> notice.contains(escape));
    List<String> rows =
        Read.of(OPTIONS, "t,k,v\nT,a\\,b,1\nT,\"a\" b,1\nT,a,\\N\n".replace("T", T)).rows;
    assertThat(rows.get(0)).contains("malformed", escape);
    assertThat(rows.get(1)).contains("malformed", Setting.QUOTE + " none");
    assertThat(rows.get(2)).contains("malformed", escape);
    assertThat(Read.of(OPTIONS, "t,k,v\n" + T + ",\"C:\\New\\\",1\n").notices)
        .noneMatch(notice -> notice.contains(escape));
  }

  @Test
  void rowNamesHaveNoCellInTheHeader() {
    for (String text :
        List.of(
            "\"t\";\"k\";\"v\"\n\"1\";T;\"a\";1\n\"t\";\"k\";\"v\"\n\"2\";T;\"b\";2\n\"3\";T;\"c\";3\n\"4\";T;\"d\";4\n",
            "k\tt\tv\nw\ta\tT\t1\nx\tb\tT\t2\ny\tc\tT\t3\nz\td\tT\t4\n",
            "k,v,end,t\n1,a,1,T,T\n2,b,2,T,T\n3,c,3,T,T\n4,d,4,T,T\n")) {
      Read read = Read.of(OPTIONS, text.replace("T", T));
      assertThat(read.rows).containsExactly(T + "|a|1", T + "|b|2", T + "|c|3", T + "|d|4");
      assertThat(read.notices).anyMatch(notice -> notice.contains("one cell short"));
    }
  }

  @Test
  void straySeparatorsAreNoRowNames() {
    for (String text :
        List.of(
            "t,k,v\n1706695200,7,12,5\n1706695201,8,13,5\n",
            "k,t,v\nSmith, J,T,1\nJones, K,T,2\n")) {
      assertThat(Read.of(OPTIONS, text.replace("T", T)).rows)
          .hasSize(2)
          .allMatch(row -> row.contains("4 cells"));
    }
    assertThat(Read.of(OPTIONS, "k;t;v\n1;T;5;\n2;T;6;\n".replace("T", T)).rows)
        .containsExactly(T + "|1|5", T + "|2|6");
  }
}
