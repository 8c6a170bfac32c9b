package dev.tidemark.job;

import java.util.Locale;

/** Why an event is in the side output. */
public enum SetAsideReason {
  /** All of its windows had closed, or it was behind the watermark of a stage without windows. */
  LATE,
  /** It is counted, but it missed some of its sliding windows, or of the stages that it feeds. */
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
