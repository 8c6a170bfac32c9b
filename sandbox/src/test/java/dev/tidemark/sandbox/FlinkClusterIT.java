package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.strategy.WatermarkStrategy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Jobs on a cluster of separate processes, reading from and writing to real brokers. */
@Timeout(300)
@Tag("extended")
class FlinkClusterIT extends KafkaTest {
  private static final long START = 1_700_000_000_000L;
  private static final WatermarkStrategy BUDGET = WatermarkStrategy.budget(0.01);

  private LocalFlink flink;
  private final Random dice = new Random(8);
  private final List<WatermarkGenerator> model =
      List.of(WatermarkGenerator.of(BUDGET), WatermarkGenerator.of(BUDGET));
  private final Map<Long, Long> sentByWindow = new TreeMap<>();
  private long clock = START;

  @BeforeEach
  void startFlink() throws Exception {
    flink = new LocalFlink(folder.resolve("flink"));
    flink.addTaskManager("first");
    flink.addTaskManager("second");
    flink.awaitSlots(2);
  }

  @AfterEach
  void stopFlink() {
    flink.close();
  }

  private void sendAt(int partition, long time) {
    long window = time - time % 1000;
    sentByWindow.merge(window, 1L, Long::sum);
    model.get(partition).observe(time, 0, window + 1000, false);
    sendLater(partition, null, "{\"t\":" + time + ",\"k\":\"k" + dice.nextInt(6) + "\"}");
  }

  private void sendStream(int rows, int disorderMillis) throws Exception {
    for (int row = 0; row < rows; row++) {
      clock += 10;
      sendAt(row % 2, clock - dice.nextInt(disorderMillis));
    }
    flush();
  }

  private long modelWatermark() {
    return model.stream()
        .mapToLong(each -> each.currentWatermark().timestamp())
        .min()
        .orElseThrow();
  }

  private static List<JsonNode> committed(String topicAddress) {
    return committedValues(topicAddress).stream().map(new JsonMapper()::readTree).toList();
  }

  private static long millis(JsonNode row, String field) {
    return Instant.parse(row.get(field).asString()).toEpochMilli();
  }

  /**
   * A row from long ago is late only if the watermark is still up, and its record says where that
   * was.
   */
  private void assertWatermarkIsTheModels(Process job, String lost, long probe) throws Exception {
    for (int tries = 0; ; tries++) {
      long time = probe + tries;
      long expected = modelWatermark();
      sendAt(0, time);
      flush();
      Callable<Optional<JsonNode>> found =
          () -> committed(lost).stream().filter(row -> millis(row, "event_time") == time).findAny();
      Tidemark.await(job, () -> found.call().isPresent());
      assertThat(job.isAlive()).as(err()).isTrue();
      long watermark = millis(found.call().orElseThrow(), "watermark");
      // The probe may overtake the other partition's last rows.
      if (watermark == expected || tries == 3) {
        assertThat(watermark).isEqualTo(expected);
        return;
      }
    }
  }

  @Test
  void aKilledTaskManagerAndAnotherParallelismLoseNothingAndKeepWhatWasLearned() throws Exception {
    createTopic(1);
    String results = address;
    createTopic(1);
    String lost = address;
    createTopic(2);
    String command =
        "run "
            + address
            + " --time t --key k --window tumbling:1s --budget 1% --out "
            + results
            + " --side-output "
            + lost
            + " --summary summary.json --checkpoint state --checkpoint-every 500ms --runner "
            + flink.address()
            + " --parallelism ";
    sendStream(6000, 4000);
    Process job = start(command + 2);
    Tidemark.await(job, () -> !committed(results).isEmpty());
    assertWatermarkIsTheModels(job, lost, START - 100_000);

    sendStream(2000, 4000);
    flink.kill("first");
    flink.addTaskManager("third");
    // Too few rows, and too orderly, for a new learner to arrive at the same delay.
    sendStream(100, 10);
    assertWatermarkIsTheModels(job, lost, START - 200_000);
    assertThat(clock - modelWatermark()).isGreaterThan(2000);
    String id = err().replaceAll("(?s).*Flink job (\\w+).*", "$1");
    assertThat(flink.get("/jobs/" + id + "/checkpoints").at("/counts/restored").asInt())
        .isPositive();

    job.destroy();
    assertThat(job.waitFor()).as(err()).isZero();
    job = start(command + 1);
    assertWatermarkIsTheModels(job, lost, START - 300_000);
    sendStream(100, 10);
    assertWatermarkIsTheModels(job, lost, START - 400_000);
    job.destroy();
    assertThat(job.waitFor()).as(err()).isZero();

    assertEveryClosedWindowAddsUp(committed(results), committed(lost));
    JsonNode summary = Tidemark.json(folder.resolve("summary.json"));
    assertThat(summary.get("read").asLong())
        .isEqualTo(sentByWindow.values().stream().mapToLong(count -> count).sum());
    assertThat(summary.get("late").asInt()).isEqualTo(committed(lost).size());
  }

  private void assertEveryClosedWindowAddsUp(List<JsonNode> results, List<JsonNode> lost) {
    assertThat(results.stream().map(row -> row.get("window_start") + " " + row.get("k")))
        .doesNotHaveDuplicates();
    Map<Long, Long> found = new TreeMap<>();
    results.forEach(
        row -> found.merge(millis(row, "window_start"), row.get("count").asLong(), Long::sum));
    lost.forEach(row -> found.merge(millis(row, "event_time") / 1000 * 1000, 1L, Long::sum));
    Map<Long, Long> closed = new TreeMap<>(sentByWindow);
    closed.keySet().removeIf(start -> start + 1000 > modelWatermark());
    assertThat(found).isEqualTo(closed);
  }

  @Test
  void theJobJarRunsUnderFlinksOwnClient() throws Exception {
    String options =
        Files.copy(Path.of("..", "examples", "flights-week.csv"), folder.resolve("flights.csv"))
            + " --time scheduled --key airport --window tumbling:1h --agg count,sum:miles --delay 1h --out "
            + folder;
    assertThat(run("run " + options + "/embedded.csv").status()).isZero();

    String printed =
        flink.flink(
            "run -p 2 "
                + Files.createSymbolicLink(folder.resolve("job.jar"), Path.of(LocalFlink.JOB_JAR))
                + " "
                + options
                + "/flink.csv");

    assertThat(printed).contains(" counted in ", " late ");
    assertThat(Files.readAllLines(folder.resolve("flink.csv")))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(folder.resolve("embedded.csv")));
  }
}
