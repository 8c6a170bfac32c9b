package dev.tidemark.engine.internal;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Counts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The ledger as the engine keeps it. */
final class Tally {
  long read;
  long counted;
  long late;
  long future;
  long malformed;
  long duplicate;
  long filtered;
  long partial;
  long behind;
  long earliest = Long.MAX_VALUE;
  long latest = Long.MIN_VALUE;

  void readEvent(long time) {
    read++;
    earliest = Math.min(earliest, time);
    latest = Math.max(latest, time);
  }

  Ledger ledger() {
    return new Counts(read, counted, late, future, malformed, duplicate, filtered, partial, behind);
  }

  void add(Tally other) {
    read += other.read;
    counted += other.counted;
    late += other.late;
    future += other.future;
    malformed += other.malformed;
    duplicate += other.duplicate;
    filtered += other.filtered;
    partial += other.partial;
    behind += other.behind;
  }

  /** For rows that a stage took and held, and that a later one removed. */
  void rebook(long nowFiltered, long nowDuplicate) {
    counted -= nowFiltered + nowDuplicate;
    filtered += nowFiltered;
    duplicate += nowDuplicate;
  }

  void save(DataOutput out) throws IOException {
    for (long count :
        new long[] {
          read, counted, late, future, malformed, duplicate, filtered, partial, behind, earliest,
          latest
        }) {
      out.writeLong(count);
    }
  }

  void restore(DataInput in) throws IOException {
    read = in.readLong();
    counted = in.readLong();
    late = in.readLong();
    future = in.readLong();
    malformed = in.readLong();
    duplicate = in.readLong();
    filtered = in.readLong();
    partial = in.readLong();
    behind = in.readLong();
    earliest = in.readLong();
    latest = in.readLong();
  }
}
