package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class HelpTest {
  private static final int LINES_OF_A_SCREEN = 45;

  static final List<String> COMMANDS =
      List.of(
          "run",
          "tune",
          "audit",
          "watch",
          "offsets",
          "load",
          "load marks",
          "load history",
          "load rewind",
          "load verify",
          "completion");

  private static String printed(String arguments) {
    Call call = Call.of(Path.of("."), "", arguments);
    assertThat(call.status()).as(call.err()).isZero();
    return call.out();
  }

  @ParameterizedTest
  @FieldSource("COMMANDS")
  void helpFitsAScreenAndBeginsWithExamples(String command) {
    String help = printed(command + " --help");

    assertThat(help.lines())
        .hasSizeLessThanOrEqualTo(LINES_OF_A_SCREEN)
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
    assertThat(help.split("\n\n", -1)[1]).startsWith("Examples:").contains("tidemark " + command);
  }

  @Test
  void rarerOptionsAreBehindHelpAll() {
    assertThat(printed("run --help"))
        .contains("--budget", "--help-all")
        .doesNotContain("--encoding");
    assertThat(printed("run --help-all")).contains("--budget", "--encoding");
  }

  @Test
  void theReferenceIsWhatHelpAllPrints() throws IOException {
    StringBuilder page =
        new StringBuilder(
            """
            # Reference

            Every command and option, as `--help-all` prints it. The [README](../README.md#manual) lists the pages that explain them.

            ```text
            %s```
            """
                .formatted(printed("--help-all")));
    Map<String, String> firstCommandWithSection = new HashMap<>();
    for (String command : COMMANDS) {
      page.append("\n## `tidemark " + command + "`\n\n```text");
      for (String section : printed(command + " --help-all").strip().split("\n\n", -1)) {
        String first = firstCommandWithSection.putIfAbsent(section, command);
        String heading = section.lines().findFirst().orElseThrow();
        boolean isRepeated = first != null && heading.endsWith(":");
        page.append("\n" + (isRepeated ? heading + " as for " + first + "." : section) + "\n");
      }
      page.append("```\n");
    }
    Path made =
        Files.writeString(Files.createDirectories(Path.of("target")).resolve("reference.md"), page);

    assertThat(Path.of("..", "docs", "reference.md"))
        .as("copy cli/target/reference.md into docs")
        .hasSameTextualContentAs(made);
  }
}
