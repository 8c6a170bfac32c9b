package dev.tidemark.job;

/**
 * What became of every event: {@code read = counted + late + future + malformed + duplicate +
 * filtered}, always.
 *
 * <p>Each event of the inputs is booked once. It is counted when a window, a join or other stage
 * that keeps state takes it, or when it is written out. Where a stream feeds several stages, one
 * that takes it is enough.
 *
 * <p>Only Tidemark implements this, and later releases may add methods.
 */
public interface Ledger {
  /** Events taken from the input and judged. */
  long read();

  /** Events that joined at least one window, or that another stage or an output took. */
  long counted();

  /** Events that came too late: all of their windows had closed, or their stage had moved on. */
  long late();

  /** Events that the future guard set aside. */
  long future();

  /** Events that could not be read. */
  long malformed();

  /** Events that de-duplication removed. */
  long duplicate();

  /** Events that a filter removed. */
  long filtered();

  /** Counted events that missed some of their sliding windows, or of the stages that they feed. */
  long partial();

  /** Events below the watermark when they came, whether counted or late. */
  long behind();
}
