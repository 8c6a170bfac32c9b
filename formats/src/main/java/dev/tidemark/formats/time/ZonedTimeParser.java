package dev.tidemark.formats.time;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A parser of times that may lack an offset. All its state is that of its {@link LocalTimes}. */
abstract class ZonedTimeParser implements TimeParser {
  final LocalTimes localTimes;

  ZonedTimeParser(LocalTimes localTimes) {
    this.localTimes = localTimes;
  }

  @Override
  public final void save(DataOutput out) throws IOException {
    localTimes.save(out);
  }

  @Override
  public final void restore(DataInput in) throws IOException {
    localTimes.restore(in);
  }
}
