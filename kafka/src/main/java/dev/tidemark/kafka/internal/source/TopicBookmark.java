package dev.tidemark.kafka.internal.source;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Bookmark;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partitions' progress at the start of a batch, and what each of its rows added to that. */
final class TopicBookmark implements Bookmark {
  /** Stored negated, as version 1 has no number and starts with a length. */
  private static final int VERSION = 3;

  /** In place of a time: the row is not an event. */
  static final long NO_TIME = Long.MIN_VALUE;

  private static final int FEW_ROWS = 64;

  private record Notice(int partition, boolean isEnd) {
    void applyTo(PartitionProgress progress) {
      if (isEnd) {
        progress.isFinished = true;
      } else {
        progress.isAnnounced = true;
      }
    }
  }

  /** A position, read back. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Position(String topicId, byte[] decoderState, List<PartitionProgress> partitions) {
    byte[] toBytes() {
      return Stored.toBytes(
          out -> {
            out.writeInt(-VERSION);
            Stored.writeText(topicId, out);
            Stored.writeBytes(decoderState, out);
            out.writeInt(partitions.size());
            for (PartitionProgress progress : partitions) {
              progress.save(out);
            }
          });
    }

    static Position read(byte[] position) {
      int first = ByteBuffer.wrap(position).getInt();
      int version = first < 0 ? -first : 1;
      if (version > VERSION) {
        throw new UsageException(
            "the position in the topic has version "
                + version
                + ", from a newer Tidemark; resume it with that one");
      }
      List<Position> read = new ArrayList<>();
      Stored.fromBytes(
          position,
          in -> {
            in.skipBytes(version == 1 ? 0 : Integer.BYTES);
            read.add(new Position(Stored.readText(in), Stored.readBytes(in), new ArrayList<>()));
            for (int left = in.readInt(); left > 0; left--) {
              read.get(0).partitions().add(PartitionProgress.read(in, version));
            }
          });
      return read.get(0);
    }
  }

  private Position start;

  /** For each row its record, or null if it is the next of the {@link #notices}. */
  private @Nullable FetchedRecord[] records = new FetchedRecord[FEW_ROWS];

  private long[] times = new long[FEW_ROWS];
  private int size;
  private final List<Notice> notices = new ArrayList<>();

  TopicBookmark(String topicId, byte[] decoderState, List<PartitionBuffer> buffers) {
    start =
        new Position(
            topicId, decoderState, buffers.stream().map(buffer -> buffer.progress.copy()).toList());
  }

  /** Gives all the batch's positions what the decoder knows after its last row. */
  void setDecoderState(byte[] decoderState) {
    start = new Position(start.topicId(), decoderState, start.partitions());
  }

  /** Notes the next row, which was made of that record, and moves the buffer's progress past it. */
  void addRecord(PartitionBuffer buffer, FetchedRecord record, long time) {
    addRow(record, time);
    apply(buffer.progress, record, time);
  }

  /** The same for a row that tells the engine of a partition, or of its end. */
  void addNotice(PartitionBuffer buffer, boolean isEnd) {
    Notice notice = new Notice(buffer.number, isEnd);
    addRow(null, NO_TIME);
    notices.add(notice);
    notice.applyTo(buffer.progress);
  }

  private void addRow(@Nullable FetchedRecord record, long time) {
    if (size == records.length) {
      records = Arrays.copyOf(records, 8 * size);
      times = Arrays.copyOf(times, 8 * size);
    }
    records[size] = record;
    times[size++] = time;
  }

  private static void apply(PartitionProgress progress, FetchedRecord record, long time) {
    progress.onRecord(record);
    if (time != NO_TIME) {
      progress.onEvent(time, record);
    }
  }

  @Override
  public byte[] after(int count) {
    List<PartitionProgress> partitions =
        start.partitions().stream().map(PartitionProgress::copy).toList();
    Iterator<Notice> laterNotices = notices.iterator();
    for (int row = 0; row < count; row++) {
      FetchedRecord record = records[row];
      if (record != null) {
        apply(partitions.get(record.partition()), record, times[row]);
      } else {
        Notice notice = laterNotices.next();
        notice.applyTo(partitions.get(notice.partition));
      }
    }
    return new Position(start.topicId(), start.decoderState(), partitions).toBytes();
  }
}
