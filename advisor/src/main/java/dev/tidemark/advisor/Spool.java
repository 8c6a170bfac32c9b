package dev.tidemark.advisor;

import dev.tidemark.engine.internal.SenderColumn;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.Words;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import it.unimi.dsi.fastutil.HashCommon;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the events' times, partitions, keys and senders in a temporary file, so that candidate
 * delays can be replayed although the input is read only once. The file has no name in its folder,
 * so not even a crash leaves it behind.
 */
final class Spool implements AutoCloseable {
  private static final int BLOCK_BYTES = 1 << 16;

  /** Without a sender. */
  private static final int EVENT_BYTES = 3 * Long.BYTES + Integer.BYTES;

  /** In place of a partition. Any other number below 0 is the complement of one that ends. */
  private static final int SET_ASIDE = Integer.MIN_VALUE;

  private static final int SKIP = SET_ASIDE + 1;
  private static final int MOST_FILES = 1000;

  static final String KEY = "key";
  static final String SENDER = "sender";

  /** The columns of the rows that are replayed: a key's fingerprint. */
  private static final Schema SCHEMA = Schema.ofFields(List.of(KEY), List.of());

  /** The same with each sender's number, which a replay's strategy gets just as it is. */
  private static final Schema WITH_SENDERS = Schema.ofFields(List.of(KEY, SENDER), List.of());

  /** In place of those, for an input of a job: the watermark at which the row is lost. */
  private static final Schema DEADLINES = Schema.of(Column.notNull("deadline", Type.BIGINT));

  /** Keeps the bytes that a key would have to escape out of a fingerprint. */
  private static final long NO_KEY_MARKS = Words.repeat(2);

  /** Where the events of the first partitions lie. */
  private final long[] starts = LongStream.generate(() -> -1).limit(MOST_FILES).toArray();

  private final long[] ends = new long[MOST_FILES];
  private final FileChannel file;
  private final int eventBytes;
  private final ByteBuffer block;

  /** Null if deadlines are kept in place of keys. */
  private final @Nullable KeyEncoder keys;

  private final @Nullable SenderColumn senders;
  private final boolean hasKeys;
  private long size;

  /** For rows of that schema, whose text columns are their key, and then any sender. */
  Spool(Schema schema, Question question) {
    List<Integer> texts = schema.indexesOf(Type.TEXT);
    int keyColumns = question.sender() == null ? texts.size() : texts.size() - 1;
    keys = question.stages() != null ? null : new KeyEncoder(schema, texts.subList(0, keyColumns));
    hasKeys = keys != null && keyColumns > 0;
    senders = question.sender() == null ? null : new SenderColumn(schema, texts.get(keyColumns));
    eventBytes = EVENT_BYTES + (senders == null ? 0 : Long.BYTES);
    block =
        ByteBuffer.allocate(BLOCK_BYTES / eventBytes * eventBytes).order(ByteOrder.LITTLE_ENDIAN);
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

  boolean hasKeys() {
    return hasKeys;
  }

  /** Of the rows that are replayed. */
  Schema schema() {
    return keys == null ? DEADLINES : senders == null ? SCHEMA : WITH_SENDERS;
  }

  /**
   * @param clock the stream's clock at that event
   */
  void add(EventBatch batch, int row, long clock, long deadline) {
    int partition = batch.partition(row);
    if (partition < MOST_FILES) {
      long position = size + block.position();
      ends[partition] = position + eventBytes;
      starts[partition] = starts[partition] < 0 ? position : starts[partition];
    }
    long key = keys == null ? deadline : fingerprint(keys, batch, row);
    put(batch.time(row), clock, key, senders == null ? 0 : senders.numberAt(batch, row), partition);
  }

  /** A row that is no event, which only keeps its place. */
  void addSetAside() {
    put(0, 0, 0, 0, SET_ASIDE);
  }

  void addEnd(int partition) {
    put(0, 0, 0, 0, ~partition);
  }

  private void put(long time, long clock, long key, long sender, int partition) {
    block.putLong(time).putLong(clock).putLong(key);
    if (senders != null) {
      block.putLong(sender);
    }
    block.putInt(partition);
    if (!block.hasRemaining()) {
      flush();
    }
  }

  /** Only which keys are the same matters here, so a long one is stored as a 56-bit hash. */
  private static long fingerprint(KeyEncoder keys, EventBatch batch, int row) {
    keys.encode(batch, row);
    long hash = HashCommon.murmurHash3((long) keys.length());
    for (int done = 0; done < keys.length(); done += Long.BYTES) {
      hash =
          HashCommon.murmurHash3(
              hash ^ Words.head(keys.array(), keys.start() + done, keys.length() - done));
    }
    return hash | NO_KEY_MARKS;
  }

  /** The fingerprint of a replayed row's key. */
  static long keyOf(EventBatch replayed, int row) {
    return replayed.texts(0).head(row);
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
    replay(0, size, stored -> withPartitions ? stored : stored >= 0 ? 0 : SKIP, consumer);
  }

  /** The events of one partition that is a file, as a stream without partitions. */
  void replayOne(int partition, Consumer<EventBatch> consumer) {
    replay(starts[partition], ends[partition], stored -> stored == partition ? 0 : SKIP, consumer);
  }

  /**
   * @param mapping gives what to replay for the partition, or its stand-in, that an entry has
   */
  private void replay(long from, long to, IntUnaryOperator mapping, Consumer<EventBatch> consumer) {
    ByteBuffer bytes = ByteBuffer.allocate(block.capacity()).order(ByteOrder.LITTLE_ENDIAN);
    EventBatch batch = new EventBatch(schema());
    for (long position = from; position < to; position += bytes.limit()) {
      fill(bytes, position, to);
      batch.clear();
      while (bytes.hasRemaining()) {
        int row = batch.startRow();
        batch.setTime(row, bytes.getLong());
        batch.setArrival(row, bytes.getLong());
        if (keys == null) {
          batch.longs(0).set(row, bytes.getLong(bytes.position()));
        } else {
          batch.texts(0).setWithoutKeyMarks(row, bytes.array(), bytes.position(), Long.BYTES);
        }
        bytes.position(bytes.position() + Long.BYTES);
        if (senders != null) {
          batch.texts(1).set(row, bytes.array(), bytes.position(), Long.BYTES);
          bytes.position(bytes.position() + Long.BYTES);
        }
        int partition = mapping.applyAsInt(bytes.getInt());
        if (partition >= 0) {
          batch.setPartition(row, partition);
          batch.endRow(EventBatch.Kind.EVENT);
        } else if (partition == SET_ASIDE) {
          batch.endRow(EventBatch.Kind.FUTURE);
        } else if (partition != SKIP) {
          batch.addNotice(EventBatch.Kind.PARTITION_END, ~partition);
        }
      }
      consumer.accept(batch);
    }
  }

  private void fill(ByteBuffer bytes, long position, long end) {
    bytes.clear().limit((int) Math.min(bytes.capacity(), end - position));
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

  private TidemarkException failure(IOException e) {
    return new TidemarkException(
        "cannot use a temporary file in "
            + System.getProperty("java.io.tmpdir")
            + " ("
            + e.getMessage()
            + "); it needs "
            + eventBytes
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
