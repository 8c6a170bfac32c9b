package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Browser;
import dev.tidemark.testkit.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;
import tools.jackson.databind.JsonNode;

/** Topics that are read as they grow: idleness, alignment, alerts, metrics and the page. */
class LiveTopicIT extends KafkaTest {
  private static final String TO_FILE = SECONDS + " --out out.csv";

  @Test
  void aSilentPartitionIsNamedAndAlertsAreRaisedAndCleared() throws Exception {
    createTopic(2);
    send(0, 1, 12, 25);
    Set<String> groups =
        kafka.admin().listGroups().all().get().stream()
            .map(group -> group.groupId())
            .collect(Collectors.toSet());
    Live watch = listen("watch " + address + SECONDS + " --alert-stall 2s --every 5s");
    JsonNode stalled = watch.await("/alerts", "never delivered");
    assertThat(stalled.at("/inputs/0/held_by").asString()).isEqualTo("1");
    assertThat(stalled.at("/inputs/0/remedy").asString()).contains("--idle");
    assertThat(stalled.at("/verdicts/0/message").asString())
        .startsWith("Stalled: ")
        .contains("partition 1");

    send(1, 30);
    watch.await(status -> status.get("alerts").isEmpty());
    send(0, 3);
    watch.await("/alerts", "late_rate");
    watch.await(status -> !status.get("alerts").toString().contains("late_rate"));
    watch.process().toHandle().destroy();

    assertThat(new String(watch.process().getInputStream().readAllBytes(), UTF_8))
        .containsPattern("^(Waiting for events|Stalled|Losing rows|Behind|Keeping up): ")
        .containsPattern("0 +1970-01-01T00:00:25Z +0 +caught up +<--");
    assertThat(watch.process().waitFor()).isZero();
    assertThat(err())
        .containsSubsequence(
            "alert: stall: ", "cleared: stall", "alert: late_rate: ", "cleared: late_rate");
    assertThat(kafka.admin().listGroups().all().get())
        .allMatch(group -> groups.contains(group.groupId()));
  }

  @Test
  void anIdlePartitionReleasesTheWatermarkAndTheOnesThatWaitForIt() throws Exception {
    createTopic(2);
    send(1, 8, 9, 10);
    send(0, 1, 100, 101, 102, 103, 200);
    Live run = listen("run " + address + TO_FILE + " --idle 4s --max-drift 30s");

    run.await("/inputs/0/partitions/0/state", "paused");
    assertThat(run.await("/inputs/0/held_by", "1").at("/inputs/0/partitions/0/state").asString())
        .isEqualTo("paused");
    assertThat(awaitCounts(run.process(), 3)).containsExactly("3", "1", "4");
  }

  @Test
  void aCrashBeforeTheFirstIntervalResumesFromWhatWasTheLatestThen() throws Exception {
    createTopic(1);
    send(0, 1);
    String call =
        "run " + address + TO_FILE + " --start latest --checkpoint state --checkpoint-every 1h";
    Live first = listen(call);
    first.await("/read", "0");
    first.process().destroyForcibly().waitFor();
    send(0, 2, 3, 12);

    assertThat(awaitCounts(start(call), 1)).containsExactly("2");
  }

  @Test
  void quietAdvanceClosesTheLastWindowAndANewPartitionIsFound() throws Exception {
    createTopic(1);
    send(0, 3, 8);
    Live run = listen("run " + address + TO_FILE + " --advance-when-quiet");
    assertThat(awaitCounts(run.process(), 1)).containsExactly("2");

    kafka
        .admin()
        .createPartitions(Map.of(topic, NewPartitions.increaseTo(2, List.of(List.of(1)))))
        .all()
        .get();
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      send(producer, 1, 5000);
    }
    assertThat(run.await("/counted", "3").at("/inputs/0/partitions/1/watermark").asString())
        .isEqualTo("1970-01-01T01:23:20Z");
  }

  @Test
  void aPartitionBehindAHangingTransactionIsNotIdle() throws Exception {
    createTopic(2);
    try (KafkaProducer<String, String> hanging = transaction("<b>hangs</b>")) {
      send(1, 1);
      send(hanging, 1, 2);
      send(1, 3);
      send(0, 4, 200);
      Live run =
          listen(
              "run "
                  + address
                  + TO_FILE
                  + " --idle 500ms --advance-when-quiet --alert-transaction 1s");
      run.await("/alerts", "hanging_transaction");
      JsonNode status = run.awaitStall();
      assertThat(status.at("/inputs/0/watermark").asString()).isEqualTo("1970-01-01T00:00:01Z");
      assertThat(status.at("/inputs/0/partitions/1/state").asString())
          .isEqualTo("behind_transaction");
      assertThat(status.at("/inputs/0/cause").asString())
          .contains("partition 1", "transaction '<b>hangs</b>'");

      hanging.commitTransaction();
      assertThat(awaitCounts(run.process(), 1)).startsWith("4");
      run.await(now -> now.get("alerts").isEmpty());
    }
  }

  @Test
  void theMetricsAreWellFormedAndTheRulesFireOnThem() throws Exception {
    String promtool = Prerequisites.need("promtool").toString();
    createTopic(1);
    send(0, 12, 1);
    Live watch = listen("watch " + address + SECONDS);
    watch.await(
        status ->
            status.get("read").asInt() == 2
                && status.at("/inputs/0/partitions/0/offsets").isObject());
    watch.get("metrics");
    String metrics = watch.get("metrics").body();
    Path scraped = Files.writeString(folder.resolve("metrics"), metrics);

    assertThat(metrics)
        .contains("tidemark_rows_total{fate=\"late\"} 1.0")
        .containsPattern("tidemark_kafka_log_end_offset\\{.*replica=\"1\".*} 2.0");
    assertThat(
            Pattern.compile("tidemark_\\w+")
                .matcher(Files.readString(Path.of("..", "monitor", "alerts.yml")))
                .results())
        .allSatisfy(name -> assertThat(metrics).contains(name.group() + "{"));
    for (String check :
        List.of(
            "check metrics",
            "check rules ../monitor/alerts.yml",
            "test rules src/test/resources/alerts-test.yml")) {
      Process tool =
          new ProcessBuilder((promtool + " " + check).split(" ", -1))
              .redirectInput(scraped.toFile())
              .redirectErrorStream(true)
              .start();
      String said = new String(tool.getInputStream().readAllBytes(), UTF_8);
      assertThat(tool.waitFor()).as(said).isZero();
    }
    assertThat(watch.get("other").statusCode()).isEqualTo(404);
    assertThat(err()).doesNotContain("WARNING");
  }

  @Test
  void thePageShowsTheHolderAndItsChartsAndKeepsTextAsText() throws Exception {
    ChromeDriver browser = Browser.chromium();
    createTopic(2);
    try (KafkaProducer<String, String> hanging = transaction("<img src=x onerror=alert(1)>")) {
      send(1, 1);
      send(hanging, 1, 2);
      send(0, 200);
      Live watch = listen("watch " + address + SECONDS + " --alert-transaction 1s --every 1h");
      watch.await("/alerts", "hanging_transaction");
      browser.get(watch.url());
      Tidemark.await(
          watch.process(),
          () ->
              browser.executeScript(Browser.COLOURED_PIXELS) instanceof List<?> charts
                  && charts.size() == 4
                  && charts.stream().allMatch(pixels -> (Long) pixels > 300));

      assertThat(
              browser.executeScript("return document.querySelector('.scroll tr.holder').innerText"))
          .asString()
          .containsPattern("^1 \\(holds\\)\\s+behind transaction");
      assertThat(browser.findElement(By.tagName("header")).getText())
          .contains("<img src=x onerror=alert(1)>");
      assertThat(browser.findElements(By.tagName("img"))).isEmpty();
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
          .allMatch(entry -> entry.getMessage().contains("getImageData"));

    } finally {
      browser.quit();
    }
  }
}
