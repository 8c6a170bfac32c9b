package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Leaving a line out is never wrong, only slow, so these tests say which lines must be taken. */
class BlockScannersTest {
  @Test
  void delimitedRecordsAreTakenAroundLinesThatAreNotPlain() {
    String text =
        """
        1,x,plain
        2,"a, b","say ""hi"", Zoë"\r
        3,5" disk,stray quote
        4,, padded\s
        5,"two
        lines",x
        6,short
        # 7,a,comment
        8,"",""
        """;

    assertThat(
            scan(new DelimitedBlockScanner(',', Quoting.DEFAULT, 3, new int[] {0, 2}, false), text))
        .containsExactly("1|plain", "2|say \"hi\", Zoë", "4|padded", "8|");
  }

  @Test
  void jsonLinesAreTakenWhetherOrNotTheirShapeIsKnown() {
    String text =
        """
        {"t":1,"a":{"k":"x"}}
        {"t":2,"a":{"k":"Zo\\u00eb \\ud83d\\ude42\\ud83d \\"\\n"}}\r
        {"t":03,"a":{"k":"x"}}
        {"t":4,"a":null}
        {"t":5,"a":{"k":null}}
        {"t":6,"a":{"k":"x"}}}
        { "a": {"z": [1], "k": "y"}, "t": -7e1 }
        {"t":8,"a":{"k":"x"},"A":{"K":"less exact"}}
        """;
    List<WantedField> wanted = List.of(new WantedField("", "t"), new WantedField("", "a.k"));
    BlockScanner scanner = new JsonLinesScanner(wanted);

    for (int pass = 0; pass < 2; pass++) {
      assertThat(scan(scanner, text))
          .containsExactly("1|x", "2|Zoë 🙂? \"\n", "4|", "5|", "-7e1|y", "8|x");
    }
  }

  private static List<String> scan(BlockScanner scanner, String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    byte[] bytes = Arrays.copyOf(utf8, utf8.length + BlockScanner.SPARE_BYTES);
    ScannedBlock block = new ScannedBlock(2);
    block.reset(bytes);
    scanner.scan(bytes, 0, utf8.length, block);
    List<String> records = new ArrayList<>();
    for (int record = 0; record < block.size(); record++) {
      records.add(value(block.field(0), record) + "|" + value(block.field(1), record));
    }
    return records;
  }

  private static String value(FieldColumn field, int record) {
    int start = field.starts()[record];
    return new String(field.bytes(), start, field.ends()[record] - start, UTF_8);
  }
}
