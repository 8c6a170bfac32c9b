package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.job.Windows;
import dev.tidemark.kafka.internal.cluster.ClientSettings;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import dev.tidemark.kafka.internal.sink.RecordLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** The build gives these tests a heap of 128 MiB. */
class LargeRecordsTest extends BrokerTest {
  @Test
  void recordsThatFarOutgrowTheHeapWhenUnpackedAreAllReadOnceAndInOrder() throws Exception {
    createTopic(3);
    String padding = " ".repeat(500_000);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("compression.type", "zstd"))) {
      for (long row = 0; row < 3000; row++) {
        boolean isLarge = row >= 1000 && row < 1900;
        Future<?> unused =
            producer.send(
                new ProducerRecord<>(
                    topic, (int) (row % 3), row, Long.toString(row), isLarge ? padding : ""));
      }
    }

    LongStream.Builder rows = LongStream.builder();
    try (KafkaInput<ConsumerRecord<byte[], byte[]>> input =
        KafkaInput.builder(address, record -> record).untilEnd().open()) {
      Pipeline<ConsumerRecord<byte[], byte[]>> pipeline =
          Pipeline.builder((ConsumerRecord<byte[], byte[]> record) -> record.timestamp())
              .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
              .window(Windows.parse("tumbling:1ms"))
              .aggregate(
                  Aggregate.count(),
                  result -> rows.add(result.start().toEpochMilli() * result.value()));
      while (input.poll(pipeline)) {
        assertThat(pipeline.ledger().behind()).isZero();
      }
      assertThat(pipeline.finish().counted()).isEqualTo(3000);
    }
    assertThat(rows.build().toArray()).isEqualTo(LongStream.range(0, 3000).toArray());
  }

  private void write(int bytes, Map<String, ?> client) {
    try (KafkaOutput output = KafkaOutput.open(address, properties(client))) {
      output.start(Optional.empty());
      output.send(null, new byte[bytes]);
      output.prepare();
      output.commit();
    }
  }

  @Test
  void aResultThatIsTooLargeIsRefusedWithTheSettingsThatLetItThrough() throws Exception {
    createTopic(1, Map.of("max.message.bytes", "10000"));
    assertThatThrownBy(() -> write(20_000, Map.of()))
        .hasMessageContainingAll("20,000 bytes", address, "max.message.bytes to at least 20128");
    assertThatThrownBy(() -> write(1_045_000, Map.of()))
        .hasMessageContainingAll("max.request.size", "at least 1045128");

    kafka
        .admin()
        .incrementalAlterConfigs(
            Map.of(
                new ConfigResource(ConfigResource.Type.TOPIC, topic),
                List.of(
                    new AlterConfigOp(
                        new ConfigEntry("max.message.bytes", "1045128"),
                        AlterConfigOp.OpType.SET))))
        .all()
        .get();
    TopicAddress where = TopicAddress.parse(address);
    await(() -> RecordLimit.bytesFor(where, ClientSettings.NONE) > 1_000_000);
    write(1_045_000, Map.of("max.request.size", "1045128"));
    await(() -> !committedValues(address).isEmpty());
    assertThat(committedValues(address)).singleElement().asString().hasSize(1_045_000);
  }

  @Test
  void smallResultsAreNotBatchedBeyondTheTopicsLimit() throws Exception {
    createTopic(1, Map.of("max.message.bytes", "2000"));
    try (KafkaOutput output =
        KafkaOutput.open(address, properties(Map.of("enable.idempotence", "false")))) {
      for (int result = 0; result < 100; result++) {
        output.send(null, new byte[500]);
      }
    }
    assertThat(committedValues(address)).hasSize(100);
  }
}
