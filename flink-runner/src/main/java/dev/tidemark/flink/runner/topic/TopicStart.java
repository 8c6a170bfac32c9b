package dev.tidemark.flink.runner.topic;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.kafka.internal.source.AssignedPartition;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a job's first run settles about a topic, and its later runs keep to.
 *
 * @param position where the embedded engine would begin, which also says which topic it is, and
 *     where a bounded read ends
 * @param layout the state of a decoder; empty if the topic had no records to go by
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record TopicStart(byte[] position, byte[] layout) implements Serializable {
  List<PartitionSplit> splits(String topic) {
    List<byte[]> positions = AssignedPartition.positionsIn(position);
    return IntStream.range(0, positions.size())
        .mapToObj(partition -> new PartitionSplit(topic, partition, positions.get(partition)))
        .toList();
  }

  public void write(DataOutput out) throws IOException {
    Stored.writeBytes(position, out);
    Stored.writeBytes(layout, out);
  }

  public static TopicStart read(DataInput in) throws IOException {
    return new TopicStart(Stored.readBytes(in), Stored.readBytes(in));
  }
}
