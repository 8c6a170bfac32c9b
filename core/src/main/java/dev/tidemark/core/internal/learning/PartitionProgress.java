package dev.tidemark.core.internal.learning;

import dev.tidemark.core.internal.Saturating;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** Where each {@link Reference} stands for one partition. */
final class PartitionProgress {
  /** The full block and the one being filled hold 7 to 12 events. */
  private static final int BLOCK_EVENTS = 6;

  /** In units of the typical lateness. Where events are sparse, ten of them span a long time. */
  private static final int FURTHEST_BEHIND = 8;

  private final long[] positions = new long[Reference.COUNT];
  private boolean hasStarted;
  private long previousTime;
  private long earliestInFullBlock;
  private long earliestInBlock;
  private int eventsInBlock;

  boolean hasStarted() {
    return hasStarted;
  }

  /** Puts every reference at the time of the partition's first event. */
  void startAt(long time) {
    hasStarted = true;
    Arrays.fill(positions, time);
    previousTime = time;
    earliestInFullBlock = time;
    earliestInBlock = time;
  }

  long at(Reference reference) {
    return positions[reference.index()];
  }

  void raise(Reference reference, long position) {
    positions[reference.index()] = Math.max(at(reference), position);
  }

  /** Moves the references that follow the last few events. */
  void followLastEvents(long time, long typicalLateness) {
    if (eventsInBlock == BLOCK_EVENTS) {
      earliestInFullBlock = earliestInBlock;
      earliestInBlock = time;
      eventsInBlock = 0;
    }
    eventsInBlock++;
    earliestInBlock = Math.min(earliestInBlock, time);

    long floor = Saturating.subtract(at(Reference.HIGHEST_TIME), FURTHEST_BEHIND * typicalLateness);
    raise(Reference.LAST_TWO_EVENTS, Math.max(floor, Math.min(previousTime, time)));
    raise(
        Reference.LAST_TEN_EVENTS, Math.max(floor, Math.min(earliestInFullBlock, earliestInBlock)));
    previousTime = time;
  }

  void save(DataOutput out) throws IOException {
    for (long position : positions) {
      out.writeLong(position);
    }
    out.writeBoolean(hasStarted);
    out.writeLong(previousTime);
    out.writeLong(earliestInFullBlock);
    out.writeLong(earliestInBlock);
    out.writeInt(eventsInBlock);
  }

  void restore(DataInput in) throws IOException {
    for (int i = 0; i < positions.length; i++) {
      positions[i] = in.readLong();
    }
    hasStarted = in.readBoolean();
    previousTime = in.readLong();
    earliestInFullBlock = in.readLong();
    earliestInBlock = in.readLong();
    eventsInBlock = in.readInt();
  }
}
