package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Events within documents, JSON within strings, and rows that are arrays. */
@Timeout(60)
class JsonDocumentsTest {
  private static final JsonMapper JACKSON = JsonMapper.builder().build();
  private static final ReadOptions OPTIONS = Read.options("t", "k", "v");
  private static final String T = "2024-01-31T10:00:00Z";
  private static final String EVENT = json("{'t':'T','k':'a','v':1}");

  @TempDir Path folder;

  private static String json(String text) {
    return text.replace('\'', '"').replace("T", T);
  }

  private static String wrapped(String text) {
    return text.replace('\'', '"').replace("E", EVENT);
  }

  private static ReadOptions at(String path) {
    return OPTIONS.withRecords(path);
  }

  private static String randomDocuments(Random dice, boolean isPretty, List<String> rows) {
    StringBuilder text = new StringBuilder();
    for (int document = 0; document < 3; document++) {
      List<Object> pages = new ArrayList<>();
      for (int page = 1 + dice.nextInt(2); page > 0; page--) {
        List<Object> hits = new ArrayList<>();
        for (int hit = rows.isEmpty() ? 1 : dice.nextInt(4); hit > 0; hit--) {
          hits.add(Map.of("t", T, "k", "]}\"", "v", rows.size(), "hits", List.of(1)));
          rows.add(T + "|]}\"|" + rows.size());
        }
        pages.add(Map.of("a.hits", hits, "n", 12.5, "other", Map.of("a.hits", List.of("x"))));
      }
      Object root = Map.of("Pages", pages, "next", List.of(List.of(), true));
      text.append(
          (isPretty ? JACKSON.writerWithDefaultPrettyPrinter() : JACKSON.writer())
              .writeValueAsString(root));
      text.append(List.of("\n", "\r\n", "\n\n").get(dice.nextInt(3)));
    }
    return text.toString();
  }

  @Test
  void findsTheItemsHoweverTheDocumentsArriveAndAfterEveryCheckpoint() throws IOException {
    ReadOptions options = at("pages[].a.hits");
    for (int seed = 0; seed < 10; seed++) {
      List<String> rows = new ArrayList<>();
      String text = randomDocuments(new Random(seed), seed % 2 == 0, rows);
      assertThat(Read.of(options, text).rows).isEqualTo(rows);
      assertThat(new Read(options).stream(Read.trickle(text.getBytes(UTF_8), seed)).rows)
          .isEqualTo(rows);
      Path file = Files.writeString(folder.resolve(seed + ".json"), text);
      assertThat(Resumed.rowByRow(options, file, false, rows.size() + 1)).isEqualTo(rows);
      assertThat(Resumed.rowByRow(options, file, true, rows.size())).isEqualTo(rows);
    }
  }

  @Test
  void eachPieceOfAFolderMayBeADocument() throws IOException {
    Files.writeString(folder.resolve("1.json"), wrapped("{'r':[E,E]}"));
    Files.writeString(folder.resolve("2.json"), wrapped("{'r':[]}"));
    Files.writeString(folder.resolve("3.json"), wrapped("{'r':[\nE]}{'r':[E]}"));
    assertThat(Resumed.rowByRow(at("r"), folder, false, 5)).hasSize(4).containsOnly(T + "|a|1");
  }

  @Test
  void aDocumentMayBeLargerThanARecord() {
    String item = json("{'t':'T','k':'a','v':1,'pad':'" + "x".repeat(10_000) + "'}");
    String text = "{\"r\":[" + (item + ",").repeat(900) + item + "]}";
    assertThat(Read.of(at("r"), text).rows).hasSize(901);
    assertThatThrownBy(() -> Read.of(OPTIONS, text)).hasMessageContaining("give records");
  }

  @Test
  void setsAsideWhatIsNoEvent() {
    Read read = Read.of(at("r"), wrapped("{'r':[E,5]}\n{'r':[E,\n{'error':1}\n{'r':[E]}\n"));
    assertThat(read.records)
        .containsExactly(EVENT, "5", wrapped("{'r':[E,"), wrapped("{'error':1}"), EVENT);
    assertThat(read.rows.get(2)).startsWith("malformed line 2: unreadable JSON");
    assertThat(read.rows.get(3)).isEqualTo("malformed line 3: it has no array at 'r'");
    assertThat(Read.of(at("p[].r"), wrapped("{\n'p':[{'r':[E]},\n{},\n{'r':null}]}")).rows)
        .containsExactly(
            T + "|a|1",
            "malformed line 3: it has no array at 'p[].r'",
            "malformed line 4: it has no array at 'p[].r'");
  }

  @Test
  void aBrokenDocumentOfSeveralLinesStopsTheRead() {
    assertThatThrownBy(() -> Read.of(at("r"), wrapped("{\n'r':[E,\nE")))
        .hasMessageContaining("line 3")
        .hasMessageContaining("never closes");
    assertThatThrownBy(() -> Read.of(at("r"), wrapped("{\n'r':[E\nE]}")))
        .hasMessageContaining("line 3")
        .hasMessageContaining("',' or ']'");
  }

  @Test
  void advisesThePathToWrappedEvents() {
    for (String text : List.of("{'d':{'r':[E]}}", "{'d':{'r':[\nE,\nE\n]}}")) {
      for (ReadOptions wrong : List.of(OPTIONS, at("r"))) {
        assertThatThrownBy(() -> Read.of(wrong, wrapped(text)))
            .isInstanceOf(UsageException.class)
            .hasMessageEndingWith("give records d.r");
      }
    }
    assertThatThrownBy(() -> Read.of(OPTIONS, wrapped("[{'r':[E]}]")))
        .hasMessageEndingWith("give records '[].r'");
  }

  @Test
  void aPathGoesOnIntoAString() {
    String inner = JACKSON.writeValueAsString(Map.of("k", "é\"\n.", "v", "[1,2.5]"));
    String line = JACKSON.writeValueAsString(Map.of("log", inner + "\n", "t", T));
    String others = json("{'t':'T','log':'{cut'}\n{'t':'T','log':'[1]','log.k':'own'}\n");
    List<String> rows =
        Read.of(Read.options("t", "log.k", "log.v[1]"), (line + "\n" + others).repeat(50)).rows;
    assertThat(rows).hasSize(150).containsOnly(T + "|é\"\n.|2.5", T + "||", T + "|own|");
  }

  @Test
  void theItemsOfAnArrayAreColumnsByPosition() {
    ReadOptions options = Read.options("1", "2.k", "3");
    String first = "['T',{'k':'a'},1]";
    String second = "['T',{'k':'b'},'2']";
    for (String form : List.of("[1,2]", "1\n2\n", "[\n1,\n2\n]\n", "{'data':[1,2]}")) {
      String text = json(form.replace("1", "%1$s").replace("2", "%2$s").formatted(first, second));
      assertThat(Read.of(form.contains("data") ? options.withRecords("data") : options, text).rows)
          .containsExactly(T + "|a|1", T + "|b|2");
    }
    assertThatThrownBy(() -> Read.of(OPTIONS, json(first))).hasMessageContaining("position");
  }
}
