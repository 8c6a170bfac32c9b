package dev.tidemark.flink.runner;

import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.flink.runner.ledger.Account;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/** Submits a job to Flink, waits for it, and brings its account back. */
public final class FlinkRunner implements ClusterRunner {
  @Override
  public Optional<Ended> run(ClusterJob job, Launch launch) {
    try {
      return submitAndWait(job, launch);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidemarkException("interrupted while waiting for Flink", e);
    } catch (Exception e) {
      throw explain(e);
    }
  }

  private static Optional<Ended> submitAndWait(ClusterJob given, Launch launch) throws Exception {
    JobFolder folder =
        launch.checkpoints() == null ? null : new JobFolder(launch.checkpoints(), given);
    ClusterJob job = folder == null ? given : given.inheriting(folder.inheritance());
    JobHistory history = job.inheritance().history();
    if (launch.cluster() != null) {
      Clusters.check(launch.cluster(), folder == null ? Optional.empty() : folder.lastJob());
    }
    if (folder != null && folder.isFinished()) {
      launch
          .notices()
          .note(
              "the job has already finished, so nothing is read or written; to run it again, give another checkpoint folder");
      Account account = Account.restore(new Routes(job, false), folder.finalAccount());
      RunReport report = account.report();
      return Optional.of(
          new Ended(
              folder.lastJob().orElseThrow(),
              new Runner.Outcome(report, report.ledger().read(), false),
              List.of(),
              history));
    }
    JobID id = new JobID();
    StreamExecutionEnvironment env = Clusters.environment(launch, settings(id, folder, launch));
    Translation translation = new Translation(env, job);
    Optional<CloseableIterator<byte[]>> stdout =
        translation.build(folder, launch.notices()).map(DataStream::collectAsync);
    boolean isDetached =
        Clusters.isInFlinksClient() && !env.getConfiguration().get(DeploymentOptions.ATTACHED);
    if (isDetached && stdout.isPresent()) {
      throw new UsageException(
          "a detached job has no standard output; give " + Setting.OUT + " a file or a topic");
    }
    if (folder != null) {
      folder.record(id, launch.notices());
    }
    JobClient client = env.executeAsync("tidemark");
    launch.notices().note("running as Flink job " + client.getJobID());
    if (isDetached) {
      return Optional.empty();
    }
    RunningOnFlink running = new RunningOnFlink(client, job, launch, folder);
    Account account = Account.restore(translation.routes(), running.await(stdout));
    if (folder != null && !running.wasSuspended()) {
      folder.markFinished();
    }
    account.warnings().forEach(launch.notices()::warning);
    return Optional.of(
        new Ended(
            client.getJobID().toString(),
            new Runner.Outcome(account.report(), account.resumedAtRow(), running.wasSuspended()),
            account.malformed(),
            history));
  }

  private static Configuration settings(JobID id, @Nullable JobFolder folder, Launch launch) {
    Configuration settings = new Configuration();
    settings.set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, id.toHexString());
    settings.set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM);
    // Elements are immutable, so chained operators need no copies.
    settings.set(PipelineOptions.OBJECT_REUSE, true);
    settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    // A barrier that overtook rows would also overtake their watermarks and the ledger's reports.
    settings.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    settings.set(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    if (folder != null) {
      folder.configure(settings, launch.notices());
    } else if (!Clusters.isInFlinksClient()) {
      settings.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    }
    return settings;
  }

  /**
   * Tidemark's own errors come back from a cluster wrapped in several of Flink's, or as their text.
   */
  private static TidemarkException explain(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      Throwable real = SerializedThrowable.get(cause, FlinkRunner.class.getClassLoader());
      if (real instanceof TidemarkException known) {
        return known;
      }
      root = real;
    }
    String remedy =
        root instanceof NoResourceAvailableException
            ? "add task slots, or lower " + Setting.PARALLELISM
            : root instanceof OutOfMemoryError
                ? "give Java a larger heap, or close windows sooner"
                : Setting.VERBOSE + " and the cluster's logs say more";
    return new TidemarkException("the job failed on Flink (" + root + "); " + remedy, failure);
  }
}
