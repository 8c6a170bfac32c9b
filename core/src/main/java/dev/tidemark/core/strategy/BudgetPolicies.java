package dev.tidemark.core.strategy;

import dev.tidemark.core.internal.learning.BudgetEvent;
import dev.tidemark.core.internal.learning.BudgetLearner;
import dev.tidemark.core.internal.learning.FormatOneBudget;
import dev.tidemark.core.internal.learning.PartitionLearner;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The policies of one stream's partitions. They share one learner, and so one budget. */
final class BudgetPolicies implements PolicyFactory {
  /** Negative, since version 1 has no mark and starts with a number that is not. */
  private static final int VERSION_MARK = -2;

  private final BudgetLearner learner;
  private final BudgetEvent event = new BudgetEvent();
  private boolean readsFormatOne;

  BudgetPolicies(double budget) {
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
    private final PartitionLearner partition = new PartitionLearner(learner);

    @Override
    public long onEvent(Observation seen) {
      event.set(seen.timestamp(), seen.deadline(), seen.arrival(), seen.sender(), seen.isLost());
      return partition.onEvent(event);
    }

    @Override
    public void save(DataOutput out) throws IOException {
      partition.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      if (readsFormatOne) {
        FormatOneBudget.skipPartition(in);
      } else {
        partition.restore(in);
      }
    }
  }
}
