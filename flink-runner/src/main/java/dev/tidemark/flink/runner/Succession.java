package dev.tidemark.flink.runner;

import dev.tidemark.engine.internal.change.ChangeGate;
import dev.tidemark.engine.internal.change.FormatOneJob;
import dev.tidemark.engine.internal.change.JobChange;
import dev.tidemark.engine.internal.change.Refusal;
import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import dev.tidemark.runtime.internal.cluster.Inheritance;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which form of the job wrote Flink's latest checkpoint, and what the job that runs now inherits.
 *
 * <p>A change is recorded in the folder before Flink has taken a checkpoint in the new form. Until
 * it has, the record also holds the earlier job, so that a run after a crash migrates again.
 */
final class Succession {
  private static final String EARLIER_JOB = "earlier-job";
  private static final int VERSION = 1;

  /**
   * @param checkpoint the number of the one that it left
   */
  private record EarlierJob(long checkpoint, JobDescription description, JobHistory history) {
    void write(DataOutput out) throws IOException {
      out.writeInt(VERSION);
      out.writeLong(checkpoint);
      description.write(out);
      Stored.writeBytes(history.toBytes(), out);
    }

    static EarlierJob read(DataInput in) throws IOException {
      if (in.readInt() != VERSION) {
        throw Failures.savedByNewerRelease();
      }
      return new EarlierJob(
          in.readLong(), JobDescription.read(in), JobHistory.of(Stored.readBytes(in)));
    }
  }

  private final ClusterRunner.Checkpoints checkpoints;
  private Inheritance inheritance = Inheritance.NONE;
  private @Nullable EarlierJob earlier;

  /** Null unless this run is the one that accepts a change. */
  private @Nullable ChangeOnFlink accepting;

  /**
   * Changes nothing.
   *
   * @param latest Flink's newest checkpoint, and {@code number} is its number
   * @throws UsageException if the job may not resume
   */
  Succession(
      ClusterRunner.Checkpoints checkpoints,
      ClusterJob job,
      @Nullable Path latest,
      long number,
      boolean isFinished) {
    this.checkpoints = checkpoints;
    Checkpoint recorded = checkpoints.folder().found().orElse(null);
    if (recorded == null) {
      return;
    }
    Optional<String> difference = recorded.difference(checkpoints.job());
    inheritance = Inheritance.of(recorded.history());
    if (isFinished) {
      checkpoints.folder().foundFor(checkpoints.job(), null);
      return;
    }
    EarlierJob pending = pendingIn(recorded, number);
    if (pending != null || difference.isPresent() || checkpoints.acceptsChanges()) {
      boolean wasAccepted = pending != null && difference.isEmpty();
      ChangeGate gate =
          new ChangeGate(checkpoints.path(), checkpoints.acceptsChanges() || wasAccepted);
      try {
        EarlierJob from = pending != null ? pending : jobOf(recorded, number);
        FlinkCheckpoint checkpoint = latest == null ? null : new FlinkCheckpoint(latest);
        Routes routes = new Routes(job, false);
        JobChange change =
            gate.pass(
                difference,
                () -> new SavedOnFlink(from.description(), from.history(), checkpoint, routes),
                checkpoints.job(),
                routes.plan());
        succeed(from, new ChangeOnFlink(change, routes, checkpoint), wasAccepted);
      } catch (Refusal refusal) {
        throw gate.refuse(refusal);
      }
    }
  }

  private static @Nullable EarlierJob pendingIn(Checkpoint recorded, long number) {
    byte[] stored =
        recorded.description().isEmpty()
            ? null
            : recorded.positions(List.of(EARLIER_JOB)).get(EARLIER_JOB);
    EarlierJob job = stored == null ? null : Stored.read(stored, EarlierJob::read);
    return job != null && job.checkpoint() == number ? job : null;
  }

  private EarlierJob jobOf(Checkpoint recorded, long number) {
    JobDescription description =
        recorded
            .description()
            .orElseGet(() -> FormatOneJob.of(recorded, checkpoints.job()).description());
    return new EarlierJob(number, description, recorded.history());
  }

  private void succeed(EarlierJob from, ChangeOnFlink change, boolean wasAccepted) {
    if (wasAccepted) {
      earlier = from;
      inheritance = change.inheritance(inheritance.history());
      return;
    }
    change.matchOutputs(checkpoints.job(), checkpoints.path());
    if (change.report().isAllKept() && from.description().difference(checkpoints.job()).isEmpty()) {
      inheritance = Inheritance.of(from.history());
    } else {
      earlier = from;
      accepting = change;
      inheritance = change.inheritance(change.history());
    }
  }

  Inheritance inheritance() {
    return inheritance;
  }

  /** Carries a change out, and returns what the folder's record must hold of it. */
  Map<String, byte[]> accept(Notices notices) {
    if (accepting != null) {
      accepting.accept();
      accepting.report().lines().forEach(notices::note);
    }
    Map<String, byte[]> positions = new HashMap<>();
    if (!inheritance.history().isEmpty()) {
      positions.put(JobHistory.POSITION, inheritance.history().toBytes());
    }
    if (earlier != null) {
      positions.put(EARLIER_JOB, Stored.toBytes(earlier::write));
    }
    return positions;
  }
}
