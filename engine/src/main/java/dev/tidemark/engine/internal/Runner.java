package dev.tidemark.engine.internal;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Source;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine from its sources until they end.
 *
 * <p>Of several inputs, the one with the lowest watermark is read next. That keeps them in step, so
 * a join holds few rows, and it makes a replay the same each time, because the choice depends on
 * nothing but the rows so far. On live input the others are read whenever that one is caught up.
 */
public final class Runner implements AutoCloseable {
  private static final long CHECK_EVERY_MILLIS = 100;

  /**
   * How a run ended.
   *
   * @param resumedAtRow how many rows the checkpoint had covered; 0 for a run from the start
   * @param isSuspended whether the run was stopped with its windows left open
   */
  public record Outcome(RunReport report, long resumedAtRow, boolean isSuspended) {}

  private final Engine engine;
  private final Sink sink;
  private final RunControl control;
  private final boolean[] isLive;
  private final @Nullable Checkpointer checkpointer;
  private final List<Feed> feeds = new ArrayList<>();
  private final List<Feed> open = new ArrayList<>();
  private final long[] nextCheck;

  private Runner(Plan plan, List<PartitionTable> partitions, Sink sink, RunControl control) {
    Graph graph = Wiring.of(plan, partitions, sink);
    this.engine = new Engine(graph, sink, plan.job().strict());
    this.sink = sink;
    this.control = control;
    isLive = new boolean[partitions.size()];
    for (int input = 0; input < isLive.length; input++) {
      isLive[input] = plan.job().inputs().get(input).timeBase() == TimeBase.WALL_CLOCK;
    }
    Checkpointing checkpointing = control.checkpointing();
    checkpointer =
        checkpointing == null
            ? null
            : new Checkpointer(checkpointing, graph, engine, sink, control.wallClock());
    nextCheck = new long[partitions.size()];
    Arrays.fill(nextCheck, Long.MIN_VALUE);
  }

  /**
   * If a source fails, the rows before the failure have been judged and flushed.
   *
   * @param partitions for each input of the job, the table that its source gives slots from
   */
  public static Outcome run(
      Plan plan,
      List<PartitionTable> partitions,
      List<? extends Source> sources,
      Sink sink,
      RunControl control) {
    try (Runner runner = new Runner(plan, partitions, sink, control)) {
      runner.start(plan, sources);
      return runner.readAll();
    }
  }

  /** Runs a job with one input, without checkpoints. */
  public static RunReport run(
      Job job, PartitionTable partitions, Source source, Sink sink, InstantSource wallClock) {
    return run(
            new Plan(job),
            List.of(partitions),
            List.of(source),
            sink,
            new RunControl(wallClock, () -> false, null, engine -> {}))
        .report();
  }

  /** Reads the source ahead on another thread, and passes each batch on the caller's. */
  public static void forEachBatch(Source source, int valueColumns, Consumer<EventBatch> consumer) {
    try (Feed feed = new Feed(0, source, valueColumns, new byte[0])) {
      for (EventBatch batch = feed.fetch(); batch != null; batch = feed.fetch()) {
        consumer.accept(batch);
      }
    }
  }

  private void start(Plan plan, List<? extends Source> sources) {
    List<byte[]> positions;
    if (checkpointer == null) {
      sink.start(null);
      positions = Collections.nCopies(sources.size(), new byte[0]);
    } else {
      positions = checkpointer.resume(sources);
    }
    for (int input = 0; input < sources.size(); input++) {
      int valueColumns = plan.shapeOf(plan.job().inputs().get(input).name()).values().size();
      Feed feed = new Feed(input, sources.get(input), valueColumns, positions.get(input));
      feeds.add(feed);
      if (!engine.hasEnded(input)) {
        open.add(feed);
      }
    }
  }

  private Outcome readAll() {
    long resumedAtRow = engine.rowsRead();
    boolean anyLive = false;
    for (boolean live : isLive) {
      anyLive |= live;
    }
    control.observer().accept(engine);
    while (!open.isEmpty() && !control.stop().getAsBoolean()) {
      if (anyLive) {
        stepLive();
      } else {
        stepReplay();
      }
    }
    if (checkpointer == null) {
      engine.finish();
      open.clear();
    }
    control.observer().accept(engine);
    sink.flush();
    if (checkpointer != null) {
      checkpointer.take(feeds);
    }
    return new Outcome(engine.report(), resumedAtRow, !open.isEmpty());
  }

  private Feed slowest() {
    Feed slowest = open.get(0);
    for (int i = 1; i < open.size(); i++) {
      slowest =
          engine.watermark(open.get(i).input) < engine.watermark(slowest.input)
              ? open.get(i)
              : slowest;
    }
    return slowest;
  }

  private void stepReplay() {
    Feed feed = slowest();
    if (feed.hasRows()) {
      give(feed, open.size() == 1 ? Long.MAX_VALUE : 1);
    } else {
      afterBatch();
      fetch(feed);
    }
  }

  private void stepLive() {
    Feed slowest = slowest();
    if (takeLiveBatch(slowest)) {
      for (Feed other : List.copyOf(open)) {
        for (int i = 0; other != slowest && i < ReadAhead.BATCHES && other.hasBatchReady(); i++) {
          takeLiveBatch(other);
        }
      }
    }
  }

  /** Returns whether the input had nothing more to read. */
  private boolean takeLiveBatch(Feed feed) {
    EventBatch batch = fetch(feed);
    if (batch == null) {
      return true;
    }
    if (isLive[feed.input]) {
      passTime(feed.input, batch.silentMillis());
    }
    while (feed.hasRows()) {
      give(feed, Long.MAX_VALUE);
    }
    afterBatch();
    return batch.isCaughtUp();
  }

  private void passTime(int input, long silentMillis) {
    long now = control.wallClock().millis();
    engine.passTime(input, now, silentMillis);
    if (now >= nextCheck[input]) {
      engine.periodicCheck(input);
      nextCheck[input] = now + CHECK_EVERY_MILLIS;
    }
  }

  private @Nullable EventBatch fetch(Feed feed) {
    EventBatch batch = feed.fetch();
    if (batch == null) {
      engine.end(feed.input);
      open.remove(feed);
    }
    return batch;
  }

  private void give(Feed feed, long most) {
    if (checkpointer == null) {
      feed.give(engine, most);
    } else if (checkpointer.countRows(
        feed.give(engine, Math.min(most, checkpointer.rowsUntilDue())))) {
      checkpointer.take(feeds);
    }
  }

  private void afterBatch() {
    sink.flush();
    control.observer().accept(engine);
    if (checkpointer != null && checkpointer.isDueByClock()) {
      checkpointer.take(feeds);
    }
  }

  /** A checkpoint on its way to the disk still needs the outputs, which the caller closes next. */
  @Override
  public void close() {
    feeds.forEach(Feed::close);
    if (checkpointer != null) {
      checkpointer.awaitPublished();
    }
  }
}
