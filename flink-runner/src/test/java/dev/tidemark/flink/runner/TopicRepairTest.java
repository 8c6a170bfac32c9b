package dev.tidemark.flink.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.runtime.JobRunner;
import dev.tidemark.runtime.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A live job from a topic to a table loses rows and is changed, and then its table is repaired. */
class TopicRepairTest extends BrokerTest {
  private static final int WINDOW_SECONDS = 10;

  private final Random dice = new Random(1);

  /** By each window's start, the sum of all its rows. */
  private final Map<Long, Long> model = new TreeMap<>();

  private String topic = "";

  @ParameterizedTest
  @ValueSource(strings = {"runner: embedded", "runner: flink"})
  void theRepairedTableIsTheModels(String runner) throws Exception {
    topic = createTopic(1, Map.of());
    sql("CREATE TABLE sums (window_start TEXT, window_end TEXT, count INT, sum_v INT)");
    sql("CREATE UNIQUE INDEX windows ON sums (window_start, window_end)");
    String first = runner + "\ndelay: 0\n";
    String second = runner + "\nbudget: 5%\nmax-delay: 2s\nsender: host\nagg: [count, 'sum:v']\n";

    runLive(first, 0, 105);
    assertThatThrownBy(() -> job(second + "checkpoint: state\n").run())
        .hasMessageContaining("add accept-changes");
    RunResult changed = runLive(second + "accept-changes: true\n", 106, 205);

    assertThat(changed.ledger().read()).isEqualTo(206);
    assertThat(changed.ledger().late()).isPositive();
    assertThat(sql("SELECT COUNT(*) FROM sums GROUP BY window_start")).containsOnly("1");
    assertThat(sql("SELECT COUNT(*) FROM sums WHERE sum_v IS NULL")).containsExactly("11");

    RunResult repair = job(second + "between: [1970-01-01, 1970-01-01T00:03:20Z]\n").run();

    assertThat(repair.ledger().late()).isZero();
    assertThat(repair.ledger().filtered()).isEqualTo(6);
    assertThat(sql("SELECT sum_v FROM sums ORDER BY window_start"))
        .isEqualTo(model.values().stream().limit(20).map(String::valueOf).toList());
  }

  private JobRunner job(String settings) throws Exception {
    String text =
        """
        input: %s
        time: t
        time-format: epoch-s
        window: tumbling:%ds
        out: jdbc:sqlite:%s
        into: sums
        """
            .formatted(addressOf(topic), WINDOW_SECONDS, folder.resolve("r.db"));
    Path file = Files.writeString(folder.resolve("job.yaml"), text + settings);
    return JobRunner.builder(file).onNote(note -> {}).onWarning(warning -> {}).build();
  }

  /** Sends a row for each of those seconds, and stops the job once it has taken them all in. */
  private RunResult runLive(String settings, int first, int last) throws Exception {
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      for (int second = first; second <= last; second++) {
        // On Flink, only a row behind the restored watermark is sure to be late.
        boolean isLate =
            second == 110 || (second % 100 > 30 && second % 100 < 90 && dice.nextInt(8) == 0);
        long time = isLate ? second - 25 : second;
        long value = dice.nextInt(100);
        model.merge(time - time % WINDOW_SECONDS, value, Long::sum);
        String row = "{\"t\":%d,\"host\":\"h%d\",\"v\":%d}".formatted(time, second % 3, value);
        var unused = producer.send(new ProducerRecord<>(topic, row));
      }
    }
    JobRunner job = job(settings + "checkpoint: state\ncheckpoint-every: 200ms\n");
    CompletableFuture<RunResult> result =
        CompletableFuture.supplyAsync(job::run, task -> new Thread(task).start());
    while (!result.isDone() && sql("SELECT count FROM sums").size() < last / WINDOW_SECONDS) {
      Thread.sleep(20);
    }
    job.stop();
    return result.get();
  }

  /** The first column of the statement's rows, if it has any. */
  private List<String> sql(String statement) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("r.db"));
        var run = database.createStatement()) {
      if (run.execute(statement)) {
        for (ResultSet rows = run.getResultSet(); rows.next(); ) {
          cells.add(rows.getString(1));
        }
      }
    }
    return cells;
  }
}
