package dev.tidemark.monitor;

import dev.tidemark.core.Watermark;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import dev.tidemark.kafka.internal.cluster.PartitionOffsets;
import dev.tidemark.kafka.internal.cluster.TopicReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How a job stands at one moment. */
public record Status(
    Instant time, Ledger ledger, List<Input> inputs, List<StageStatus> stages, List<Alert> alerts) {
  /**
   * One input.
   *
   * @param topic empty for files
   * @param stalledFor since the watermark last rose
   * @param lateShare of its recent rows
   */
  public record Input(
      String name,
      String topic,
      Watermark watermark,
      Optional<Instant> highMark,
      Duration stalledFor,
      double lateShare,
      Optional<Holder> holder,
      List<Partition> partitions) {}

  /**
   * One partition of an input.
   *
   * @param state one word, such as {@code idle} or {@code behind_transaction}
   * @param lag the offsets that can be read and have not been
   */
  public record Partition(
      String name,
      Watermark watermark,
      String state,
      OptionalLong lag,
      Optional<PartitionOffsets> offsets,
      Optional<TopicReport.OpenTransaction> transaction) {}

  /**
   * The partition that holds an input's watermark.
   *
   * @param cause why, as a sentence without its full stop
   * @param remedy empty if nothing is wrong
   */
  public record Holder(String partition, String cause, String remedy) {
    @Override
    public String toString() {
      return remedy.isEmpty() ? cause : cause + "; " + remedy;
    }
  }
}
