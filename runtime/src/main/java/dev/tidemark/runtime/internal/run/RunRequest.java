package dev.tidemark.runtime.internal.run;

import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.formats.output.OutputFormat;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.InputEndpoint;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.OutputSpec;
import dev.tidemark.job.internal.plan.StageSpec;
import dev.tidemark.job.internal.plan.Use;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.config.ClientConfig;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.connect.Target;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as the user gave it, by options, in a job file or as SQL, before its inputs are opened.
 *
 * @param outputs in the order of the plan's
 */
public record RunRequest(List<In> inputs, Planner planner, List<Out> outputs) {
  /** One input, under the name that the plan has for it. */
  public record In(String name, InputConfig reading, WatermarkConfig watermarks) {
    public InputEndpoint endpoint(RunConfig run, ClientConfig client) {
      if (reading.sampled != null) {
        return reading.sampled;
      }
      return reading.endpoint(
          client
              .options()
              .with(Setting.FOLLOW, isFollowed(run))
              .with(Setting.MAX_DRIFT, watermarks.maxDrift)
              .with(Setting.IDLE, watermarks.idle)
              .with(Setting.MAX_FUTURE, watermarks.maxFuture));
    }

    /**
     * If the run is limited to a range of windows, makes this a replay of all that the input has
     * now, in which nothing waits for a watermark.
     *
     * @param zone of the range's times, where they have no offset
     */
    public void limitToRange(RunConfig run, ZoneId zone) {
      if (run.between == null || run.isRehearsal) {
        return;
      }
      try {
        watermarks.between = reading.hasEventTime ? WindowRange.parse(run.between, zone) : null;
      } catch (IllegalArgumentException e) {
        throw new UsageException(Setting.BETWEEN + ": " + e.getMessage(), e);
      }
      boolean isTopic = reading.connector().has(Connector.Capability.PARTITIONS);
      if (isTopic ? !reading.topic.untilEnd : isFollowed(run)) {
        // This guard went by the wall clock, and in a replay it would turn down other rows.
        watermarks.maxFuture = null;
      }
      watermarks.partitions = List.of();
      watermarks.idle = null;
      watermarks.maxDrift = null;
      watermarks.advanceWhenQuiet = false;
      reading.follow = false;
      if (reading.sampled != null && reading.sampled.isLive()) {
        reading.sampled = null;
      }
      reading.topic.untilEnd |= isTopic;
      if (reading.topic.start != null && reading.topic.start.matches("(?i)latest|.*-ago")) {
        reading.topic.start = null;
      }
    }

    boolean isFollowed(RunConfig run) {
      return reading.follow == null ? run.follow : reading.follow;
    }

    /** Whether it waits for new rows at its end. */
    public boolean isLive(RunConfig run) {
      return endpoint(run, new ClientConfig()).isLive();
    }
  }

  /**
   * One output.
   *
   * @param option what to call it in messages
   * @param target null for standard output
   * @param format null to go by the file's name
   * @param withChange whether results have the column that says how they correct earlier ones
   */
  public record Out(
      OutputSpec spec,
      String option,
      @Nullable Target target,
      @Nullable OutputFormat format,
      boolean withChange) {}

  /**
   * A request for a job that is written as stages.
   *
   * @param places says where the user wrote a setting; empty for a job given by options
   */
  public static RunRequest ofStages(
      List<In> inputs,
      List<StageSpec> stages,
      List<Out> outputs,
      Optional<Function<Use, String>> places) {
    return new RunRequest(inputs, new StagePlanner(stages, outputs, places), outputs);
  }

  /** The job of one input and one window stage. */
  public static RunRequest windowed(JobConfig config) {
    InputConfig input = config.input();
    WatermarkConfig watermarks = config.watermarks();
    WindowConfig windows = config.windows();
    OutputConfig output = config.output();
    input.check();
    In only = new In(Job.INPUT, input, watermarks);
    only.limitToRange(config.run(), input.zone);
    watermarks.requireStrategy(windows);
    return ofStages(
        List.of(only),
        List.of(windows.stage(Job.WINDOW, Job.INPUT, input.keys, input.zone)),
        List.of(
            new Out(
                new OutputSpec(Job.WINDOW, List.of()),
                Setting.OUT.toString(),
                output.results(input.zone),
                output.format,
                windows.lateness != null)),
        Optional.empty());
  }

  /** Whether its inputs and stages have names of the user's own. */
  public boolean isGraph() {
    return planner.isGraph();
  }

  public List<String> paths() {
    List<String> paths = new ArrayList<>();
    for (In input : inputs) {
      paths.addAll(input.reading().paths);
    }
    return paths;
  }

  /** The files of the SQLite databases that it reads or writes. */
  List<String> databaseFiles() {
    return Stream.concat(
            inputs.stream().map(input -> input.reading().table()),
            outputs.stream()
                .map(output -> output.target() == null ? null : output.target().table()))
        .flatMap(table -> Stream.ofNullable(table).flatMap(given -> given.file().stream()))
        .map(Path::toString)
        .toList();
  }

  /**
   * Results that wait for a checkpoint get one each second, and never wait for a number of rows.
   */
  CheckpointInterval checkpointInterval(RunConfig run) {
    boolean resultsWait = false;
    for (Out output : outputs) {
      resultsWait |=
          output.target() != null
              && output.target().connector().has(Connector.Capability.WRITE_AFTER_CHECKPOINT);
    }
    CheckpointInterval given = run.checkpointEvery;
    if (given == null) {
      return resultsWait ? CheckpointInterval.PROMPT : CheckpointInterval.USUAL;
    }
    return resultsWait && given.millis() == Long.MAX_VALUE
        ? new CheckpointInterval(CheckpointInterval.USUAL.millis(), given.rows())
        : given;
  }

  /** The rows that went to the job's outputs. */
  public long results(RunReport report) {
    long results = 0;
    for (StageStatus stage : report.stages()) {
      for (RunRequest.Out output : outputs) {
        results += output.spec().stream().equals(stage.name()) ? stage.emitted() : 0;
      }
    }
    return results;
  }
}
