package dev.tidemark.engine.internal;

import dev.tidemark.core.GeneratorBuilder;
import dev.tidemark.core.WatermarkGenerator;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import java.time.InstantSource;

/** Sets a generator up as a job describes it. */
final class Generators {
  private Generators() {}

  static WatermarkGenerator of(InputSpec input, PartitionTable partitions, InstantSource clock) {
    WatermarkSettings settings = input.watermarks();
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
    if (settings.advanceWhenQuiet() && input.timeBase() != TimeBase.EVENT_TIME) {
      builder.advanceWhenQuiet();
    }
    return builder.build();
  }
}
