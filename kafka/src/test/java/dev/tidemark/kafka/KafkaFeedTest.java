package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.Aggregate;
import dev.tidemark.engine.Pipeline;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-client")
class KafkaFeedTest extends BrokerTest {
  private static final Duration POLL = Duration.ofMillis(20);

  /** One process of a consumer group. */
  private final class Member implements AutoCloseable {
    final ManualClock clock = new ManualClock(0);
    final KafkaConsumer<String, String> consumer = consumer("g-" + topic);
    final Pipeline<Long> pipeline =
        Pipeline.builder((Long time) -> time)
            .watermarks(WatermarkStrategy.bounded(Duration.ZERO))
            .live(clock)
            .idleTimeout(Duration.ofMinutes(1))
            .window(Windows.parse("tumbling:10ms"))
            .aggregate(Aggregate.count(), result -> {});
    final KafkaFeed<String, String, Long> feed =
        KafkaFeed.of(
            consumer,
            consumerProperties("g-" + topic),
            record -> Long.valueOf(record.value().replaceAll("\\D", "")),
            pipeline);

    Member() {
      consumer.subscribe(List.of(topic), feed);
    }

    long watermark() {
      return pipeline.currentWatermark().timestamp();
    }

    @Override
    public void close() {
      feed.close();
      consumer.close();
    }
  }

  private static void pollUntil(BooleanSupplier condition, Member... members) {
    while (!condition.getAsBoolean()) {
      for (Member member : members) {
        member.feed.poll(POLL);
        member.pipeline.tick();
      }
    }
  }

  @Test
  void nothingIsLateOrCountedTwiceAsPartitionsGoAndComeBack() throws Exception {
    createTopic(4);
    for (int time = 0; time < 20_000; time++) {
      sendLater(time % 4, null, event(time));
    }
    flush();
    try (Member first = new Member()) {
      pollUntil(() -> first.pipeline.ledger().read() == 20_000, first);
      assertThat(first.watermark()).isEqualTo(19_996);

      // Nothing has been committed, so the group would hand every record out again.
      try (Member second = new Member()) {
        pollUntil(
            () ->
                first.consumer.assignment().size() == 2 && second.consumer.assignment().size() == 2,
            first,
            second);
        for (TopicPartition kept : first.consumer.assignment()) {
          send(kept.partition(), 30_000);
        }
        pollUntil(() -> first.watermark() == 30_000, first, second);
      }

      pollUntil(() -> first.consumer.assignment().size() == 4, first);
      for (int partition = 0; partition < 4; partition++) {
        send(partition, 50_000 - 1000 * partition);
        long read = 20_003L + partition;
        pollUntil(() -> first.pipeline.ledger().read() >= read, first);
      }
      assertThat(first.watermark()).isEqualTo(47_000);
      assertThat(first.pipeline.finish())
          .hasToString("read 20006 = counted 20006 + late 0 + future 0 + malformed 0");
    }
  }

  @Test
  void onlyAPartitionThatIsCaughtUpGoesIdle() throws Exception {
    createTopic(3);
    send(0, 100);
    send(1, 7);
    try (KafkaProducer<String, String> open = transaction("open-" + topic)) {
      send(open, 1, 8);
      try (Member member = new Member()) {
        for (int minute = 0; minute < 20 || member.watermark() < 7; minute++) {
          member.clock.advance(Duration.ofMinutes(1));
          member.feed.poll(POLL);
          member.pipeline.tick();
        }
        assertThat(member.watermark()).isEqualTo(7);

        open.commitTransaction();
        while (member.watermark() < 100) {
          member.clock.advance(Duration.ofMinutes(1));
          member.feed.poll(POLL);
        }
        assertThat(member.pipeline.ledger().counted()).isEqualTo(3);
      }
    }
  }

  @Test
  void theRestOfAPollIsNotLostWhenTheUsersCodeThrows() throws Exception {
    createTopic(1);
    for (String value : List.of(event(1), "poison", event(2), event(3))) {
      sendLater(0, null, value);
    }
    flush();
    try (Member member = new Member()) {
      member.feed.onMalformed(
          (record, problem) -> {
            throw new IllegalStateException(record.value());
          });

      assertThatThrownBy(() -> pollUntil(() -> false, member)).hasMessage("poison");
      pollUntil(() -> member.watermark() == 3, member);
      assertThat(member.pipeline.finish())
          .hasToString("read 4 = counted 3 + late 0 + future 0 + malformed 1");
    }
  }
}
