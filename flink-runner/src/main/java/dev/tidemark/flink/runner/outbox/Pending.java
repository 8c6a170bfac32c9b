package dev.tidemark.flink.runner.outbox;

import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.job.internal.Stored;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Results that a checkpoint covers, and that may not be in their topic yet. */
public sealed interface Pending {
  /**
   * A file of records for one transaction.
   *
   * @param outbox the name of the outbox that has the file
   * @param number its place among the batches of that outbox, from 1
   * @param checksum the CRC-32C of the file
   */
  record Batch(String outbox, long number, String file, int records, long checksum)
      implements Pending {}

  /** A transaction that Flink's Kafka connector opened for Tidemark 0.1.0. */
  record ConnectorTransaction(short epoch, long producerId, String transactionalId)
      implements Pending {}

  /** Version 1 is the connector's committable, which is only read. */
  final class Serializer implements SimpleVersionedSerializer<Pending> {
    private static final int CONNECTOR = 1;
    private static final int VERSION = 2;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(Pending pending) {
      // Flink commits all that it has restored before it takes another checkpoint.
      Batch batch = (Batch) pending;
      return Stored.toBytes(
          out -> {
            out.writeUTF(batch.outbox());
            out.writeLong(batch.number());
            out.writeUTF(batch.file());
            out.writeInt(batch.records());
            out.writeLong(batch.checksum());
          });
    }

    @Override
    public Pending deserialize(int version, byte[] bytes) throws IOException {
      DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
      return switch (version) {
        case CONNECTOR -> new ConnectorTransaction(in.readShort(), in.readLong(), in.readUTF());
        case VERSION ->
            new Batch(in.readUTF(), in.readLong(), in.readUTF(), in.readInt(), in.readLong());
        default -> throw Failures.savedByNewerRelease();
      };
    }
  }
}
