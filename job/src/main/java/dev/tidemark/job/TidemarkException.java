package dev.tidemark.job;

import org.jspecify.annotations.Nullable;

/** The data or a service failed. The message names the cause, the place and the remedy. */
public sealed class TidemarkException extends RuntimeException permits UsageException {
  private static final long serialVersionUID = 1;

  /** A failure with that message. */
  public TidemarkException(String message) {
    super(message);
  }

  /** A failure with that message, brought about by another. */
  public TidemarkException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
