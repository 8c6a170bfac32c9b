package dev.tidemark.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A marker column keeps a reader from taking runs, so reading with and without one must agree. */
class ScannedRunTest {
  private static final List<String> ODD_CELLS =
      List.of(
          "",
          " 7",
          "x ",
          "a b",
          "\"q,\nq\"",
          "NA",
          "1e3",
          "-0.5",
          "é",
          "\t1",
          "#",
          "12345678901234567890.5",
          "!",
          "\u0001",
          "a,b");
  private static final List<String> ODD_LINES =
      List.of("", "# note", "k,t,v,p,m", "Total,,5,,", "\uFEFFa,2024-10-27 01:00:00,1,p,", "short");

  @Test
  void runsGiveTheRowsThatSingleRecordsGive() {
    for (int seed = 0; seed < 40; seed++) {
      Random dice = new Random(seed);
      String lineBreak = seed % 3 == 0 ? "\r\n" : "\n";
      StringBuilder text = new StringBuilder("k,t,v,p,m" + lineBreak);
      for (int row = 0; row < 3000; row++) {
        // The hour from two comes twice, which only the rows before can tell.
        String time =
            Instant.parse("2024-10-26T23:30:00Z")
                .plusSeconds(4L * row)
                .atZone(ZoneId.of("Europe/Paris"))
                .toLocalDateTime()
                .toString();
        String[] cells = {
          "key-" + dice.nextInt(100_000), time, dice.nextInt(999) + ".5", "p" + dice.nextInt(4), ""
        };
        boolean isOdd = row > 100 && dice.nextInt(5 + 10 * seed) == 0;
        if (isOdd) {
          cells[dice.nextInt(4)] = ODD_CELLS.get(dice.nextInt(ODD_CELLS.size()));
        }
        text.append(
            isOdd && dice.nextInt(4) == 0
                ? ODD_LINES.get(dice.nextInt(ODD_LINES.size()))
                : String.join(",", cells));
        text.append(isOdd && dice.nextInt(9) == 0 ? "\r" : lineBreak);
      }

      Read inRuns = read(text.toString(), null);
      Read singly = read(text.toString(), "m");

      assertThat(inRuns.rows).as("seed %d", seed).hasSizeGreaterThan(2500).isEqualTo(singly.rows);
      assertThat(inRuns.records).isEqualTo(singly.records);
    }
  }

  private static Read read(String text, String marker) {
    return Read.of(
        Read.with(
            ReadOptions.of(new Columns("t", null, "p", marker, List.of("k"), List.of("v"))),
            "iso",
            "Europe/Paris"),
        text);
  }
}
