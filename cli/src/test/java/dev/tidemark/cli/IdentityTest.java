package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rows and keys count as the same. */
class IdentityTest {
  private static final String INPUT = "time: t, time-format: epoch-s, delay: 0";

  @TempDir Path folder;

  private Call run(String job) throws IOException {
    Files.writeString(folder.resolve("job.yaml"), job);
    return Call.of(folder, "", "run --job ~/job.yaml");
  }

  @Test
  void rowsWithoutAnIdAreNotEachOthersDuplicates() throws IOException {
    Files.write(
        folder.resolve("a.jsonl"),
        List.of(
            "{\"t\":1,\"id\":\"e1\",\"n\":1}",
            "{\"t\":2,\"id\":null,\"n\":2}",
            "{\"t\":3,\"n\":4}",
            "{\"t\":4,\"id\":\"e1\",\"n\":1}",
            "{\"t\":5,\"id\":null,\"n\":8}"));

    Call call =
        run(
            "inputs:\n  a: {from: a.jsonl, "
                + INPUT
                + "}\nstages:\n  once: {dedup: id, within: 1m}\n  all: {window: tumbling:10s, agg: [count, sum:n]}\n");

    assertThat(call.out()).endsWith(",4,15\n");
    assertThat(call.err()).contains("1 duplicate");
  }

  @ParameterizedTest
  @CsvSource({
    "7, 7.0, true",
    "7e0, 7, true",
    "7.50, 7.5, true",
    "7.0, 7.00, true",
    "7.0, 7.1, false",
    "7.0, 7.0, false"
  })
  void oneNumberInTwoSpellingsStaysApartWithAWarning(String first, String second, boolean warns)
      throws IOException {
    String a = "{\"t\":1,\"k\":" + first + "}\n";
    String b = "{\"t\":2,\"k\":" + second + "}\n";
    Files.writeString(folder.resolve("a.jsonl"), a);
    Files.writeString(folder.resolve("b.csv"), "t,k\n2," + second + "\n");

    Call grouped =
        Call.of(
            folder,
            a + b,
            "run - --time t --time-format epoch-s --key k --window tumbling:10s --delay 0");
    Call joined =
        run(
            "inputs:\n  a: {from: a.jsonl, "
                + INPUT
                + "}\n  b: {from: b.csv, "
                + INPUT
                + "}\nstages:\n  pairs: {join: [a, b], key: k, between: [0, 5s], columns: [k]}\n");

    assertThat(grouped.out().lines()).hasSize(first.equals(second) ? 2 : 3);
    for (Call call : List.of(grouped, joined)) {
      assertThat(call.err().contains("'" + first + "' and '" + second + "' are one number"))
          .as(call.err())
          .isEqualTo(warns);
    }
  }
}
