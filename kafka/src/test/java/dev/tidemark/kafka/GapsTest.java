package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.internal.Stored;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Topics that lose records, or are replaced, while a job is down. */
@Tag("every-client")
class GapsTest extends BrokerTest {
  private void trim(int partition, long before) throws Exception {
    kafka
        .admin()
        .deleteRecords(
            Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
        .all()
        .get();
  }

  private String topicId() throws Exception {
    return kafka
        .admin()
        .describeTopics(List.of(topic))
        .allTopicNames()
        .get()
        .get(topic)
        .topicId()
        .toString();
  }

  @Test
  void retentionIsRefusedOrAcceptedButOnlyWhereItTookUnreadRecords() throws Exception {
    createTopic(1);
    send(0, 0, 1);
    String position = Reader.positionAfter(address, 2);
    send(0, 2, 3, 4);
    trim(0, 2);
    try (Reader whole = Reader.from(address, position)) {
      assertThat(whole.readUpTo(3).events).containsExactly(2L, 3L, 4L);
    }

    trim(0, 4);
    try (Reader refusing = Reader.from(address, position);
        Reader accepting = Reader.overGapsFrom(address, position)) {
      assertThatThrownBy(() -> refusing.readUpTo(1))
          .hasMessageContainingAll("2 offsets will never be read", "from offset 4", "onGap");
      assertThat(accepting.readUpTo(1).events).containsExactly(4L);
      assertThat(accepting.gaps).singleElement().asString().contains("2 offsets");
      send(0, 5);
      try (Reader afterwards = Reader.from(address, accepting.position())) {
        assertThat(afterwards.readUpTo(1).events).containsExactly(5L);
      }
    }
  }

  @Test
  void aPartitionThatWasAddedAndTrimmedIsAGap() throws Exception {
    createTopic(1);
    send(0, 0);
    String position = Reader.positionAfter(address, 1);
    kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
    try (KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      send(producer, 1, 10, 11, 12, 13);
    }
    trim(1, 3);

    try (Reader refusing = Reader.from(address, position);
        Reader accepting = Reader.overGapsFrom(address, position)) {
      assertThatThrownBy(() -> refusing.readUpTo(1))
          .hasMessageContainingAll("offset 0 of partition 1", "3 offsets will never be read");
      assertThat(accepting.readUpTo(1).events).containsExactly(13L);
      assertThat(accepting.gaps).hasSize(1);
    }
  }

  @Test
  void aTopicMadeAnewIsRefusedWithOrWithoutAnId() throws Exception {
    createTopic(1);
    send(0, 1, 2);
    String position = Reader.positionAfter(address, 2);
    String bytes =
        new String(Base64.getDecoder().decode(position.substring(2)), StandardCharsets.ISO_8859_1);
    String withoutId =
        "2:"
            + Base64.getEncoder()
                .encodeToString(
                    bytes
                        .replace(topicId(), Uuid.ZERO_UUID.toString())
                        .getBytes(StandardCharsets.ISO_8859_1));
    send(0, 3);
    try (Reader same = Reader.from(address, withoutId)) {
      assertThat(same.readUpTo(1).events).containsExactly(3L);
    }

    makeTopicAnew(7, 8, 9);
    assertThatThrownBy(() -> Reader.from(address, position)).hasMessageContaining("made again");
    try (Reader other = Reader.overGapsFrom(address, withoutId)) {
      assertThatThrownBy(() -> other.readUpTo(1)).hasMessageContaining("made again");
      assertThat(other.events).isEmpty();
    }
  }

  @Test
  void aPositionOfVersionOneGoesOn() throws Exception {
    createTopic(1);
    send(0, 1, 2, 3);
    String id = topicId();
    byte[] versionOne =
        Stored.toBytes(
            out -> {
              Stored.writeText(id, out);
              Stored.writeBytes(new byte[0], out);
              out.writeInt(1);
              out.writeLong(2);
              out.writeLong(Long.MAX_VALUE);
              out.writeBoolean(true);
              out.writeBoolean(false);
              out.write(new byte[3 * Long.BYTES]);
            });

    try (Reader reader =
        Reader.from(address, "1:" + Base64.getEncoder().encodeToString(versionOne))) {
      assertThat(reader.readUpTo(1).events).containsExactly(3L);
      assertThat(reader.position()).startsWith("2:");
    }
  }
}
