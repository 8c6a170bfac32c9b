package dev.tidemark.advisor;

import dev.tidemark.advisor.engines.Frontier;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.advisor.findings.Diagnosis;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.Remedies;
import dev.tidemark.advisor.findings.StreamProfile;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.FutureLookahead;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream once, and answers a {@link Question} about it. If the findings have remedies, it
 * applies them to its copy of the stream and answers again.
 */
public final class Tuner {
  /** One fault can hide another, as rows from the future hide those from a clock that is behind. */
  private static final int MOST_ROUNDS_OF_REMEDIES = 3;

  private final Question question;
  private final @Nullable JobStages stages;
  private final PartitionTable partitions;
  private final Sink problems;
  private final Spool spool;
  private final @Nullable WindowGrid grid;

  private final SessionRule sessions;
  private final WindowLateness lateness;
  private final long maxFuture;
  private final Frontier wholeStream = new Frontier.WholeStream();
  private final Frontier ownPartition = new Frontier.OwnPartition();
  private final @Nullable Frontier peerFrontier;
  private final NeededDelays needs = new NeededDelays();
  private final NeededDelays peerNeeds = new NeededDelays();
  private final NeededDelays needsWithinPartitions = new NeededDelays();
  private final PeerNeededDelays engineNeeds;
  private final @Nullable IdleTrials idleTrials;
  private final StreamProfile profile;

  /** Replays with a fixed delay: with one watermark, and with one for each partition. */
  private final Map<Boolean, Map<Long, Optional<Advice.Trial>>> replays = new HashMap<>();

  private long clock = Long.MIN_VALUE;
  private long read;
  private long malformed;
  private long future;

  private Tuner(Question question, PartitionTable partitions, Sink problems, Spool spool) {
    this.question = question;
    this.stages = question.stages();
    this.partitions = partitions;
    this.problems = problems;
    this.spool = spool;
    grid = WindowGrid.of(question.effectiveWindows()).orElse(null);
    long span =
        stages != null ? stages.spanMillis() : question.effectiveWindows().span().toMillis();
    sessions = new SessionRule(span);
    lateness = WindowLateness.of(question.lateness().toMillis(), false);
    maxFuture =
        question.maxFuture() != null && question.hasArrivals()
            ? question.maxFuture().toMillis()
            : Long.MAX_VALUE;
    peerFrontier = question.peer() == null ? null : question.peer().newFrontier(partitions);
    engineNeeds = new PeerNeededDelays(question);
    int declared = Set.copyOf(question.declared()).size();
    idleTrials = question.isPartitioned() ? new IdleTrials(declared) : null;
    profile = new StreamProfile(question.hasArrivals(), span, partitions, declared);
  }

  /**
   * Reads the source to its end.
   *
   * @param partitions whose first slots must be the declared partitions
   * @param problems hears of the malformed rows
   */
  public static Advice tune(
      Question question, Source source, PartitionTable partitions, Sink problems) {
    return tune(
        question,
        source.schema(),
        each -> Runner.forEachBatch(source, each),
        partitions,
        problems,
        MOST_ROUNDS_OF_REMEDIES);
  }

  private static Advice tune(
      Question question,
      Schema schema,
      Consumer<Consumer<EventBatch>> stream,
      PartitionTable partitions,
      Sink problems,
      int roundsLeft) {
    try (Spool spool = new Spool(schema, question)) {
      Tuner tuner = new Tuner(question, partitions, problems, spool);
      if (question.maxFuture() != null && !question.hasArrivals()) {
        FutureLookahead guard = new FutureLookahead(question.maxFuture(), schema, tuner::take);
        stream.accept(batch -> guard.process(batch, 0, batch.size()));
        guard.finish();
      } else {
        stream.accept(batch -> tuner.take(batch, 0, batch.size()));
      }
      spool.flush();
      tuner.profile.finish();
      return tuner.advise(roundsLeft);
    }
  }

  private void take(EventBatch batch, int from, int to) {
    for (int row = from; row < to; row++) {
      switch (batch.kind(row)) {
        case EVENT, MARKER -> takeEvent(batch, row);
        case FUTURE -> takeFutureRow();
        case MALFORMED -> {
          malformed++;
          spool.addSetAside();
          problems.setAside(
              new SetAsideRow(
                  ++read, SetAsideReason.MALFORMED, Long.MIN_VALUE, 0, partitions, batch, row));
        }
        case PARTITION_END -> finishPartition(batch.partition(row));
        case BACKLOG, CAUGHT_UP, PARTITION_ADDED, PARTITION_REMOVED -> {}
      }
    }
  }

  private void takeFutureRow() {
    read++;
    future++;
    spool.addSetAside();
  }

  private void finishPartition(int partition) {
    if (idleTrials != null) {
      idleTrials.finishPartition(partition);
    }
    if (peerFrontier != null) {
      peerFrontier.finishPartition(partition);
    }
    profile.finishPartition(partition);
    spool.addEnd(partition);
  }

  private void takeEvent(EventBatch batch, int row) {
    long time = batch.time(row);
    int partition = batch.partition(row);
    clock = Math.max(clock, question.hasArrivals() ? batch.arrival(row) : time);
    if (clock != Long.MIN_VALUE && Saturating.subtract(time, clock) > maxFuture) {
      takeFutureRow();
      return;
    }
    read++;
    long lastEnd = grid == null ? sessions.endOf(time) : grid.lastEndFor(grid.clamp(time));
    long deadline =
        stages != null ? stages.deadlines().of(batch, row) : lateness.deadlineOf(lastEnd);
    long frontier = wholeStream.pass(time, partition);
    long need = NeededDelays.of(frontier, deadline);
    needs.add(need);
    PeerJob peer = question.peer();
    if (peer != null && peerFrontier != null) {
      frontier = peerFrontier.pass(time, partition);
      need =
          peer.engine().alwaysLoses(time, lastEnd)
              ? NeededDelays.HOPELESS
              : NeededDelays.of(frontier, deadline);
      peerNeeds.add(need);
    }
    engineNeeds.add(time, partition, lastEnd);
    if (idleTrials != null) {
      idleTrials.add(time, partition, clock, deadline);
      needsWithinPartitions.add(NeededDelays.of(ownPartition.pass(time, partition), deadline));
    }
    profile.add(read, time, batch.arrival(row), partition, frontier, need);
    spool.add(batch, row, clock, deadline);
  }

  private Advice advise(int roundsLeft) {
    long events = read - malformed - future;
    long allowed = Shares.of(question.budget(), events);
    Optional<Advice.Partitioned> partitioned =
        Optional.ofNullable(idleTrials).map(trials -> trials.best(allowed, grid != null));
    Optional<Duration> idle = partitioned.flatMap(Advice.Partitioned::idleTimeout);
    WatermarkStrategy budget = WatermarkStrategy.budget(question.budget());
    PartitionTable ownPartitions = question.isPartitioned() ? partitions : null;
    CompletableFuture<Optional<Advice.Trial>> learned =
        CompletableFuture.supplyAsync(() -> replay(budget, ownPartitions, idle.orElse(null)));
    PeerJob peer = question.peer();
    boolean byPartition =
        peer != null && peer.engine() == PeerEngine.FLINK && question.isPartitioned();
    DelayChoice oneWatermark = choose(needs, allowed, false);
    DelayChoice recommended;
    if (stages != null) {
      recommended = stages.choose(peer == null ? needs : peerNeeds, allowed);
    } else {
      recommended = peer == null ? oneWatermark : choose(peerNeeds, allowed, byPartition);
    }
    Optional<Advice.Trial> fixed = replayFixed(recommended.delayMillis(), byPartition);
    Optional<Advice.Trial> withSenders =
        question.sender() == null
            ? Optional.empty()
            : Replay.runWithSenders(spool, question, budget, ownPartitions, idle.orElse(null));
    Optional<Advice.Trial> learnedTrial = join(learned);

    Map<PeerEngine, DelayChoice> byEngine = new EnumMap<>(PeerEngine.class);
    DelayChoice flink = partitioned.map(Advice.Partitioned::choice).orElse(oneWatermark);
    byEngine.put(PeerEngine.FLINK, stages != null ? recommended : flink);
    if (stages == null) {
      byEngine.put(PeerEngine.SPARK, engineNeeds.spark(allowed));
      byEngine.put(PeerEngine.KAFKA_STREAMS, engineNeeds.kafkaStreams(allowed));
    }

    Diagnosis diagnosis =
        new Diagnosis(
            profile,
            question.budget(),
            question.partitioning() == Question.Partitioning.FILES,
            RoundDelays::atLeast,
            new Diagnosis.Delays(
                oneWatermark.delayMillis(),
                needsWithinPartitions.choose(allowed).delayMillis(),
                flink.delayMillis(),
                idle));
    Optional<Advice.Mended> mended =
        roundsLeft == 0 ? Optional.empty() : mend(diagnosis.remedies(), roundsLeft - 1);
    Optional<Advice.PerKey> perKey =
        tryPerKey(diagnosis, oneWatermark, allowed)
            .or(() -> mended.flatMap(known -> known.advice().perKey()));
    List<Finding> findings =
        mended
            .map(known -> withLaterFindings(diagnosis.findings(), known.advice()))
            .orElse(diagnosis.findings());
    return new Advice(
        question,
        read,
        events,
        malformed,
        future,
        profile.outOfOrder(),
        recommended,
        oneWatermark,
        byEngine,
        fixed,
        learnedTrial,
        withSenders,
        partitioned,
        perKey,
        perKey.map(better -> PerKeyTrial.withFinding(findings, better)).orElse(findings),
        profile,
        mended.map(known -> new Advice.Mended(known.advice().leading(), known.pieces())));
  }

  /** Other engines have no watermark for each key, and the spool of a job's input has no keys. */
  private Optional<Advice.PerKey> tryPerKey(
      Diagnosis diagnosis, DelayChoice oneWatermark, long allowed) {
    if (question.peer() != null || !spool.hasKeys() || diagnosis.isOrderMisleading()) {
      return Optional.empty();
    }
    PartitionTable byPartition = question.isPartitioned() ? partitions : null;
    return PerKeyTrial.run(
        spool, question, byPartition, needs, oneWatermark.delayMillis(), allowed);
  }

  private DelayChoice choose(NeededDelays needed, long allowed, boolean byPartition) {
    return grid != null
        ? needed.choose(allowed)
        : SessionCurve.choose(
            needed,
            allowed,
            delay ->
                replayFixed(delay, byPartition).stream().mapToLong(Advice.Trial::lost).findAny());
  }

  private Optional<Advice.Trial> replayFixed(long delay, boolean byPartition) {
    return replays
        .computeIfAbsent(byPartition, kind -> new HashMap<>())
        .computeIfAbsent(
            delay,
            millis ->
                replay(
                    WatermarkStrategy.bounded(Duration.ofMillis(millis)),
                    byPartition ? partitions : null,
                    null));
  }

  /** Empty for an input of a job, whose stages need more of each row than the spool has. */
  private Optional<Advice.Trial> replay(
      WatermarkStrategy strategy,
      @Nullable PartitionTable byPartition,
      @Nullable Duration idleTimeout) {
    return stages != null
        ? Optional.empty()
        : Replay.run(spool, question, strategy, byPartition, idleTimeout);
  }

  private Optional<Advice.Mended> mend(Remedies remedies, int roundsLeft) {
    if (remedies.isEmpty()) {
      return Optional.empty();
    }
    MendedStream stream = new MendedStream(spool, partitions, question, remedies);
    Advice advice =
        tune(
            stream.question,
            spool.schema(),
            stream::replay,
            stream.partitions,
            Sink.NONE,
            roundsLeft);
    return advice.events() == 0
        ? Optional.empty()
        : Optional.of(
            new Advice.Mended(advice, remedies.pieces().stream().map(partitions::name).toList()));
  }

  /** The causes that were mended, and then what the mended stream still shows. */
  private static List<Finding> withLaterFindings(List<Finding> first, Advice mended) {
    return Stream.concat(
            first.stream().filter(finding -> finding.kind().hasRemedyToTry()),
            mended.findings().stream())
        .distinct()
        .sorted(Comparator.comparing(Finding::kind))
        .toList();
  }

  private static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
