package dev.tidemark.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.LocalKafka;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @Test
  void bounded() {
    assertThat(outputOf(BoundedExample::main))
        .containsExactly(
            "held by partition 1, which never delivered an event",
            "Watermark(1970-01-01T00:00:05Z)",
            "held by partition 1, which has been quiet for 40s",
            "Watermark(1970-01-01T00:00:55Z)",
            "idle: [1]");
  }

  @Test
  @Timeout(180)
  void consumerLoop(@TempDir Path folder) throws Exception {
    try (LocalKafka kafka = new LocalKafka(folder, 1, 0, LocalKafka.LIGHT)) {
      kafka.create(new NewTopic("clicks", 3, (short) 1));
      try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
        for (int second = 0; second < 7200; second++) {
          Future<?> unused =
              producer.send(
                  new ProducerRecord<>("clicks", second % 3, 1000L * second, null, "/home"));
        }
      }

      assertThat(
              outputOf(
                  none ->
                      ConsumerLoopExample.main(new String[] {kafka.servers(), "clicks", "7200"})))
          .containsExactly(
              "[1970-01-01T00:00:00Z, 1970-01-01T01:00:00Z) /home 3600",
              "[1970-01-01T01:00:00Z, 1970-01-01T02:00:00Z) /home 3600",
              "read 7200 = counted 7200 + late 0 + future 0 + malformed 0");
    }
  }

  @Test
  void periodic() {
    assertThat(outputOf(PeriodicExample::main))
        .containsExactly(
            "Watermark(1970-01-01T00:00:05.900Z)", "Watermark(1970-01-01T00:00:06.900Z)");
  }

  @Test
  void punctuated() {
    assertThat(outputOf(PunctuatedExample::main))
        .containsExactly(
            "every third event: Watermark(1970-01-01T00:00:15Z)",
            "ten-second boundary: Watermark(1970-01-01T00:00:10Z)",
            "own function: Watermark(1970-01-01T00:00:08Z)",
            "marker: Watermark(1970-01-01T00:00:02Z)");
  }

  @Test
  void lateEvents() {
    assertThat(outputOf(LateEventsExample::main))
        .containsExactly(
            "5000 ms late, accepted",
            "35000 ms late, dropped",
            "LateEventStats[acceptedCount=1, droppedCount=1, averageLatenessMs=5000.0]");
  }

  @Test
  void pipeline() {
    assertThat(outputOf(PipelineExample::main))
        .containsExactly(
            "[1970-01-01T00:00:00Z, 1970-01-01T00:01:00Z) /home 2",
            "late Click[millis=30000, page=/home, user=u3]: its window closed when the watermark reached 1970-01-01T00:01:00Z",
            "[1970-01-01T00:01:00Z, 1970-01-01T00:02:00Z) /docs 1",
            "[1970-01-01T00:01:00Z, 1970-01-01T00:02:00Z) /home 1",
            "read 5 = counted 4 + late 1 + future 0 + malformed 0");
  }

  @Test
  void dataflow(@TempDir Path folder) {
    Consumer<String[]> main = none -> DataflowExample.main(new String[] {folder.toString()});
    assertThat(outputOf(main)).containsExactly("stopping; run again to go on");
    assertThat(outputOf(main))
        .containsExactly(
            "o1 was paid",
            "north had no order for a minute at 1970-01-01T00:01:02Z",
            "o2 was not paid",
            "read 3 = counted 3 + late 0 + future 0 + malformed 0");
  }

  private static List<String> outputOf(Consumer<String[]> main) {
    PrintStream original = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      main.accept(new String[0]);
    } finally {
      System.setOut(original);
    }
    return captured.toString(UTF_8).lines().toList();
  }
}
