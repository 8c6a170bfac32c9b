package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.TimeBase;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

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
    AtomicLong nextCheck = new AtomicLong(Long.MIN_VALUE);
    forEachBatch(
        source,
        job.valueColumns().size(),
        batch -> {
          if (live) {
            long now = wallClock.millis();
            engine.passTime(now, batch.silentMillis());
            if (now >= nextCheck.get()) {
              engine.periodicCheck();
              nextCheck.set(now + CHECK_EVERY_MILLIS);
            }
          }
          engine.process(batch);
          sink.flush();
        });
    RunReport report = engine.finish();
    sink.flush();
    return report;
  }

  /** Reads the source ahead on another thread, and passes each batch on the caller's. */
  public static void forEachBatch(Source source, int valueColumns, Consumer<EventBatch> consumer) {
    try (ReadAhead input = new ReadAhead(source, valueColumns)) {
      for (boolean more = true; more; ) {
        ReadAhead.Parcel parcel = input.take();
        consumer.accept(parcel.batch);
        more = !parcel.isLast;
        input.giveBack(parcel);
      }
    }
  }
}
