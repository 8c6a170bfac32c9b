package dev.tidemark.advisor;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Words;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/**
 * The events' times, partitions and keys in a temporary file, so that candidates can be replayed
 * although the input is read only once. The file has no name, so not even a crash leaves it behind.
 */
final class Spool implements AutoCloseable {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int EVENT_BYTES = 3 * Long.BYTES + Integer.BYTES;

  private final FileChannel file;
  private final ByteBuffer block =
      ByteBuffer.allocate(BLOCK_BYTES / EVENT_BYTES * EVENT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private long size;

  Spool() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("tidemark", ".spool"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void add(EventBatch batch, int row, int partition) {
    block
        .putLong(batch.time(row))
        .putLong(batch.arrival(row))
        .putLong(fingerprint(batch, row))
        .putInt(partition);
    if (!block.hasRemaining()) {
      flush();
    }
  }

  /** Only which keys are the same matters here, so a long one is stored as a 64-bit hash. */
  private static long fingerprint(EventBatch batch, int row) {
    byte[] keys = batch.fields().array();
    int length = batch.fieldsLength(row);
    long hash = length;
    for (int done = 0; done < length; done += Long.BYTES) {
      hash =
          (hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L
              + Words.head(keys, batch.fieldsStart(row) + done, length - done);
    }
    return hash;
  }

  void flush() {
    try {
      for (block.flip(); block.hasRemaining(); ) {
        size += file.write(block);
      }
      block.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** After {@link #flush}, several threads may replay at once. */
  void replay(boolean withPartitions, Consumer<EventBatch> consumer) {
    ByteBuffer bytes = ByteBuffer.allocate(block.capacity()).order(ByteOrder.LITTLE_ENDIAN);
    EventBatch batch = new EventBatch(0);
    for (long position = 0; position < size; position += bytes.limit()) {
      fill(bytes, position);
      batch.clear();
      while (bytes.hasRemaining()) {
        int row = batch.startRow();
        batch.setTime(row, bytes.getLong());
        batch.setArrival(row, bytes.getLong());
        batch.fields().appendWord(bytes.getLong(), Long.BYTES);
        int partition = bytes.getInt();
        batch.setPartition(row, withPartitions ? partition : 0);
        batch.endRow(EventBatch.Kind.EVENT);
      }
      consumer.accept(batch);
    }
  }

  private void fill(ByteBuffer bytes, long position) {
    bytes.clear().limit((int) Math.min(bytes.capacity(), size - position));
    try {
      while (bytes.hasRemaining()) {
        if (file.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException("it was cut short");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    bytes.flip();
  }

  private static TidemarkException failure(IOException e) {
    return new TidemarkException(
        "cannot use a temporary file in "
            + System.getProperty("java.io.tmpdir")
            + " ("
            + e.getMessage()
            + "); it needs "
            + EVENT_BYTES
            + " bytes for each row, so free some space or set JAVA_OPTS=-Djava.io.tmpdir=FOLDER",
        e);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
