package dev.tidemark.job;

import java.util.Locale;

/** Why an event is in the side output. */
public enum SetAsideReason {
  /** All of its windows had closed. */
  LATE,
  /** It is counted, but some of its sliding windows had closed. */
  PARTIAL,
  /** It was further ahead of the clock than the future guard allows. */
  FUTURE,
  /** It could not be read. */
  MALFORMED;

  /** The name as outputs spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
