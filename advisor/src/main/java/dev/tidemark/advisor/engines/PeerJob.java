package dev.tidemark.advisor.engines;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job on another engine, apart from its delay.
 *
 * @param declared Flink's partitions that hold its watermark from the start
 * @param batchRows the rows in each of Spark's micro-batches
 * @param idleTimeout after which Flink stops waiting for a silent partition
 */
public record PeerJob(
    PeerEngine engine,
    Windows windows,
    Duration lateness,
    List<String> declared,
    int batchRows,
    @Nullable Duration idleTimeout) {
  public PeerJob {
    if (windows instanceof Windows.Calendar) {
      throw new UsageException(
          "calendar windows on "
              + engine.title()
              + " are not modelled; use a tumbling window, such as tumbling:1d");
    }
    if (engine == PeerEngine.KAFKA_STREAMS && windows instanceof Windows.Aligned aligned) {
      throw new UsageException(
          "%s aligns its windows to the epoch only; give %s %s"
              .formatted(engine.title(), Setting.WINDOW, aligned.windows()));
    }
    if (engine != PeerEngine.FLINK && windows instanceof Windows.Session) {
      throw new UsageException(
          "the rule by which "
              + engine.title()
              + " closes sessions is not modelled; use a tumbling or sliding window, or "
              + Setting.ENGINE
              + " flink");
    }
    if (engine != PeerEngine.FLINK && !lateness.isZero()) {
      throw new UsageException(
          engine.title()
              + " has no allowed lateness apart from its delay; leave out %s, and add it to %s"
                  .formatted(Setting.LATENESS, Setting.DELAY));
    }
    if (engine != PeerEngine.FLINK && idleTimeout != null) {
      throw new UsageException(
          engine.title()
              + " never waits for a silent partition, so it has no idle timeout; leave out "
              + Setting.IDLE);
    }
    if (idleTimeout != null && idleTimeout.isZero()) {
      throw new UsageException(
          Setting.IDLE + " must be at least 1ms; leave it out to wait for every partition");
    }
    if (batchRows < 1) {
      throw new UsageException(Setting.BATCH + " must be at least 1 row");
    }
  }

  public Frontier newFrontier(PartitionTable partitions) {
    return switch (engine) {
      case FLINK -> new Frontier.LeastOfPartitions(declared, partitions);
      case KAFKA_STREAMS -> new Frontier.OwnPartition();
      case SPARK -> new Frontier.TwoBatchesBack(batchRows);
    };
  }

  public PeerJob declaring(List<String> partitions) {
    return new PeerJob(engine, windows, lateness, partitions, batchRows, idleTimeout);
  }

  public List<String> assumptions() {
    return switch (engine) {
      case FLINK ->
          List.of(
              "Flink emits a watermark after every row. Its default 200 ms timer can only lose fewer.",
              "Its watermark is the least over the partitions, and "
                  + (idleTimeout == null
                      ? "none goes idle"
                      : "one goes idle after "
                          + Durations.format(idleTimeout.toMillis())
                          + " of silence, by "
                          + Setting.ARRIVAL
                          + " or else by event time")
                  + ". One that is not in "
                  + Setting.PARTITIONS
                  + " counts from its first row.",
              "Flink reports rows that miss only some of their sliding windows nowhere.");
      case KAFKA_STREAMS ->
          List.of(
              "The delay is the grace period, and stream time is kept for each partition; without "
                  + Setting.PARTITION
                  + " there is one.",
              "Rows before 1970 are dropped, and no window starts before it.",
              "Its dropped-records metric counts pairs of row and window, so it will differ.");
      case SPARK ->
          List.of(
              "Spark runs in append mode, with batches of "
                  + Texts.count(batchRows, "row")
                  + " ("
                  + Setting.BATCH
                  + ") back to back.",
              "One watermark serves all partitions. It comes from two batches back, and is never before 1970.",
              "Its numRowsDroppedByWatermark metric counts groups in each batch, so it will differ.");
    };
  }
}
