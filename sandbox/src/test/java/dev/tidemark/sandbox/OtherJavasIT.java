package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.FreePort;
import dev.tidemark.testkit.Prerequisites;
import java.io.File;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The release archive on the other Javas that it promises to run on. Their homes are in the
 * environment variable OTHER_JAVA_HOMES, with colons between.
 */
@Timeout(600)
@Tag("extended")
class OtherJavasIT extends KafkaTest {
  private static final String SKETCHES =
      "run examples/flights-week.csv --time scheduled --window tumbling:30d --delay 1d --agg distinct:departed,p90:miles";

  private Installed installed;

  @Test
  void eachFeatureWorksAndWarnsOfNothing() throws Exception {
    String homes =
        Prerequisites.need(
            "OTHER_JAVA_HOMES", Optional.ofNullable(System.getenv("OTHER_JAVA_HOMES")));
    installed = Installed.from("flink-runner", folder);
    String sketches = results(installed.run("./tidemark " + SKETCHES));
    createTopic(1);
    for (String codec : List.of("gzip", "snappy", "lz4", "zstd")) {
      try (KafkaProducer<String, String> producer =
          kafka.producer(Map.of("compression.type", codec))) {
        send(producer, 0, 1);
      }
    }
    try (Connection source =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("from.db"));
        Statement statement = source.createStatement()) {
      statement.execute("CREATE TABLE t (id integer PRIMARY KEY, c integer)");
      statement.execute("INSERT INTO t VALUES (1, 1)");
    }

    for (String home : homes.split(File.pathSeparator, -1)) {
      Path own = Files.createTempDirectory(folder, "java");
      String checkpointed =
          SKETCHES + " --checkpoint-every 1000rows --checkpoint " + own.resolve("state");
      assertThat(results(run(home, checkpointed))).isEqualTo(sketches);
      assertThat(results(run(home, SKETCHES + " --runner flink"))).isEqualTo(sketches);
      assertThat(run(home, "run " + address + SECONDS + " --until-end")).contains("4 counted");
      assertThat(run(home, "offsets " + address)).contains("high watermark");
      assertThat(
              run(
                  home,
                  "tune examples/flights-week.csv --time scheduled --html "
                      + own.resolve("report.html")))
          .contains("Use a delay of");
      assertThat(
              run(
                  home,
                  "load --from from.db --table t --cursor c --id id --to " + own.resolve("to.db")))
          .contains("1 row");
      resumesTheReleasesSketches(home, own);
      servesItsStatus(home);
    }
  }

  private static String results(String printed) {
    return printed
        .lines()
        .filter(line -> line.startsWith("20"))
        .reduce(String::concat)
        .orElseThrow();
  }

  private String run(String home, String arguments) throws Exception {
    String printed = installed.run("env JAVA_HOME='" + home + "' ./tidemark " + arguments);
    assertThat(printed).as(home).doesNotContain("WARNING");
    return printed;
  }

  private void resumesTheReleasesSketches(String home, Path own) throws Exception {
    Path sample = Path.of("../cli/src/test/resources/checkpoint-format-1");
    Path copy = own.resolve("release");
    try (Stream<Path> files = Files.walk(sample)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(sample.relativize(file).toString()));
      }
    }
    assertThat(
            run(
                home,
                "run --job " + copy.resolve("job.yaml") + " --checkpoint " + copy.resolve("state")))
        .contains("resuming after row");
  }

  private void servesItsStatus(String home) throws Exception {
    int port = FreePort.find();
    Process watch =
        installed.start(
            "env JAVA_HOME='"
                + home
                + "' ./tidemark watch "
                + address
                + " --delay 0 --listen "
                + port);
    try {
      Tidemark.await(watch, () -> installed.printed().contains(":" + port));
      HttpClient client = HttpClient.newHttpClient();
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/metrics")).build();
      // The server is up before the job has figures to show.
      Tidemark.await(
          watch, () -> client.send(request, BodyHandlers.discarding()).statusCode() != 503);
      assertThat(client.send(request, BodyHandlers.ofString()).body()).contains("tidemark_");
    } finally {
      watch.destroyForcibly().waitFor();
    }
  }
}
