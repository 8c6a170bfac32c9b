package dev.tidemark.core.internal.learning;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** One partition's part in a budget: it feeds the stream's learner, and follows its choice. */
public final class PartitionLearner {
  private final BudgetLearner stream;
  private final PartitionProgress progress = new PartitionProgress();
  private final FloodGuard guard = new FloodGuard();

  public PartitionLearner(BudgetLearner stream) {
    this.stream = stream;
  }

  /** Returns the partition's watermark, or {@link Long#MIN_VALUE} while there is none. */
  public long onEvent(BudgetEvent event) {
    stream.learn(event, progress);
    long wanted = stream.watermarkFor(progress);
    return wanted == BudgetLearner.NO_WATERMARK
        ? wanted
        : guard.limit(wanted, event, stream.typicalLateness(), stream.millisPerEvent());
  }

  public void save(DataOutput out) throws IOException {
    progress.save(out);
    guard.save(out);
  }

  public void restore(DataInput in) throws IOException {
    progress.restore(in);
    guard.restore(in);
  }
}
