package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.JobIdentity;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.Sink;
import dev.tidemark.job.internal.Source;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resumes a run from its checkpoint, and takes the next ones when they are due. */
final class Checkpointer {
  /** Results in an open transaction are hidden, and the transaction would time out. */
  private static final long LONGEST_TRANSACTION_MILLIS = 30_000;

  private final Checkpointing options;
  private final @Nullable TransactionalSink transactions;
  private final long everyMillis;
  private final JobIdentity job;
  private final Engine engine;
  private final Sink sink;
  private final InstantSource clock;
  private long rowsSinceLast;
  private long dueAt;

  Checkpointer(Checkpointing options, Graph graph, Engine engine, Sink sink, InstantSource clock) {
    this.options = options;
    this.job = graph.identity().and(options.settings());
    this.engine = engine;
    this.sink = sink;
    this.clock = clock;
    transactions = sink.transactions();
    everyMillis =
        Math.min(
            options.every().millis(),
            transactions == null ? Long.MAX_VALUE : LONGEST_TRANSACTION_MILLIS);
    dueAt = Saturating.add(clock.millis(), everyMillis);
  }

  /**
   * Restores the engine and the sources, and then starts the sink, so that whatever is refused is
   * refused before an output is touched.
   *
   * @return each source's position, which is empty for its start
   */
  List<byte[]> resume(List<? extends Source> sources) {
    Checkpoint checkpoint = options.folder().foundFor(job, transactions).orElse(null);
    if (checkpoint == null) {
      List<byte[]> starts = sources.stream().map(Source::startPosition).toList();
      startTransactions(Optional.empty());
      sink.start(null);
      // A restart must begin at the same rows, and the next checkpoint needs one to fall back on.
      write(starts);
      return starts;
    }
    checkpoint.restore(engine::restore);
    List<byte[]> positions = checkpoint.positions();
    for (int input = 0; input < sources.size(); input++) {
      if (positions.get(input).length > 0) {
        sources.get(input).resume(positions.get(input));
      }
    }
    startTransactions(Optional.of(checkpoint));
    sink.start(positions.get(sources.size()));
    options.onResume().accept(engine.rowsRead());
    return positions.subList(0, sources.size());
  }

  private void startTransactions(Optional<Checkpoint> resumed) {
    if (transactions != null) {
      transactions.start(resumed.map(Checkpoint::transaction));
    }
  }

  long rowsUntilDue() {
    return Math.max(1, options.every().rows() - rowsSinceLast);
  }

  /** Returns whether those rows make a checkpoint due. */
  boolean countRows(int rows) {
    rowsSinceLast += rows;
    return rowsSinceLast >= options.every().rows();
  }

  boolean isDueByClock() {
    options.folder().checkPublishing();
    return clock.millis() >= dueAt;
  }

  void take(List<Feed> feeds) {
    List<byte[]> positions = new ArrayList<>();
    for (Feed feed : feeds) {
      if (!feed.hasPosition()) {
        return;
      }
      positions.add(feed.position());
    }
    write(positions);
  }

  private void write(List<byte[]> sourcePositions) {
    sink.flush();
    List<byte[]> positions = new ArrayList<>(sourcePositions);
    positions.add(sink.position());
    if (transactions == null) {
      options.folder().write(job, positions, engine::save, sink::sync);
    } else {
      options.folder().commit(job, positions, engine::save, sink::sync, transactions);
    }
    rowsSinceLast = 0;
    dueAt = Saturating.add(clock.millis(), everyMillis);
  }

  void awaitPublished() {
    options.folder().awaitPublished();
  }
}
