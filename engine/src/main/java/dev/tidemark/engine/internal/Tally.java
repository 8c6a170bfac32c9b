package dev.tidemark.engine.internal;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Counts;

/** The ledger as the engine keeps it. */
final class Tally {
  long read;
  long counted;
  long late;
  long future;
  long malformed;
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
    return new Counts(read, counted, late, future, malformed, partial, behind);
  }
}
