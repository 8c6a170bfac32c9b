package dev.tidemark.flink.runner;

import static java.util.Objects.requireNonNull;

import dev.tidemark.flink.runner.ledger.LedgerOperator;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** A job that has been submitted. It passes on the job's standard output, and a request to stop. */
final class RunningOnFlink {
  private static final long LOOK_EVERY_MILLIS = 100;
  private static final int LOOKS_BETWEEN_QUESTIONS = 10;
  private static final int MOST_TRIES_TO_STOP = 300;

  private final JobClient client;
  private final ClusterRunner.Launch launch;
  private final @Nullable JobFolder folder;
  private final boolean isLive;
  private boolean wasSuspended;

  RunningOnFlink(
      JobClient client, ClusterJob job, ClusterRunner.Launch launch, @Nullable JobFolder folder) {
    this.client = client;
    this.launch = launch;
    this.folder = folder;
    isLive = job.inputs().stream().anyMatch(InputEndpoint::isLive);
  }

  /** Returns the saved account, once the job has ended. */
  byte[] await(Optional<CloseableIterator<byte[]>> stdout) throws Exception {
    CompletableFuture<JobExecutionResult> result = client.getJobExecutionResult();
    CompletableFuture<Void> printing =
        CompletableFuture.runAsync(() -> stdout.ifPresent(this::print));
    long looks = 0;
    while (!result.isDone() && !launch.stop().getAsBoolean()) {
      if (printing.isCompletedExceptionally() && is(JobStatus.RUNNING)) {
        client.cancel().get();
        printing.get();
      }
      if (++looks % LOOKS_BETWEEN_QUESTIONS == 0 && is(JobStatus.RESTARTING)) {
        launch
            .notices()
            .warning(
                "the job has failed, and Flink is restarting it from its last checkpoint; after ten failures in a row it ends with the cause");
      }
      Thread.sleep(LOOK_EVERY_MILLIS);
    }
    if (!result.isDone()) {
      stop();
    }
    List<byte[]> account = result.get().getAccumulatorResult(LedgerOperator.ACCUMULATOR);
    printing.get();
    return account != null ? account.get(0) : requireNonNull(folder).finalAccount();
  }

  /** A cluster in this process goes away with its job, and then answers no question. */
  private boolean is(JobStatus status) throws InterruptedException {
    try {
      return client.getJobStatus().get() == status;
    } catch (IllegalStateException | ExecutionException gone) {
      return false;
    }
  }

  private void print(Iterator<byte[]> chunks) {
    Destination stdout = Destination.stream("standard output", launch.stdout());
    while (chunks.hasNext()) {
      byte[] chunk = chunks.next();
      stdout.write(chunk, 0, chunk.length);
      stdout.flush();
    }
  }

  /**
   * As in the embedded engine: with checkpoints the windows stay open, and without they are
   * emitted.
   */
  private void stop() throws Exception {
    if (!is(JobStatus.RUNNING) || (folder == null && !isLive)) {
      client.cancel().get();
      throw new TidemarkException("the job was cancelled before its input ended; run it again");
    }
    if (folder != null) {
      stopWithSavepoint(false, folder.path());
      wasSuspended = true;
      return;
    }
    // Flink drains a job only on the way to a savepoint.
    Path unwanted = Path.of(System.getProperty("java.io.tmpdir"), "tidemark-" + client.getJobID());
    try {
      stopWithSavepoint(true, unwanted);
    } finally {
      FileUtils.deleteDirectoryQuietly(unwanted.toFile());
    }
  }

  /** A job counts as running before all its tasks do, and until then Flink refuses a savepoint. */
  private void stopWithSavepoint(boolean drains, Path target) throws Exception {
    String starting = CheckpointFailureReason.NOT_ALL_REQUIRED_TASKS_RUNNING.message();
    for (int tries = 1; ; tries++) {
      try {
        client.stopWithSavepoint(drains, "file:" + target, SavepointFormatType.NATIVE).get();
        return;
      } catch (ExecutionException e) {
        if (tries == MOST_TRIES_TO_STOP
            || ExceptionUtils.findThrowableWithMessage(e, starting).isEmpty()
            || !is(JobStatus.RUNNING)) {
          throw e;
        }
      }
      Thread.sleep(LOOK_EVERY_MILLIS);
    }
  }

  boolean wasSuspended() {
    return wasSuspended;
  }
}
