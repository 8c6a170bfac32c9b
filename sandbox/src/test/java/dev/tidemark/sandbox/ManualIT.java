package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.FreePort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's commands, job files and Java against the release archive. */
class ManualIT extends KafkaTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^    ((?:\\./tidemark|sqlite3) (?:.*\\\\\\n)*.*)");
  private static final Pattern PLACE = Pattern.compile("SNIPPET(?: (.*) => (.*))?");

  @TempDir static Path shared;
  private static Installed installed;

  @BeforeAll
  static void install() throws Exception {
    installed = Installed.from("flink-runner", shared);
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      for (String name : List.of("orders", "minutes", "flights", "clicks", "counts")) {
        kafka.create(new NewTopic(name, Map.of(0, List.of(1))));
        for (int minute = 10;
            minute < 60 && !List.of("minutes", "counts").contains(name);
            minute++) {
          producer
              .send(
                  new ProducerRecord<>(
                      name,
                      "{\"placed\":\"T\",\"scheduled\":\"T\",\"shop\":\"a\"}"
                          .replace("\"T\"", "\"2024-01-31T10:" + minute + ":00Z\"")))
              .get();
        }
      }
    }
  }

  private static String onThisBroker(String text) {
    return text.replaceAll("localhost:9092|127.0.0.1:19092", kafka.servers())
        .replace("--listen 9464", "--listen " + FreePort.find());
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
        .matcher(Files.readString(DOCS.resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(DOCS)) {
      return Stream.concat(
              Stream.of(Path.of("..", "README.md")),
              docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @TestFactory
  List<DynamicTest> commandsRun() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      COMMAND
          .matcher(Files.readString(page))
          .results()
          .map(found -> found.group(1))
          .forEach(
              command ->
                  tests.add(
                      DynamicTest.dynamicTest(
                          page.getFileName() + ": " + command, () -> runCommand(command))));
    }
    assertThat(tests).hasSizeGreaterThan(10);
    return tests;
  }

  private static void runCommand(String command) throws Exception {
    if (command.startsWith("sqlite3")) {
      Databases.execute(
          "jdbc:sqlite:" + shared.resolve(command.split(" ", -1)[1]),
          command.replaceAll(".*\"(.*)\"", "$1").split(";", -1));
    } else if (command.matches("(?s)./tidemark (run|watch) kafka.*")) {
      // It would go on for ever. Several pages have a folder called state.
      Process live = installed.start(onThisBroker(command).replace(" state", " topic-state"));
      Tidemark.await(live, () -> installed.printed().contains("ISO 8601"));
      live.destroy();
      assertThat(live.waitFor()).as(installed.printed()).isZero();
    } else {
      assertThat(installed.run(onThisBroker(command))).isNotBlank();
    }
  }

  @Test
  void theJobFileRuns() throws Exception {
    Files.writeString(shared.resolve("job.yaml"), blocks("jobs.md", "yaml").get(0));
    Files.writeString(shared.resolve("orders.csv"), "placed,id,shop\n2024-01-31T10:00:00Z,1,a\n");
    Files.writeString(
        shared.resolve("payments.jsonl"),
        "{\"at\":\"2024-01-31T10:01:00Z\",\"bank\":\"b\",\"order\":{\"id\":1},\"amount\":9.5}\n");

    assertThat(installed.run("./tidemark run --job job.yaml"))
        .contains("2024-01-31T11:00:00Z,1,9.5");
  }

  /** A page's blocks go into the places of its frame, where one may add a line before some text. */
  @ParameterizedTest
  @CsvSource({
    "library,42",
    "kafka,watermark",
    "flink,6 orders",
    "load,orders at 1970-01-01T00:00:01Z"
  })
  void javaRuns(String page, String expected) throws Exception {
    Iterator<String> blocks = blocks(page + ".md", "java").iterator();
    String program =
        PLACE
            .matcher(Files.readString(Path.of("src/test/resources/snippets", page + ".txt")))
            .replaceAll(
                place -> {
                  String block = blocks.next();
                  return Matcher.quoteReplacement(
                      place.group(1) == null
                          ? block
                          : block.replace(place.group(1), place.group(2) + "\n" + place.group(1)));
                });
    assertThat(blocks).isExhausted();
    Files.writeString(
        Files.createDirectories(shared.resolve(page)).resolve("Snippets.java"),
        onThisBroker(program));
    String jars =
        page.equals("flink")
            ? "HOME/flink/tidemark-flink-job.jar:HOME/flink/lib/*"
            : "HOME/lib/tidemark.jar";
    String classPath =
        " -cp '" + page + ":" + jars.replace("HOME", installed.home().toString()) + "' ";

    installed.run("\"$JAVA_HOME/bin/javac\" -proc:none" + classPath + page + "/Snippets.java");

    assertThat(installed.run("\"$JAVA_HOME/bin/java\"" + classPath + "Snippets"))
        .contains(expected);
  }

  @Test
  void noOtherPageHasJavaAndAllLinksLeadSomewhere() throws IOException {
    for (Path page : pages()) {
      String text = Files.readString(page);
      assertThat(text.contains("```java"))
          .as("%s has a frame for its Java", page)
          .isEqualTo(
              Files.exists(
                  Path.of(
                      "src/test/resources/snippets",
                      page.getFileName().toString().replace(".md", ".txt"))));
      for (MatchResult link :
          Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)").matcher(text).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).exists();
        if (link.group(2) != null) {
          assertThat(
                  Files.readAllLines(target).stream()
                      .filter(line -> line.startsWith("#"))
                      .map(
                          heading ->
                              heading
                                  .toLowerCase(Locale.ROOT)
                                  .replaceAll("^#+ |[^\\w -]", "")
                                  .replace(' ', '-')))
              .as("%s", page)
              .contains(link.group(2));
        }
      }
    }
  }

  @Test
  void theSmallerArchiveHasCompletionAndSaysWhereFlinkIs() throws Exception {
    Installed plain = Installed.from("cli", folder);
    String job = "./tidemark run --job examples/connections.yaml";

    assertThat(plain.run(job)).contains("counted");
    assertThat(plain.home().resolve("completion/tidemark.bash"))
        .content()
        .contains("--checkpoint-every", "rewind");
    assertThat(plain.start(job + " --runner flink").waitFor()).isEqualTo(2);
    assertThat(plain.printed()).contains("the tidemark-flink archive");
  }
}
