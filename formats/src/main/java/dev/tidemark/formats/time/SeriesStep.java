package dev.tidemark.formats.time;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The step of a series such as hourly readings. Several rows may share each time, as when there is
 * one for each meter.
 */
final class SeriesStep {
  private long step;
  private long earlierStep;
  private int rowsAtTime = 1;
  private int rowsAtEarlierTime;

  /** Takes the distance of a row's time from that of the row before. */
  void add(long distance) {
    if (distance == 0) {
      rowsAtTime++;
    } else {
      earlierStep = step;
      step = distance;
      rowsAtEarlierTime = rowsAtTime;
      rowsAtTime = 1;
    }
  }

  /** Whether a steady series would go on by that distance, rather than by the other. */
  boolean prefers(long distance, long other) {
    boolean isSteady = step != 0 && (earlierStep == 0 || earlierStep == step);
    return isSteady && distance == step && (other != 0 || rowsAtTime >= rowsAtEarlierTime);
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(step);
    out.writeLong(earlierStep);
    out.writeInt(rowsAtTime);
    out.writeInt(rowsAtEarlierTime);
  }

  void restore(DataInput in) throws IOException {
    step = in.readLong();
    earlierStep = in.readLong();
    rowsAtTime = in.readInt();
    rowsAtEarlierTime = in.readInt();
  }
}
