package dev.tidemark.job;

/** What became of every event: {@code read = counted + late + future + malformed}, always. */
public interface Ledger {
  /** Events taken from the input and judged. */
  long read();

  /** Events that joined at least one window. */
  long counted();

  /** Events that joined no window, because all of theirs had closed. */
  long late();

  /** Events that the future guard set aside. */
  long future();

  /** Events that could not be read. */
  long malformed();

  /** Counted events that missed some of their sliding windows. */
  long partial();

  /** Events below the watermark when they came, whether counted or late. */
  long behind();
}
