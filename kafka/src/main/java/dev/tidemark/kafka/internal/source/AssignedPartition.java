package dev.tidemark.kafka.internal.source;

import dev.tidemark.kafka.internal.cluster.Standing;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One of the {@link AssignedPartitions}, with the records that have been fetched for it. */
public final class AssignedPartition {
  private final Lane lane;
  private final TopicOptions options;

  AssignedPartition(Lane lane, TopicOptions options) {
    this.lane = lane;
    this.options = options;
  }

  /** The position of a partition of which only offsets are known. */
  public static byte[] positionAt(long next, long end) {
    return toPosition(new LaneProgress(next, end));
  }

  /** Splits a {@link TopicSource}'s position into those of its partitions, in their order. */
  public static List<byte[]> positionsIn(byte[] topicPosition) {
    return TopicBookmark.Position.read(topicPosition).partitions().stream()
        .map(AssignedPartition::toPosition)
        .toList();
  }

  /** It has the form of a position in a topic with one partition, and so the same versions. */
  private static byte[] toPosition(LaneProgress progress) {
    return new TopicBookmark.Position("", new byte[0], List.of(progress)).toBytes();
  }

  static LaneProgress fromPosition(byte[] position) {
    return TopicBookmark.Position.read(position).partitions().get(0);
  }

  /** Where to go on after the records that have been taken. */
  public byte[] position() {
    lane.progress.next = Math.max(lane.progress.next, Math.min(lane.position(), lane.progress.end));
    return toPosition(lane.progress);
  }

  public boolean hasRecord() {
    return !lane.fetched.isEmpty();
  }

  public ConsumerRecord<byte[], byte[]> take() {
    ConsumerRecord<byte[], byte[]> record = lane.removeFirst();
    TopicBookmark.apply(lane.progress, record.offset(), TopicBookmark.NO_TIME, LogMark.of(record));
    return record;
  }

  /** Says that the last record was an event with that time. */
  public void onEvent(long time) {
    lane.progress.onEvent(time);
  }

  public boolean hasHadEvent() {
    return lane.progress.holdsAt() != Long.MIN_VALUE;
  }

  /** How far it has got in event time, which one wrong timestamp does not change. */
  public long reached() {
    return lane.progress.reached;
  }

  /** As of the last {@link AssignedPartitions#look}. */
  public Standing standing() {
    return lane.standing;
  }

  /** The losses that the job has gone on over, in this run or an earlier one. */
  public List<String> gaps() {
    return Gap.accepted(options.address(), lane);
  }
}
