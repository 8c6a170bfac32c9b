package dev.tidemark.engine.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The protocol by which a job is saved and resumed, for job files, the Java API and the file source
 * on Flink alike. Its callers decide only when to save, and where checkpoints are kept.
 */
public final class Checkpointer {
  /** The name of the outputs' position. */
  public static final String OUTPUTS = "outputs";

  private final CheckpointStore store;
  private final JobDescription job;
  private final JobState state;
  private final Sink sink;
  private final @Nullable TransactionalSink transactions;
  private final List<String> positionNames;
  private JobHistory history = JobHistory.NONE;

  /**
   * @param sourceIds the ids of the inputs that have a source; none if the caller feeds the job
   */
  public Checkpointer(
      CheckpointStore store,
      JobDescription job,
      JobState state,
      List<String> sourceIds,
      Sink sink) {
    this.store = store;
    this.job = job;
    this.state = state;
    this.sink = sink;
    this.transactions = sink.transactions();
    this.positionNames = positionNames(sourceIds);
  }

  /** Those of a job with these sources, in the order in which they are saved. */
  public static List<String> positionNames(List<String> sourceIds) {
    return Stream.concat(sourceIds.stream().map(id -> "input:" + id), Stream.of(OUTPUTS)).toList();
  }

  /** Where the outputs of a job with these sources stood at that checkpoint. */
  public static byte[] outputPosition(Checkpoint checkpoint, List<String> sourceIds) {
    return requireNonNull(checkpoint.positions(positionNames(sourceIds)).get(OUTPUTS));
  }

  /** Where the sources stood at that checkpoint. A position is empty for a source's start. */
  public static List<byte[]> sourcePositions(Checkpoint checkpoint, List<String> sourceIds) {
    return sourcePositions(
        checkpoint.positions(positionNames(sourceIds)), positionNames(sourceIds));
  }

  private static List<byte[]> sourcePositions(Map<String, byte[]> saved, List<String> names) {
    return names.subList(0, names.size() - 1).stream()
        .map(name -> saved.getOrDefault(name, new byte[0]))
        .toList();
  }

  /**
   * Where a run begins.
   *
   * @param positions of the sources
   */
  public record Start(List<byte[]> positions, boolean isResumed) {}

  /**
   * Resumes from the latest checkpoint, or begins a new job. The sink is started last, so that
   * whatever is refused is refused before an output is touched.
   */
  public Start start(List<? extends Source> sources) {
    return store
        .foundFor(job, transactions)
        .map(checkpoint -> resume(checkpoint, sources))
        .orElseGet(() -> begin(sources));
  }

  private Start begin(List<? extends Source> sources) {
    List<byte[]> positions = sources.stream().map(Source::startPosition).toList();
    if (transactions != null) {
      transactions.start(Optional.empty());
    }
    sink.start(null);
    // After a crash, the sources must begin at the same rows, and a transactional sink needs the
    // name that it has chosen in order to clean up. A job with neither has nothing to record yet.
    if (!sources.isEmpty() || transactions != null) {
      save(positions);
    }
    return new Start(positions, false);
  }

  private Start resume(SavedState checkpoint, List<? extends Source> sources) {
    history = checkpoint.history();
    state.continueFrom(history.aggregates());
    checkpoint.restore(state);
    Map<String, byte[]> saved = checkpoint.positions(positionNames);
    List<byte[]> positions = sourcePositions(saved, positionNames);
    for (int i = 0; i < sources.size(); i++) {
      if (positions.get(i).length > 0) {
        sources.get(i).resume(positions.get(i));
      }
    }
    if (transactions != null) {
      transactions.start(checkpoint.committedTransaction());
    }
    Optional<Runnable> acceptance = checkpoint.acceptance();
    if (acceptance.isPresent()) {
      // From here on the checkpoint is this job's own, however the run ends.
      acceptance.get().run();
      write(positions, requireNonNull(saved.get(OUTPUTS)), () -> {});
      store.awaitPublished();
    }
    sink.start(saved.get(OUTPUTS));
    return new Start(positions, true);
  }

  /** Takes a checkpoint. Unless an output waits for it, it may become durable only later. */
  public void save(List<byte[]> sourcePositions) {
    sink.flush();
    byte[] outputs = sink.position();
    Optional<Runnable> afterwards = sink.afterCheckpoint();
    write(sourcePositions, outputs, sink::sync);
    if (afterwards.isPresent()) {
      store.awaitPublished();
      afterwards.get().run();
    }
  }

  private void write(List<byte[]> sourcePositions, byte[] outputs, Runnable syncOutputs) {
    Map<String, byte[]> positions = new LinkedHashMap<>();
    for (int i = 0; i < sourcePositions.size(); i++) {
      positions.put(positionNames.get(i), sourcePositions.get(i));
    }
    positions.put(OUTPUTS, outputs);
    if (!history.isEmpty()) {
      positions.put(JobHistory.POSITION, history.toBytes());
    }
    Snapshot snapshot = new Snapshot(job, positions, state);
    if (transactions == null) {
      store.write(snapshot, syncOutputs);
    } else {
      store.commit(snapshot, syncOutputs, transactions);
    }
  }
}
