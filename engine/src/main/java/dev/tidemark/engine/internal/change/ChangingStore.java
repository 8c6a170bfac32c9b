package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.CheckpointStore;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.JobState;
import dev.tidemark.engine.internal.checkpoint.SavedState;
import dev.tidemark.engine.internal.checkpoint.Snapshot;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint folder that shows the checkpoint of an earlier form of the job as this job's own.
 * The {@link Checkpointer} resumes from that as usual, and saves it in the new form before any
 * output is touched.
 */
public final class ChangingStore implements CheckpointStore {
  /** What a front end knows of a job's outputs. */
  public interface Outputs {
    /**
     * Matches the outputs with the saved ones, adds them to the report, and changes nothing.
     *
     * @param position where the saved outputs stood
     * @throws Refusal if an output cannot go on
     */
    Continuation match(JobChange change, byte[] position);
  }

  /**
   * How the outputs go on.
   *
   * @param position for the job's outputs as they are now
   * @param onAccepted runs once nothing can be refused any more
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  public record Continuation(byte[] position, Runnable onAccepted) {}

  private final CheckpointFolder folder;
  private final ChangeGate gate;
  private final Plan plan;
  private final Outputs outputs;
  private final Consumer<String> notes;
  private JobHistory history = JobHistory.NONE;

  /**
   * @param notes takes the lines that say what was kept, what is new and what was dropped
   */
  public ChangingStore(
      CheckpointFolder folder,
      ChangeGate gate,
      Plan plan,
      Outputs outputs,
      Consumer<String> notes) {
    this.folder = folder;
    this.gate = gate;
    this.plan = plan;
    this.outputs = outputs;
    this.notes = notes;
  }

  /** Known once the job has started. */
  public JobHistory history() {
    return history;
  }

  @Override
  public Optional<? extends SavedState> foundFor(
      JobDescription job, @Nullable TransactionalSink transactions) {
    Optional<? extends SavedState> found = find(job, transactions);
    history = found.isPresent() ? found.get().history() : JobHistory.NONE;
    return found;
  }

  private Optional<? extends SavedState> find(
      JobDescription job, @Nullable TransactionalSink transactions) {
    Checkpoint latest = folder.found().orElse(null);
    if (latest == null || (!gate.acceptsChanges() && latest.difference(job).isEmpty())) {
      return folder.foundFor(job, transactions);
    }
    if (gate.acceptsChanges()) {
      latest = settle(transactions);
    }
    Checkpoint found = latest;
    Optional<String> difference = found.difference(job);
    JobChange change = gate.pass(difference, () -> SavedCheckpoint.of(found, job), job, plan);
    Checkpoint readable = ((SavedCheckpoint) change.saved()).checkpoint();
    Continuation continuation;
    try {
      List<String> sources = plan.job().isEmpty() ? List.of() : inputIds();
      continuation = outputs.match(change, Checkpointer.outputPosition(readable, sources));
    } catch (Refusal refusal) {
      throw gate.refuse(refusal);
    }
    boolean isSame = difference.isEmpty() && change.report().isAllKept();
    return Optional.of(isSame ? found : new Changed(readable, change, continuation));
  }

  private List<String> inputIds() {
    return plan.inputs().stream().map(Node::id).toList();
  }

  private Checkpoint settle(@Nullable TransactionalSink transactions) {
    if (transactions == null && folder.inDoubt().isPresent()) {
      throw gate.refuse(
          new Refusal(
              "the last run ended in the middle of a commit, and this job has no topic to ask about it",
              "keep one topic among the outputs for this run"));
    }
    return folder.settle(transactions).orElseThrow();
  }

  private final class Changed implements SavedState {
    private final Checkpoint saved;
    private final JobChange change;
    private final Continuation continuation;

    Changed(Checkpoint saved, JobChange change, Continuation continuation) {
      this.saved = saved;
      this.change = change;
      this.continuation = continuation;
    }

    @Override
    public Map<String, byte[]> positions(List<String> names) {
      Map<String, byte[]> positions = new HashMap<>(saved.positions(names));
      positions.put(Checkpointer.OUTPUTS, continuation.position());
      return positions;
    }

    @Override
    public String transaction() {
      return saved.transaction();
    }

    @Override
    public Optional<String> committedTransaction() {
      boolean hadNone = plan.job().isPresent() && saved.transaction().isEmpty();
      return hadNone ? Optional.empty() : saved.committedTransaction();
    }

    @Override
    public JobHistory history() {
      return change.history(Map.of());
    }

    @Override
    public void restore(JobState state) {
      change.migration().restore(saved, state);
    }

    @Override
    public Optional<Runnable> acceptance() {
      return Optional.of(
          () -> {
            continuation.onAccepted().run();
            change.report().lines().forEach(notes);
          });
    }
  }

  @Override
  public void write(Snapshot snapshot, Runnable syncOutputs) {
    folder.write(snapshot, syncOutputs);
  }

  @Override
  public void commit(Snapshot snapshot, Runnable syncOutputs, TransactionalSink transactions) {
    folder.commit(snapshot, syncOutputs, transactions);
  }

  @Override
  public void awaitPublished() {
    folder.awaitPublished();
  }

  @Override
  public void checkPublishing() {
    folder.checkPublishing();
  }
}
