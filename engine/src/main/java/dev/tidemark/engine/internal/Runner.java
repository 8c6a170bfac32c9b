package dev.tidemark.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.EventBatch;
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

  final Engine engine;
  private final Graph graph;
  private final boolean isAnyLive;
  private final boolean isOverRange;
  private final Sink sink;
  private final RunControl control;
  private final boolean[] isLive;
  private final @Nullable Checkpointing checkpointing;
  private final @Nullable Checkpointer checkpointer;
  private final CheckpointSchedule schedule;
  private final List<Feed> feeds = new ArrayList<>();
  private final List<Feed> open = new ArrayList<>();
  private final long[] nextCheck;
  private List<? extends Source> sources = List.of();

  /** The changes of tables that have been read to their end. */
  private final List<Feed> refreshing = new ArrayList<>();

  Runner(Graph graph, boolean strict, Sink sink, RunControl control) {
    this.graph = graph;
    isOverRange = graph.inputs.stream().anyMatch(input -> input.spec().isLimitedToRange());
    this.engine = new Engine(graph, sink, strict);
    this.sink = sink;
    this.control = control;
    isLive = new boolean[graph.inputs.size()];
    for (int input = 0; input < isLive.length; input++) {
      isLive[input] = graph.inputs.get(input).spec().timeBase() == TimeBase.WALL_CLOCK;
    }
    isAnyLive =
        graph.inputs.stream().anyMatch(input -> input.spec().timeBase() == TimeBase.WALL_CLOCK);
    checkpointing = control.checkpointing();
    checkpointer =
        checkpointing == null
            ? null
            : new Checkpointer(
                checkpointing.store(),
                checkpointing.job(),
                engine,
                graph.inputs.stream().map(input -> input.spec().name()).toList(),
                sink);
    schedule =
        new CheckpointSchedule(
            checkpointing == null ? CheckpointInterval.NEVER : checkpointing.every(),
            sink.transactions() != null,
            control.wallClock());
    nextCheck = new long[isLive.length];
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
    try (Runner runner =
        new Runner(Wiring.of(plan, partitions, sink), plan.isStrict(), sink, control)) {
      runner.start(sources);
      return runner.readAll();
    }
  }

  /** Runs a job with one input, without checkpoints. */
  public static RunReport run(
      Job job, PartitionTable partitions, Source source, Sink sink, InstantSource wallClock) {
    return run(
            Plan.of(job),
            List.of(partitions),
            List.of(source),
            sink,
            new RunControl(wallClock, () -> false, null, engine -> {}))
        .report();
  }

  /** Reads the source ahead on another thread, and passes each batch on the caller's. */
  public static void forEachBatch(Source source, Consumer<EventBatch> consumer) {
    try (Feed feed = new Feed(0, source, source.schema(), new byte[0])) {
      for (EventBatch batch = feed.fetch(); batch != null; batch = feed.fetch()) {
        consumer.accept(batch);
      }
    }
  }

  /** Resumes from the latest checkpoint, if there is one, and starts to read ahead. */
  void start(List<? extends Source> sources) {
    if (checkpointer == null) {
      sink.start(null);
      startReading(sources, Collections.nCopies(sources.size(), new byte[0]));
      return;
    }
    Checkpointer.Start start = checkpointer.start(sources);
    if (start.isResumed()) {
      requireNonNull(checkpointing).onResume().accept(engine.rowsRead());
    } else {
      schedule.restart();
    }
    startReading(sources, start.positions());
  }

  private void startReading(List<? extends Source> given, List<byte[]> positions) {
    sources = given;
    for (int input = 0; input < sources.size(); input++) {
      Source source = sources.get(input);
      boolean hasEnded = engine.hasEnded(input);
      Feed feed =
          newFeed(input, hasEnded ? source.changes().orElse(source) : source, positions.get(input));
      feeds.add(feed);
      if (!hasEnded) {
        open.add(feed);
      } else if (source.changes().isPresent()) {
        refreshing.add(feed);
      }
    }
  }

  private Feed newFeed(int input, Source source, byte[] position) {
    return new Feed(input, source, graph.inputs.get(input).node().schema(), position);
  }

  /**
   * Gives the engine the refreshes that have been read, each whole. Returns whether more may come.
   */
  boolean takeRefreshes() {
    for (Feed feed : refreshing) {
      if (feed.hasBatchReady()) {
        takeRefresh(feed);
      }
    }
    return !refreshing.isEmpty();
  }

  private void takeRefresh(Feed feed) {
    for (boolean isWhole = false; !isWhole; ) {
      isWhole = requireNonNull(feed.fetch()).isCaughtUp();
      feed.give(engine, Long.MAX_VALUE);
      feed.releaseBatch();
    }
  }

  private Outcome readAll() {
    long resumedAtRow = engine.rowsRead();
    // A table may have changed much while the job was stopped.
    refreshing.forEach(this::takeRefresh);

    control.observer().accept(engine);
    while (hasOpenInputs() && !control.stop().getAsBoolean()) {
      step();
    }
    if (checkpointer == null) {
      engine.finish();
      open.clear();
    }
    if (open.isEmpty()) {
      sink.endOfInput();
    }
    control.observer().accept(engine);
    sink.flush();
    checkpoint();
    return new Outcome(engine.report(), resumedAtRow, !open.isEmpty());
  }

  boolean hasOpenInputs() {
    return !open.isEmpty();
  }

  /** Reads a batch, or judges up to a batch of rows. */
  void step() {
    takeRefreshes();
    if (isAnyLive) {
      stepLive();
    } else {
      stepReplay();
    }
  }

  private Feed slowest() {
    Feed slowest = open.get(0);
    for (int i = 1; i < open.size(); i++) {
      slowest = progressOf(open.get(i)) < progressOf(slowest) ? open.get(i) : slowest;
    }
    return slowest;
  }

  /** Over a range there are no watermarks, and inputs still meet in about their usual order. */
  private long progressOf(Feed feed) {
    return isOverRange ? engine.highestTime(feed.input) : engine.watermark(feed.input);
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
    if (isLive[feed.input]) {
      engine.checkSilence(feed.input);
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
      sources
          .get(feed.input)
          .changes()
          .ifPresent(
              changes -> {
                feeds.set(feed.input, newFeed(feed.input, changes, feed.position()));
                refreshing.add(feeds.get(feed.input));
              });
    }
    return batch;
  }

  private void give(Feed feed, long most) {
    if (schedule.countRows(feed.give(engine, Math.min(most, schedule.rowsUntilDue())))) {
      checkpoint();
    }
  }

  private void afterBatch() {
    sink.flush();
    control.observer().accept(engine);
    if (checkpointing != null) {
      checkpointing.store().checkPublishing();
      if (schedule.isDueByClock()) {
        checkpoint();
      }
    }
  }

  /** Returns whether one was taken. After a source has failed, its position is not known. */
  boolean checkpoint() {
    if (checkpointer == null || !feeds.stream().allMatch(Feed::hasPosition)) {
      return false;
    }
    checkpointer.save(feeds.stream().map(Feed::position).toList());
    schedule.restart();
    return true;
  }

  /** A checkpoint on its way to the disk still needs the outputs, which the caller closes next. */
  @Override
  public void close() {
    feeds.forEach(Feed::close);
    if (checkpointing != null) {
      checkpointing.store().awaitPublished();
    }
  }
}
