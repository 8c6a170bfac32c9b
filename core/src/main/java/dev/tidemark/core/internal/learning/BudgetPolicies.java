package dev.tidemark.core.internal.learning;

import dev.tidemark.core.strategy.Observation;
import dev.tidemark.core.strategy.PolicyFactory;
import dev.tidemark.core.strategy.WatermarkPolicy;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The policies of one stream's partitions. They share one learner, and so one budget. */
public final class BudgetPolicies implements PolicyFactory {
  /** Negative, since version 1 has no mark and starts with a number that is not. */
  private static final int VERSION_MARK = -2;

  private final BudgetLearner learner;
  private boolean readsFormatOne;

  public BudgetPolicies(double budget) {
    learner = new BudgetLearner(budget);
  }

  @Override
  public WatermarkPolicy create(String partition) {
    return new Policy();
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeInt(VERSION_MARK);
    learner.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    readsFormatOne = in.readInt() != VERSION_MARK;
    if (readsFormatOne) {
      FormatOneBudget.skipLearner(in, Integer.BYTES);
    } else {
      learner.restore(in);
    }
  }

  private final class Policy implements WatermarkPolicy {
    private final PartitionProgress progress = new PartitionProgress();
    private final FloodGuard guard = new FloodGuard();

    @Override
    public long onEvent(Observation event) {
      learner.learn(event, progress);
      long wanted = learner.watermarkFor(progress);
      return wanted == NO_PROPOSAL
          ? NO_PROPOSAL
          : guard.limit(wanted, event, learner.typicalLateness(), learner.millisPerEvent());
    }

    @Override
    public void save(DataOutput out) throws IOException {
      progress.save(out);
      guard.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      if (readsFormatOne) {
        FormatOneBudget.skipPartition(in);
      } else {
        progress.restore(in);
        guard.restore(in);
      }
    }
  }
}
