package dev.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.internal.Stored;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** Writes what Kafka's Java producer refuses to, but older and other clients do. */
final class RawProducer {
  private static final short VERSION = 9;

  private RawProducer() {}

  static void sendWithoutTimestamp(String server, String topic) throws IOException {
    MemoryRecords records =
        MemoryRecords.withRecords(
            Compression.NONE, new SimpleRecord(-1, null, "{}".getBytes(UTF_8)));
    ProduceRequestData data = new ProduceRequestData().setAcks((short) 1).setTimeoutMs(10_000);
    data.topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic)
                .setPartitionData(
                    List.of(new ProduceRequestData.PartitionProduceData().setRecords(records))));
    ByteBuffer request =
        new ProduceRequest(data, VERSION)
            .serializeWithHeader(new RequestHeader(ApiKeys.PRODUCE, VERSION, "test", 1));
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(), Integer.parseInt(server.replaceAll(".*:", "")))) {
      byte[] bytes = new byte[request.remaining()];
      request.get(bytes);
      Stored.writeBytes(bytes, new DataOutputStream(socket.getOutputStream()));
      assertThat(Stored.readBytes(new DataInputStream(socket.getInputStream()))).isNotEmpty();
    }
  }
}
