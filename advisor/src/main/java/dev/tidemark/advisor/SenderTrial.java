package dev.tidemark.advisor;

import dev.tidemark.core.ManualClock;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.SenderColumn;
import dev.tidemark.job.internal.data.Batch;

/**
 * Runs the budget over a stream twice, side by side: told each row's sender, and not told. Both
 * have one watermark for the whole stream.
 */
final class SenderTrial {
  private final String name;
  private final SenderColumn column;
  private final ManualClock clock = new ManualClock(Long.MIN_VALUE);
  private final Run told;
  private final Run untold;
  private long highest = Long.MIN_VALUE;

  SenderTrial(String name, SenderColumn column, double budget) {
    this.name = name;
    this.column = column;
    told = new Run(budget);
    untold = new Run(budget);
  }

  /**
   * @param now the stream's clock at that row
   * @param deadline the watermark at which the row is lost
   */
  void add(Batch batch, int row, long now, long deadline) {
    long time = batch.time(row);
    clock.advanceTo(now);
    highest = Math.max(highest, time);
    told.add(time, deadline, column.numberAt(batch, row));
    untold.add(time, deadline, Observation.NO_SENDER);
  }

  Advice.Senders result() {
    return new Advice.Senders(name, told.lost, told.meanLagMillis(), untold.lost, untold.meanLagMillis());
  }

  private final class Run {
    private final WatermarkGenerator generator;
    private long watermark = Long.MIN_VALUE;
    private long lost;
    private long rowsWithWatermark;
    private double sumOfLags;

    Run(double budget) {
      generator = WatermarkGenerator.builder(WatermarkStrategy.budget(budget)).clock(clock).build();
    }

    void add(long time, long deadline, long sender) {
      lost += deadline <= watermark ? 1 : 0;
      watermark = Math.max(watermark, generator.observe(time, 0, deadline, false, sender));
      if (watermark != Long.MIN_VALUE) {
        rowsWithWatermark++;
        sumOfLags += (double) Math.max(0, Saturating.subtract(highest, watermark));
      }
    }

    long meanLagMillis() {
      return Math.round(sumOfLags / (double) Math.max(1, rowsWithWatermark));
    }
  }
}
