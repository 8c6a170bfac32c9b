package dev.tidemark.cli.terminal;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Turns Ctrl-C and SIGTERM into a request to stop, and holds the JVM until that has been met. */
public final class StopSignal implements BooleanSupplier {
  /** A run that is blocked on its output must not make the process unkillable. */
  private static final long PATIENCE_SECONDS = 30;

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile int status = ExitStatus.FAILED;

  /** Until this is called, a signal ends the process at once. */
  public void listen() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndWait, "tidemark-stop"));
  }

  private void stopAndWait() {
    if (finished.getCount() == 0) {
      return;
    }
    request();
    try {
      if (finished.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        Runtime.getRuntime().halt(status);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void request() {
    requested = true;
  }

  @Override
  public boolean getAsBoolean() {
    return requested;
  }

  public void onExit(int exitStatus) {
    status = exitStatus;
    finished.countDown();
  }
}
