package dev.tidemark.cli.terminal;

/** How a command ends. */
public final class ExitStatus {
  public static final int DONE = 0;

  /** The data or a service failed. */
  public static final int FAILED = 1;

  /** The call must change. */
  public static final int WRONG_CALL = 2;

  private ExitStatus() {}
}
