package dev.tidemark.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The hand-written scanners against FastCSV and Jackson, on input that those write. */
class LibraryAgreementTest {
  private static final String[] PIECES = {
    "a",
    "bcdefghi",
    ",",
    ";",
    "\t",
    "\"",
    "\n",
    "\r\n",
    " ",
    "é",
    "😀",
    "\\",
    "#",
    "!",
    "\0",
    "\1",
    "{"
  };
  private static final String TIME = "2023-11-14T22:13:20Z";

  private static String text(Random dice) {
    int kinds = dice.nextBoolean() ? 2 : PIECES.length;
    return "x"
        + dice.ints(dice.nextInt(6), 0, kinds)
            .mapToObj(i -> PIECES[i])
            .collect(Collectors.joining())
        + "x";
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8})
  void delimited(int seed) throws IOException {
    Random dice = new Random(seed);
    char separator = ",;\t".charAt(seed % 3);
    int width = seed == 8 ? 150 : 2 + seed;
    StringWriter text = new StringWriter();
    try (CsvWriter writer =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .lineDelimiter(
                List.of(LineDelimiter.LF, LineDelimiter.CRLF, LineDelimiter.CR).get(seed / 3))
            .build(text)) {
      writer.writeRecord(IntStream.range(0, width).mapToObj(i -> "c" + i).toList());
      for (int row = 0; row < 60_000 / width; row++) {
        writer.writeRecord(
            IntStream.range(0, width).mapToObj(i -> i == 0 ? TIME : text(dice)).toList());
      }
    }
    int key = 1 + dice.nextInt(width - 1);
    List<String> expected =
        CsvReader.builder().fieldSeparator(separator).ofCsvRecord(text.toString()).stream()
            .skip(1)
            .map(record -> TIME + "|" + record.getField(key))
            .toList();

    assertAgrees(Read.options("c0", "c" + key, null), text.toString(), expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void json(boolean asLines) {
    Random dice = new Random(1);
    JsonMapper mapper = new JsonMapper();
    List<Map<String, Object>> records = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      records.add(
          Map.of(
              "at",
              TIME,
              text(dice),
              value(dice, 3),
              "in",
              Map.of(text(dice), value(dice, 2), "list", List.of(value(dice, 2), text(dice)))));
    }
    String text =
        asLines
            ? records.stream().map(mapper::writeValueAsString).collect(Collectors.joining("\n"))
            : mapper.writerWithDefaultPrettyPrinter().writeValueAsString(records);
    List<String> expected =
        records.stream()
            .map(mapper::<JsonNode>valueToTree)
            .map(tree -> TIME + "|" + tree.at("/in/list/1").asString())
            .toList();

    assertAgrees(Read.options("at", "in.list[1]", null), text, expected);
  }

  private static Object value(Random dice, int depth) {
    return switch (dice.nextInt(depth == 0 ? 4 : 6)) {
      case 0 -> text(dice);
      case 1 -> dice.nextLong();
      case 2 -> dice.nextGaussian() * 1e-9;
      case 3 -> dice.nextBoolean();
      case 4 -> Stream.generate(() -> value(dice, depth - 1)).limit(dice.nextInt(3)).toList();
      default -> Map.of("list", value(dice, depth - 1));
    };
  }

  private static void assertAgrees(ReadOptions options, String text, List<String> expected) {
    assertThat(Read.of(options, text).rows).isEqualTo(expected);
    assertThat(new Read(options).stream(Read.trickle(text.getBytes(UTF_8), 2)).rows)
        .isEqualTo(expected);
  }
}
