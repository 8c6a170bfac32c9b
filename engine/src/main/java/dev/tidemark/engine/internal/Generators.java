package dev.tidemark.engine.internal;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.TimeBase;
import dev.tidemark.job.internal.WatermarkSettings;
import java.time.InstantSource;

/** Sets a generator up as a job describes it. */
final class Generators {
  private Generators() {}

  static WatermarkGenerator of(Job job, PartitionTable partitions, InstantSource clock) {
    WatermarkSettings settings = job.watermarks();
    GeneratorBuilder<WatermarkGenerator> builder =
        WatermarkGenerator.builder(settings.strategy())
            .clock(clock)
            .partitionNames(partitions::name);
    for (String declared : settings.partitions()) {
      builder.partitions(partitions.slotOf(declared));
    }
    if (settings.idleTimeout() != null) {
      builder.idleTimeout(settings.idleTimeout());
    }
    if (settings.maxFuture() != null) {
      builder.maxFuture(settings.maxFuture());
    }
    // A clock that only events move is never quiet.
    if (settings.advanceWhenQuiet() && job.timeBase() != TimeBase.EVENT_TIME) {
      builder.advanceWhenQuiet();
    }
    return builder.build();
  }
}
