package dev.tidemark.engine.internal;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Which way event time steps from row to row: the one test for a stream that is newest first. */
public final class TimeDirection {
  private static final int LEAST_STEPS = 3;

  private boolean started;
  private long previous;
  private long stepsBack;
  private long stepsForward;

  public void add(long time) {
    // Counted without a branch, which a shuffled stream would mispredict half of the time.
    int step = started ? Long.signum(Saturating.subtract(time, previous)) : 0;
    stepsBack += step >>> 31;
    stepsForward += -step >>> 31;
    previous = time;
    started = true;
  }

  /** Whether time goes back at four steps in five, or more. */
  public boolean isNewestFirst() {
    long steps = stepsBack + stepsForward;
    return steps >= LEAST_STEPS && 5 * stepsBack >= 4 * steps;
  }

  /** The evidence, as a clause for a message. */
  public String evidence() {
    return "time goes back at "
        + Texts.percent(stepsBack, stepsBack + stepsForward)
        + " of its steps";
  }

  void save(DataOutput out) throws IOException {
    out.writeBoolean(started);
    out.writeLong(previous);
    out.writeLong(stepsBack);
    out.writeLong(stepsForward);
  }

  void restore(DataInput in) throws IOException {
    started = in.readBoolean();
    previous = in.readLong();
    stepsBack = in.readLong();
    stepsForward = in.readLong();
  }
}
