package dev.tidemark.advisor.findings;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A problem in a stream that no delay can fix, with its evidence and its remedy.
 *
 * @param row among the data rows, from 1
 */
public record Finding(
    Kind kind, Optional<String> partition, OptionalLong row, String evidence, String remedy) {
  /** In the order in which they should be dealt with. */
  public enum Kind {
    NEWEST_FIRST,
    CONSECUTIVE_FILES,
    FUTURE_TIMESTAMP,
    BAD_CLOCK,
    GROWING_BACKLOG,
    STALLING_PARTITION,
    PARTITION_SKEW,
    KEY_SKEW,
    SHORT_SAMPLE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the advisor can apply the remedy to its sample, and work the delay out again. */
    public boolean hasRemedyToTry() {
      return this == CONSECUTIVE_FILES || this == FUTURE_TIMESTAMP || this == BAD_CLOCK;
    }
  }

  public static Finding of(Kind kind, String evidence, String remedy) {
    return new Finding(kind, Optional.empty(), OptionalLong.empty(), evidence, remedy);
  }

  static Finding inPartition(Kind kind, String partition, String evidence, String remedy) {
    return new Finding(kind, Optional.of(partition), OptionalLong.empty(), evidence, remedy);
  }
}
