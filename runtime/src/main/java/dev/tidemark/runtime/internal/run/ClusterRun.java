package dev.tidemark.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.connect.Console;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A run on Flink: what it refuses, and how the job is handed over. */
final class ClusterRun {
  private final JobConfig config;
  private final RunConfig run;
  private final RunRequest request;
  private final Console console;

  /** Refuses what Flink could not run as the embedded engine does. */
  ClusterRun(JobConfig config, RunRequest request, Console console) {
    this.config = config;
    this.run = config.run();
    this.request = request;
    this.console = console;
    refuseIf(
        config.monitoring().listen != null,
        Setting.LISTEN.toString(),
        "use Flink's own metrics and web page");
    refuseIf(
        run.checkpointEvery != null && run.checkpointEvery.millis() == Long.MAX_VALUE,
        Setting.CHECKPOINT_EVERY + " by rows",
        "give a time, like 10s");
    refuseIf(
        run.checkpoint != null
            && request.outputs().stream().anyMatch(output -> output.target() == null),
        Setting.CHECKPOINT + " with results on standard output",
        "give " + Setting.OUT);
    for (RunRequest.In input : request.inputs()) {
      InputEndpoint endpoint = input.endpoint(run, config.client());
      refuseIf(!endpoint.canResume(), "input from a pipe", "save it to a file");
      if (endpoint.connector().has(Connector.Capability.PARTITIONS)) {
        checkParallelReading(input, !endpoint.isLive());
      }
      if (endpoint.connector().has(Connector.Capability.LOCAL_PATHS) && isClusterElsewhere()) {
        // The paths also name partitions, so they are settled before the job is planned.
        input.reading().paths =
            input.reading().paths.stream()
                .map(path -> Path.of(path).toAbsolutePath().toString())
                .toList();
        input.reading().sampled = null;
      }
    }
  }

  private void checkParallelReading(RunRequest.In input, boolean isReplay) {
    WatermarkConfig watermarks = input.watermarks();
    refuseIf(
        config.output().watermarks != null,
        Setting.WATERMARKS + " with a topic",
        "read them from Flink's metrics");
    refuseIf(
        watermarks.advanceWhenQuiet,
        Setting.ADVANCE_WHEN_QUIET + " on a topic",
        "send heartbeat records");
    // A replay's clock is made of all partitions' rows, which no one reader sees.

    refuseIf(
        isReplay && watermarks.idle != null,
        "%s with %s".formatted(Setting.IDLE, Setting.UNTIL_END),
        "leave it out");
    refuseIf(
        isReplay && watermarks.maxFuture != null,
        "%s with %s".formatted(Setting.MAX_FUTURE, Setting.UNTIL_END),
        "leave it out");
    refuseIf(
        isReplay && input.reading().arrival != null,
        Setting.ARRIVAL + " on a topic",
        "leave it out");
  }

  private boolean isClusterElsewhere() {
    return run.runner.cluster() != null || Boolean.getBoolean(ClusterRunner.IN_FLINK_CLIENT);
  }

  /** Flink's state addresses streams by their place in the job, so their order counts too. */
  private static JobDescription onFlink(JobDescription job, Plan plan) {
    List<String> order = plan.nodes().stream().map(Node::name).distinct().toList();
    List<String> streams =
        plan.nodes().stream().filter(node -> !(node instanceof Node.Output)).map(Node::id).toList();
    return job.with(Subject.JOB, Map.of("runner", "flink", "order", order))
        .withNotes(Subject.JOB, Map.of(ClusterRunner.STREAMS_NOTE, streams));
  }

  /**
   * Without checkpoints, a stop ends the readers one by one. The watermark then jumps to that of
   * the others, and would mark parts as complete that lack the rows of the first.
   */
  private void checkStop(ClusterJob job) {
    boolean hasSeveralReaders =
        job.inputs().stream().filter(InputEndpoint::isLive).count() > 1
            || (job.inputs().stream()
                    .anyMatch(
                        input ->
                            input.isLive()
                                && input.connector().has(Connector.Capability.PARTITIONS))
                && !Objects.equals(run.parallelism, 1));
    refuseIf(
        run.checkpoint == null
            && hasSeveralReaders
            && job.tables().stream().anyMatch(table -> table.endpoint().needsWatermark()),
        "a partitioned folder with several live readers and no checkpoints",
        "add " + Setting.CHECKPOINT);
  }

  private static void refuseIf(boolean isAsked, String feature, String remedy) {
    if (isAsked) {
      throw new UsageException(
          "the Flink runner does not support "
              + feature
              + "; "
              + remedy
              + ", or use the embedded runner");
    }
  }

  Optional<ClusterRunner.Ended> execute(
      @Nullable CheckpointFolder folder,
      BooleanSupplier stop,
      RunListener listener,
      MalformedRows malformed) {
    ClusterRunner runner =
        ServiceLoader.load(ClusterRunner.class, ClusterRun.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "this copy of Tidemark has no Flink; use bin/tidemark from the tidemark-flink archive,"
                            + " or give "
                            + Setting.RUNNER
                            + " on the command line of the launcher in the source tree"));
    ClusterJob job;
    ClusterRunner.Checkpoints checkpoints = null;

    try (RunInputs inputs = new RunInputs(request, run, config.client(), console, folder)) {
      List<InputEndpoint> endpoints = inputs.forCluster();
      try (RunOutputs outputs =
          new RunOutputs(request, config, inputs, console, malformed, () -> false)) {
        job = new ClusterJob(inputs.plan.job().orElseThrow(), endpoints, outputs.forCluster());
        checkStop(job);
        if (folder != null) {
          checkpoints =
              new ClusterRunner.Checkpoints(
                  requireNonNull(run.checkpoint).toAbsolutePath(),
                  folder,
                  onFlink(outputs.description(), inputs.plan),
                  Duration.ofMillis(request.checkpointInterval(run).millis()),
                  run.acceptChanges);
        }
      }
    }
    listener.onStoppable();
    Optional<ClusterRunner.Ended> ended =
        runner.run(
            job,
            new ClusterRunner.Launch(
                run.runner.cluster(),
                run.parallelism,
                checkpoints,
                stop,
                console.stdout(),
                console));
    ended.ifPresent(known -> known.malformed().forEach(malformed::note));
    return ended;
  }
}
