package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Databases;
import dev.tidemark.testkit.FreePort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the manual's commands, job files and Java against the release archive. */
class ManualIT extends KafkaTest {
  private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");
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
                          .replace("\"T\"", "\"2024-01-31T10:" + minute + ":00\"")))
              .get();
        }
      }
    }
  }

  private static String onThisBroker(String text) {
    return text.replaceAll("localhost:9092|127.0.0.1:19092", kafka.servers())
        .replace("--listen 9464", "--listen " + FreePort.find());
  }

  /** Each page's commands run in order, in a folder of their own. */
  @ParameterizedTest
  @MethodSource("pagesWithCommands")
  void commandsPrintWhatThePageShows(ManualPage page) throws Exception {
    Installed here = installed.linkedInto(folder);
    for (ManualPage.Command command : page.commands()) {
      String printed = runCommand(here, onThisBroker(command.line()));
      for (Pattern shown : command.shownPatterns()) {
        assertThat(printed).as(command.line()).containsPattern(shown);
      }
    }
  }

  static List<ManualPage> pagesWithCommands() throws IOException {
    return ManualPage.all().stream().filter(page -> !page.commands().isEmpty()).toList();
  }

  private String runCommand(Installed here, String command) throws Exception {
    if (command.startsWith("sqlite3")) {
      // The driver stands in for the program, which few machines have.
      String[] words = command.split(" ", 3);
      String statements =
          words[2].startsWith("< ")
              ? Files.readString(folder.resolve(words[2].substring(2)))
              : words[2].replace("\"", "");
      Databases.execute(
          "jdbc:sqlite:" + folder.resolve(words[1]), statements.strip().split(";", 0));
      return "";
    }
    if (command.matches("(?s)./tidemark (run|watch) kafka.*")) {
      // It would go on for ever. The note on its times, which lack a zone, shows that it reads.
      Process live = here.start(command);
      Tidemark.await(live, () -> here.printed().contains("ISO 8601"));
      live.destroy();
      assertThat(live.waitFor()).as(here.printed()).isZero();
      return here.printed();
    }
    return here.run(command);
  }

  @Test
  void theJobFileRuns() throws Exception {
    Files.writeString(
        shared.resolve("job.yaml"), ManualPage.read("docs/jobs.md").blocks("yaml").get(0));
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
    Iterator<String> blocks = ManualPage.read("docs/" + page + ".md").blocks("java").iterator();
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

    installed.run(
        "\"$JAVA_HOME/bin/javac\" -J"
            + Installed.QUICK_START
            + " -proc:none"
            + classPath
            + page
            + "/Snippets.java");

    assertThat(
            installed.run(
                "\"$JAVA_HOME/bin/java\" " + Installed.QUICK_START + classPath + "Snippets"))
        .contains(expected);
  }

  @Test
  void noOtherPageHasJavaAndAllLinksLeadSomewhere() throws IOException {
    for (ManualPage page : ManualPage.all()) {
      String frame = page.file().getFileName().toString().replace(".md", ".txt");
      assertThat(!page.blocks("java").isEmpty())
          .as("%s has a frame for its Java", page)
          .isEqualTo(Files.exists(Path.of("src/test/resources/snippets", frame)));
      for (MatchResult link : LINK.matcher(page.text()).results().toList()) {
        Path target =
            link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(new ManualPage(target, Files.readString(target)).anchors())
              .as("a link in %s", page)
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
