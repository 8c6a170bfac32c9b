package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.Engine;
import dev.tidemark.engine.internal.Wiring;
import dev.tidemark.engine.internal.checkpoint.Checkpoint;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.checkpoint.Snapshot;
import dev.tidemark.engine.internal.stage.ReorderStage;
import dev.tidemark.engine.internal.stage.Stage;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/**
 * The job of one of the engine's checkpoints.
 *
 * @param checkpoint in the current format, unless it is one of the Java API in format 1
 */
record SavedCheckpoint(Checkpoint checkpoint, JobDescription description) implements SavedJob {
  /**
   * Format 1 stores its stages' state end to end, so only its own job can read that. The job is
   * therefore rebuilt, and made to save its state anew.
   */
  static SavedCheckpoint of(Checkpoint checkpoint, JobDescription now) {
    if (checkpoint.description().isPresent()) {
      return new SavedCheckpoint(checkpoint, checkpoint.description().get());
    }
    FormatOneJob old = FormatOneJob.of(checkpoint, now);
    return new SavedCheckpoint(
        old.plan().map(plan -> upgrade(checkpoint, old.description(), plan)).orElse(checkpoint),
        old.description());
  }

  private static Checkpoint upgrade(Checkpoint old, JobDescription job, Plan plan) {
    List<PartitionTable> partitions =
        Stream.generate(PartitionTable::new).limit(plan.inputs().size()).toList();
    Engine engine = new Engine(Wiring.of(plan, partitions, Sink.NONE), Sink.NONE, false);
    old.restore(engine);
    List<String> names = Checkpointer.positionNames(plan.inputs().stream().map(Node::id).toList());
    return Checkpoint.inMemory(new Snapshot(job, old.positions(names), engine), old.transaction());
  }

  @Override
  public JobHistory history() {
    return checkpoint.history();
  }

  @Override
  public long highestTime(String input) {
    return peek(input, Engine::savedHighestTime);
  }

  @Override
  public Figures figuresOf(String stage) {
    boolean isReorder = new DescribedStage(description, stage).kind().equals("reorder");
    return peek(
        stage,
        in -> {
          Stage.Saved saved = Stage.Saved.read(in);
          ReorderStage.BookedLater booked =
              isReorder ? ReorderStage.BookedLater.read(in) : new ReorderStage.BookedLater(0, 0);
          return new Figures(
              saved.watermark(), saved.entries(), booked.filtered(), booked.duplicates());
        });
  }

  private <T> T peek(String id, Stored.Parser<T> parser) {
    return checkpoint.peek(id, parser).orElseThrow(() -> FormatOneJob.tooOld("its stages"));
  }
}
