package dev.tidemark.advisor;

import static java.util.Objects.requireNonNull;

import dev.tidemark.advisor.engines.Frontier;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.findings.Diagnosis;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.StreamProfile;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.FutureLookahead;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.engine.internal.window.WindowGrid;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.SetAsideRow;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Reads a stream once, and answers a {@link Question} about it. */
public final class Tuner {
  private final Question question;
  private final PartitionTable partitions;
  private final Sink problems;
  private final Spool spool;
  private final @Nullable WindowGrid grid;
  private final long span;
  private final long lateness;
  private final long maxFuture;
  private final Frontier frontier;
  private final Frontier ownPartition = new Frontier.OwnPartition();
  private final NeededDelays needs = new NeededDelays();
  private final NeededDelays needsWithinPartitions = new NeededDelays();
  private final @Nullable IdleTrials idleTrials;
  private final StreamProfile profile;
  private final Map<Long, Optional<Advice.Trial>> replayedByDelay = new HashMap<>();
  private long clock = Long.MIN_VALUE;
  private long read;
  private long malformed;
  private long future;

  private Tuner(
      Question question,
      PartitionTable partitions,
      boolean partitioned,
      Sink problems,
      Spool spool) {
    this.question = question;
    this.partitions = partitions;
    this.problems = problems;
    this.spool = spool;
    grid = WindowGrid.of(question.effectiveWindows()).orElse(null);
    span = question.effectiveWindows().span().toMillis();
    lateness = question.lateness().toMillis();
    maxFuture =
        question.maxFuture() != null && question.hasArrivals()
            ? question.maxFuture().toMillis()
            : Long.MAX_VALUE;
    frontier =
        question.peer() == null
            ? new Frontier.WholeStream()
            : question.peer().newFrontier(partitions);
    int declared = Set.copyOf(question.declared()).size();
    idleTrials = partitioned ? new IdleTrials(declared) : null;
    profile = new StreamProfile(question.hasArrivals(), span, partitions, declared);
  }

  /**
   * Reads the source to its end.
   *
   * @param partitions whose first slots must be the declared partitions
   * @param problems hears of the malformed rows
   */
  public static Advice tune(
      Question question,
      Source source,
      PartitionTable partitions,
      boolean partitioned,
      Sink problems) {
    try (Spool spool = new Spool()) {
      Tuner tuner = new Tuner(question, partitions, partitioned, problems, spool);
      if (question.maxFuture() != null && !question.hasArrivals()) {
        FutureLookahead guard =
            new FutureLookahead(question.maxFuture(), new RowFormat(1, 0, null), tuner::take);
        Runner.forEachBatch(source, 0, batch -> guard.process(batch, 0, batch.size()));
        guard.finish();
      } else {
        Runner.forEachBatch(source, 0, batch -> tuner.take(batch, 0, batch.size()));
      }
      spool.flush();
      return tuner.advise();
    }
  }

  private void take(EventBatch batch, int from, int to) {
    for (int row = from; row < to; row++) {
      switch (batch.kind(row)) {
        case EVENT, MARKER -> takeEvent(batch, row);
        case FUTURE -> {
          read++;
          future++;
        }
        case MALFORMED -> {
          malformed++;
          problems.setAside(
              new SetAsideRow(
                  ++read, SetAsideReason.MALFORMED, Long.MIN_VALUE, 0, partitions, batch, row));
        }
        case BACKLOG, CAUGHT_UP, PARTITION_ADDED, PARTITION_REMOVED -> {}
        case PARTITION_END -> {
          requireNonNull(idleTrials).finishPartition(batch.partition(row));
          profile.finishPartition(batch.partition(row));
        }
      }
    }
  }

  private void takeEvent(EventBatch batch, int row) {
    read++;
    long time = batch.time(row);
    int partition = batch.partition(row);
    clock = Math.max(clock, question.hasArrivals() ? batch.arrival(row) : time);
    if (clock != Long.MIN_VALUE && Saturating.subtract(time, clock) > maxFuture) {
      future++;
      return;
    }
    long lastEnd = grid == null ? Saturating.add(time, span) : grid.lastEndFor(grid.clamp(time));
    long deadline = Saturating.add(lastEnd, lateness);
    long before = frontier.pass(time, partition);
    boolean hopeless = question.peer() != null && question.peer().alwaysLoses(time, lastEnd);
    long need = hopeless ? NeededDelays.HOPELESS : NeededDelays.of(before, deadline);
    needs.add(need);
    if (idleTrials != null) {
      idleTrials.add(time, partition, clock, deadline);
      needsWithinPartitions.add(NeededDelays.of(ownPartition.pass(time, partition), deadline));
    }
    profile.add(read, time, batch.arrival(row), partition, before, need);
    spool.add(batch, row, partition);
  }

  private Advice advise() {
    long events = read - malformed - future;
    long allowed = Shares.of(question.budget(), events);
    CompletableFuture<Optional<Advice.Trial>> learned =
        CompletableFuture.supplyAsync(
            () -> Replay.run(spool, question, WatermarkStrategy.budget(question.budget()), null));
    LossCurve alone = needs.curve();
    // A replay that does not fit in memory leaves the upper bound standing.
    LossCurve curve =
        grid != null
            ? alone
            : SessionCurve.of(
                alone,
                allowed,
                delay -> replayFixed(delay).map(Advice.Trial::lost).orElse(alone.lostAt(delay)));
    long delay = curve.roundDelay(allowed);
    Optional<Advice.Trial> fixed = replayFixed(delay);
    Optional<Advice.Partitioned> partitioned =
        Optional.ofNullable(idleTrials).map(trials -> trials.best(allowed));
    Diagnosis.Delays delays =
        new Diagnosis.Delays(
            delay,
            needsWithinPartitions.curve().roundDelay(allowed),
            partitioned.map(Advice.Partitioned::delayMillis).orElse(delay),
            partitioned.flatMap(Advice.Partitioned::idleTimeout));
    List<Finding> findings = new Diagnosis(profile, question.budget(), delays).findings();
    return new Advice(
        question,
        read,
        events,
        malformed,
        future,
        profile.outOfOrder(),
        curve,
        delay,
        fixed,
        join(learned),
        partitioned,
        findings,
        profile);
  }

  /** For sessions, the curve has already replayed the delay that it recommends. */
  private Optional<Advice.Trial> replayFixed(long delay) {
    return replayedByDelay.computeIfAbsent(delay, this::replayAnew);
  }

  private Optional<Advice.Trial> replayAnew(long delay) {
    boolean likeFlink = question.peer() != null && question.peer().engine() == PeerEngine.FLINK;
    return Replay.run(
        spool,
        question,
        WatermarkStrategy.bounded(Duration.ofMillis(delay)),
        likeFlink ? partitions : null);
  }

  private static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
