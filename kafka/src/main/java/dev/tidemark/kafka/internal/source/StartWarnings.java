package dev.tidemark.kafka.internal.source;

import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.log.PartitionOffsets;
import dev.tidemark.kafka.internal.cluster.TopicOffsets;
import java.util.List;
import java.util.Optional;

/** What a new read of a topic will lack, or may. Each warning names the first such partition. */
final class StartWarnings {
  private StartWarnings() {}

  /** A bounded read ends before the records that are not yet replicated or committed. */
  static Optional<String> ofRecordsLeftOut(TopicOptions options, TopicOffsets offsets) {
    for (PartitionOffsets partition : offsets.partitions()) {
      long undecided = options.readsCommitted() ? partition.undecided().orElse(0) : 0;
      long waiting = partition.unreplicated().orElse(0) + undecided;
      if (options.untilEnd() && waiting > 0) {
        return Optional.of(
            "partition "
                + partition.partition()
                + " is read without its last "
                + Texts.count(waiting, "offset")
                + ", held up by "
                + (undecided > 0 ? "an open transaction" : "replication")
                + "; tidemark offsets says why");
      }
    }
    return Optional.empty();
  }

  static Optional<String> ofStartBeforeRetention(
      TopicOptions options, TopicOffsets offsets, List<PartitionBuffer> buffers) {
    for (PartitionBuffer buffer : buffers) {
      long logStart = offsets.partitions().get(buffer.partition.partition()).logStart().orElse(0);
      if (options.start().isByTime() && logStart > 0 && buffer.progress.next == logStart) {
        return Optional.of(
            buffer.place
                + " has nothing left from before "
                + options.start()
                + ", so retention may have removed records from after it too");
      }
    }
    return Optional.empty();
  }
}
