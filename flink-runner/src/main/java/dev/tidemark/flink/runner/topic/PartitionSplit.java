package dev.tidemark.flink.runner.topic;

import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.kafka.internal.source.AssignedPartition;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * What is left to read of one partition.
 *
 * @param position as {@link AssignedPartition} gives it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record PartitionSplit(String topic, int partition, byte[] position) implements SourceSplit {
  private static final long NO_END = Long.MAX_VALUE;

  /** All of a new partition belongs to the job, also what retention has already removed. */
  static PartitionSplit added(String topic, int partition) {
    return new PartitionSplit(topic, partition, AssignedPartition.positionAt(0, NO_END));
  }

  @Override
  public String splitId() {
    return topic + "-" + partition;
  }

  /** Version 0 is the split of Flink's Kafka connector, which Tidemark 0.1.0 stored. */
  static final class Serializer implements SimpleVersionedSerializer<PartitionSplit> {
    private static final int CONNECTOR = 0;
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(PartitionSplit split) {
      return Stored.toBytes(
          out -> {
            out.writeUTF(split.topic());
            out.writeInt(split.partition());
            Stored.writeBytes(split.position(), out);
          });
    }

    @Override
    public PartitionSplit deserialize(int version, byte[] bytes) throws IOException {
      if (version != CONNECTOR && version != VERSION) {
        throw Failures.savedByNewerRelease();
      }
      DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
      return new PartitionSplit(
          in.readUTF(),
          in.readInt(),
          version == CONNECTOR ? readOffsets(in) : Stored.readBytes(in));
    }

    /** A negative offset stands for the start of a new partition, or for no end. */
    private static byte[] readOffsets(DataInput in) throws IOException {
      long next = in.readLong();
      long end = in.readLong();
      return AssignedPartition.positionAt(Math.max(0, next), end < 0 ? NO_END : end);
    }
  }
}
