package dev.tidemark.job;

import org.jspecify.annotations.Nullable;

/** The job does not fit its input, so trying again is useless. The message says what to change. */
public final class UsageException extends TidemarkException {
  private static final long serialVersionUID = 1;

  /** A refusal with that message. */
  public UsageException(String message) {
    super(message);
  }

  /** A refusal with that message, brought about by another failure. */
  public UsageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
