package dev.tidemark.advisor;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Keys;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;

/** Generated streams, and the ways to put them through the advisor and the engine. */
final class Streams {
  record Row(long time, long arrival, String partition, String key) {}

  static final long START = 1_700_000_000_000L;

  private Streams() {}

  /** Ten rows a second from four partitions, each about half a second in transit. */
  static List<Row> healthy(int rows, long seed) {
    Random dice = new Random(seed);
    List<Row> stream = new ArrayList<>();
    for (int i = 0; i < rows; i++) {
      long arrival = START + 100L * i;
      stream.add(
          new Row(
              arrival - (long) (500 * Math.exp(dice.nextGaussian())),
              arrival,
              "p" + dice.nextInt(4),
              "k" + dice.nextInt(20)));
    }
    return stream;
  }

  static Source source(List<Row> rows, PartitionTable partitions, boolean partitioned) {
    Iterator<Row> rest = rows.iterator();
    return new Source() {
      @Override
      public boolean read(EventBatch batch) {
        while (rest.hasNext() && batch.size() < 700) {
          Row next = rest.next();
          int row = batch.startRow();
          batch.setTime(row, next.time());
          batch.setArrival(row, next.arrival());
          batch.setPartition(row, partitioned ? partitions.slotOf(next.partition()) : 0);
          Keys.appendColumn(next.key(), batch.fields());
          batch.endRow(EventBatch.Kind.EVENT);
        }
        return rest.hasNext();
      }

      @Override
      public void close() {}
    };
  }

  static Question question(String windows, boolean hasArrivals) {
    return new Question(
        Windows.parse(windows), Duration.ZERO, 0.01, hasArrivals, List.of(), null, null);
  }

  static Advice tune(List<Row> rows, Question question, boolean partitioned) {
    PartitionTable partitions = new PartitionTable();
    question.declared().forEach(partitions::slotOf);
    return Tuner.tune(
        question, source(rows, partitions, partitioned), partitions, partitioned, result -> {});
  }

  static long lateInEngine(
      List<Row> rows, Question question, long delay, boolean partitioned, Duration idle) {
    WatermarkSettings settings =
        new WatermarkSettings(
            WatermarkStrategy.bounded(Duration.ofMillis(delay)),
            question.declared(),
            idle,
            null,
            false);
    Job job =
        Job.windowed(
            settings,
            question.hasArrivals() ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME,
            question.windows(),
            question.lateness(),
            List.of(),
            false);
    PartitionTable partitions = new PartitionTable();
    question.declared().forEach(partitions::slotOf);
    return Runner.run(
            job, partitions, source(rows, partitions, partitioned), result -> {}, new ManualClock())
        .ledger()
        .late();
  }
}
