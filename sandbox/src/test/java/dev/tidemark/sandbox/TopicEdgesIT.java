package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What a run does and says on topics with gaps, with large records, and with no records. */
class TopicEdgesIT extends KafkaTest {
  @Test
  void aGapIsRefusedAndOnceAcceptedIsInEverySummary() throws Exception {
    createTopic(1);
    send(0, 1);
    String job = "run " + address + SECONDS + " --out out.csv --checkpoint state --summary s.json";
    Live first = listen(job);
    first.await("/read", "1");
    first.process().toHandle().destroy();
    first.process().waitFor();
    send(0, 2, 3, 4);
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();

    Tidemark.Ended refused = run(job);
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("2 offsets will never be read", "--accept-gaps");

    int read = 2;
    for (String option : List.of(" --accept-gaps", "")) {
      Live resumed = listen(job + option);
      send(0, 10L * read);
      resumed.await("/read", Integer.toString(++read));
      resumed.process().toHandle().destroy();
      assertThat(resumed.process().waitFor()).isZero();
      assertThat(err())
          .contains("retention removed 2 unread offsets from partition 0")
          .doesNotContain("none lost");
      assertThat(Tidemark.json(folder.resolve("s.json")).get("gaps")).hasSize(1);
    }
    assertThat(Files.readAllLines(folder.resolve("out.csv")).get(1)).endsWith(",2");
  }

  @Test
  void largeRecordsPassASmallHeapAndAreCutToFitTheSideOutput() throws Exception {
    createTopic(1);
    String side = address;
    createTopic(2);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("compression.type", "zstd"))) {
      for (int row = 0; row <= 600; row++) {
        String value =
            row < 600
                ? "{\"t\":" + (100 + row) + ",\"pad\":\"" + "x".repeat(500_000) + "\"}"
                : "{\"t\":1,\"pad\":\"" + "\\\"".repeat(450_000) + "\"}";
        Future<?> unused =
            producer.send(new ProducerRecord<>(topic, row % 2, (long) row, null, value));
      }
    }

    Tidemark.Ended run =
        run("run " + address + SECONDS + " --until-end --checkpoint state --side-output " + side);
    assertThat(run.err()).contains("Read 601 rows: 600 counted", "1 late", "are cut");
    assertThat(run.status()).isZero();
    while (committedValues(side).isEmpty()) {
      Thread.onSpinWait();
    }
    assertThat(new JsonMapper().readTree(committedValues(side).get(0)).get("record").asString())
        .startsWith("{\"t\":1,")
        .endsWith("[cut from 900016 bytes]");
  }

  private Process startLeftJoin(String left, String right, String options) throws Exception {
    String input = "{from: '%s', time: t, time-format: epoch-s, delay: 0" + options + "}";
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        follow: true
        inputs:
          orders: %s
          payments: %s
        stages:
          paid: {left-join: [orders, payments], key: k, between: [0, 1s], columns: [k], out: out.csv}
        """
            .formatted(input.formatted(left), input.formatted(right)));
    return start("run --job job.yaml");
  }

  @Test
  void aLeftJoinWithAnEmptyTopicOrFileEmitsOrSaysWhatItWaitsFor() throws Exception {
    createTopic(2);
    String empty = address;
    createTopic(1);
    sendLater(0, null, "{\"t\":1,\"k\":\"a\"}");
    sendLater(0, null, "{\"t\":9,\"k\":\"b\"}");
    flush();
    Path emptyFile = Files.createFile(folder.resolve("payments.jsonl"));

    for (String right : List.of(empty, emptyFile.toString())) {
      Process run = startLeftJoin(address, right, ", idle: 500ms, advance-when-quiet: true");
      assertThat(awaitCounts(run, 2)).as(err()).containsExactly("a", "b");
      run.destroyForcibly().waitFor();
      Files.delete(folder.resolve("out.csv"));
    }

    Process waiting = startLeftJoin(address, empty, "");
    Tidemark.await(waiting, () -> err().contains("payments: joins and unions are waiting"));
    assertThat(err()).contains("has never delivered an event", "idle: DURATION");
  }
}
