package dev.tidemark.core.strategy;

/**
 * Estimates one partition's watermark. It only proposes: the generator ignores a proposal below an
 * earlier one, caps it at the stream's highest event time, and merges the partitions.
 *
 * <p>It is called on the generator's thread only, and should read no clock of its own.
 */
@FunctionalInterface
public interface WatermarkPolicy extends Stateful {
  /** A proposal that changes nothing. */
  long NO_PROPOSAL = Long.MIN_VALUE;

  /** The watermark to propose after this event, late or not; or {@link #NO_PROPOSAL}. */
  long onEvent(Observation event);

  /** The watermark to propose at a periodic check at clock time {@code now}. */
  default long onTick(long now) {
    return NO_PROPOSAL;
  }
}
