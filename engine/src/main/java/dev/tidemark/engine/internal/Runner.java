package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.TimeBase;
import java.time.InstantSource;

/** Drives an engine from a source until the input ends. */
public final class Runner {
  private static final long CHECK_EVERY_MILLIS = 100;

  private Runner() {}

  /**
   * If the source fails, the rows before the failure have been judged and flushed.
   *
   * @param wallClock read only for live input
   */
  public static RunReport run(
      Job job, PartitionTable partitions, Source source, Sink sink, InstantSource wallClock) {
    Engine engine = new Engine(job, partitions, sink);
    boolean live = job.timeBase() == TimeBase.WALL_CLOCK;
    long nextCheck = Long.MIN_VALUE;
    try (ReadAhead input = new ReadAhead(source, job.valueColumns().size())) {
      for (boolean more = true; more; ) {
        ReadAhead.Parcel parcel = input.take();
        if (live) {
          long now = wallClock.millis();
          engine.passTime(now, parcel.batch.silentMillis());
          if (now >= nextCheck) {
            engine.periodicCheck();
            nextCheck = now + CHECK_EVERY_MILLIS;
          }
        }
        engine.process(parcel.batch);
        sink.flush();
        more = !parcel.isLast;
        input.giveBack(parcel);
      }
    }
    RunReport report = engine.finish();
    sink.flush();
    return report;
  }
}
