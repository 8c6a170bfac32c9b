package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testkit.LocalKafka;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A follower that missed offsets 5 to 9 becomes the leader, and gives them to other records. */
@Timeout(240)
@Tag("extended")
class UncleanElectionTest {
  private static final String TOPIC = "orders";

  private static void send(LocalKafka cluster, long from, long to) throws Exception {
    try (KafkaProducer<String, String> producer = cluster.producer(Map.of())) {
      for (long event = from; event < to; event++) {
        producer.send(new ProducerRecord<>(TOPIC, BrokerTest.event(event))).get();
      }
    }
  }

  private static boolean elect(LocalKafka cluster, int node) throws Exception {
    cluster
        .admin()
        .electLeaders(ElectionType.UNCLEAN, Set.of(new TopicPartition(TOPIC, 0)))
        .partitions()
        .get();
    Node leader =
        cluster
            .admin()
            .describeTopics(List.of(TOPIC))
            .allTopicNames()
            .get()
            .get(TOPIC)
            .partitions()
            .get(0)
            .leader();
    return leader != null && leader.id() == node;
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  @Test
  void aTruncatedLogIsNoticedWhereverTheReaderWas() throws Exception {
    try (LocalKafka cluster = BrokerTest.cluster(3)) {
      String address = cluster.create(new NewTopic(TOPIC, Map.of(0, List.of(2, 3))));
      send(cluster, 0, 5);
      String atTheCut = Reader.positionAfter(address, 5);
      cluster.stop(3);
      send(cluster, 5, 6);
      String justPastTheCut = Reader.positionAfter(address, 6);
      send(cluster, 6, 10);
      String farPastTheCut = Reader.positionAfter(address, 10);
      String atLatest;
      String bounded;
      try (Reader latest = Reader.with(address, builder -> builder.start("latest"));
          Reader toTheEnd = Reader.with(address, KafkaInput.Builder::untilEnd)) {
        atLatest = latest.position();
        bounded = toTheEnd.position();
      }

      try (Reader running = Reader.from(address, "").readUpTo(10)) {
        cluster.stop(2);
        cluster.restart(3);
        BrokerTest.await(() -> elect(cluster, 3));
        send(cluster, 100, 101);
        try (Reader cutShort = Reader.with(address, KafkaInput.Builder::untilEnd)) {
          assertThatThrownBy(() -> cutShort.resumeFrom(bounded).readUpTo(10))
              .hasMessageContainingAll("had reached offset 10", "truncated");
        }
        send(cluster, 101, 108);

        assertThatThrownBy(() -> running.readUpTo(11)).hasMessageContaining("truncated to 5");
      }
      for (String position : List.of(justPastTheCut, farPastTheCut, atLatest)) {
        try (Reader refusing = Reader.from(address, position);
            Reader accepting = Reader.overGapsFrom(address, position)) {
          assertThatThrownBy(() -> refusing.readUpTo(1))
              .hasMessageContainingAll("partition 0", "truncated to 5", "with accept-gaps");
          assertThat(accepting.readUpTo(8).events).isEqualTo(range(100, 108));
          assertThat(accepting.gaps).hasSize(1);
        }
      }
      try (Reader unharmed = Reader.from(address, atTheCut)) {
        assertThat(unharmed.readUpTo(8).events).isEqualTo(range(100, 108));
      }
    }
  }
}
