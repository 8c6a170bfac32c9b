package dev.tidemark.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.Checkpointing;
import dev.tidemark.engine.internal.RunControl;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.engine.internal.change.ChangeGate;
import dev.tidemark.engine.internal.change.ChangingStore;
import dev.tidemark.engine.internal.checkpoint.ChangeReport;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.formats.folder.Folder;
import dev.tidemark.formats.folder.FolderOptions;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.runtime.internal.cluster.ClusterRunner;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.connect.Console;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.connect.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of a job: checks it, hands it to the chosen runner, and writes the summary file. */
public final class JobRun {
  private final JobConfig config;
  private final RunConfig run;
  private final RunRequest request;
  private final @Nullable Path jobFile;
  private final Console console;
  private final BooleanSupplier stop;
  private final RunListener listener;
  private final MalformedRows malformed;
  private Supplier<JobHistory> history = () -> JobHistory.NONE;

  /**
   * @param jobFile where the job was read from, which no output may overwrite
   * @param stop asks the run to end; any thread may call it
   */
  public JobRun(
      JobConfig config,
      RunRequest request,
      @Nullable Path jobFile,
      Console console,
      BooleanSupplier stop,
      RunListener listener) {
    this.config = config;
    this.run = config.run();
    this.request = request;
    this.jobFile = jobFile;
    this.console = console;
    this.stop = stop;
    this.listener = listener;
    this.malformed = new MalformedRows(console);
  }

  /**
   * Prints the plan if the job asks for that, as a script does with {@code EXPLAIN}. It opens no
   * input and no output.
   *
   * @return whether it did, so that the job is not to be run
   */
  public boolean explainIfAsked() {
    Optional<String> plan = request.planner().explanation(() -> RunInputs.plan(request, run));
    if (plan.isPresent()) {
      Destination.stream("standard output", console.stdout())
          .writeAndClose(
              plan.get()
                  .lines()
                  .map(line -> Texts.printable(console.settingNames().spell(line)) + "\n")
                  .collect(Collectors.joining()));
    }
    return plan.isPresent();
  }

  /** Empty if the job was only submitted, as {@code flink run --detached} asks. */
  public Optional<Runner.Outcome> run() {
    check();
    ClusterRun onFlink = run.runner.isFlink() ? new ClusterRun(config, request, console) : null;
    Runner.Outcome outcome;
    String flinkJob = null;
    try (CheckpointFolder folder =
        run.checkpoint == null ? null : CheckpointFolder.open(run.checkpoint, console::warning)) {
      if (onFlink == null) {
        outcome = runEmbedded(folder);
      } else {
        Optional<ClusterRunner.Ended> ended = onFlink.execute(folder, stop, listener, malformed);
        if (ended.isEmpty()) {
          return Optional.empty();
        }
        outcome = ended.get().outcome();
        flinkJob = ended.get().jobId();
        history = ended.get()::history;
      }
    }
    Optional<Repair> repair = Repair.of(config, request, outcome);
    listener.onEnd(outcome, repair);
    writeSummary(outcome, repair, flinkJob);
    malformed.failIfAllOfAnInput(outcome.report());
    return Optional.of(outcome);
  }

  private static void checkIsOutside(List<String> inputs, Path checkpoints) {
    for (String input : inputs) {
      if (Folder.isNamedBy(input)
          && Folder.of(input, FolderOptions.DEFAULT)
              .wouldRead(checkpoints.resolve("checkpoint"), false)) {
        throw new UsageException(
            "%s %s would be read as pieces of the input %s; keep it outside that folder, or start its name with _"
                .formatted(Setting.CHECKPOINT, checkpoints, input));
      }
    }
  }

  private void check() {
    List<String> paths = request.paths();
    if (request.inputs().size() > 1 && Collections.frequency(paths, "-") > 1) {
      throw new UsageException("standard input can feed only one input; give the others files");
    }
    if (run.between != null
        && request.inputs().stream().noneMatch(input -> input.reading().hasEventTime)) {
      throw new UsageException(
          Setting.BETWEEN
              + " needs an event time, and no table has one; add WATERMARK FOR to a table");
    }
    if (run.checkpoint != null) {
      for (RunRequest.In input : request.inputs()) {
        input.endpoint(run, config.client()).checkResumable(Files.isDirectory(run.checkpoint));
      }
      checkIsOutside(paths, run.checkpoint);
    } else if (run.checkpointEvery != null || run.acceptChanges) {
      throw new UsageException(
          "%s needs a folder; add %s FOLDER"
              .formatted(
                  run.acceptChanges ? Setting.ACCEPT_CHANGES : Setting.CHECKPOINT_EVERY,
                  Setting.CHECKPOINT));
    }
    if (run.parallelism != null
        && (run.parallelism < 1 || run.parallelism > ClusterRunner.MAX_PARALLELISM)) {
      throw new UsageException(
          Setting.PARALLELISM + " is from 1 to " + ClusterRunner.MAX_PARALLELISM);
    }
    if (run.parallelism != null && !run.runner.isFlink()) {
      throw new UsageException(
          "%s is for Flink; add %s flink, or leave it out"
              .formatted(Setting.PARALLELISM, Setting.RUNNER));
    }
    paths.addAll(request.databaseFiles());
    if (jobFile != null) {
      paths.add(jobFile.toString());
    }
    if (config.client().file != null) {
      paths.add(config.client().file.toString());
    }
    Map<String, Target> outputs = RunOutputs.growing(request, config.output());
    outputs.putAll(OutputGuard.given(Setting.SUMMARY.toString(), config.output().summary));
    OutputGuard.check(paths, outputs);
  }

  private Runner.Outcome runEmbedded(@Nullable CheckpointFolder folder) {

    BooleanSupplier never = () -> false;
    try (RunInputs inputs = new RunInputs(request, run, config.client(), console, folder)) {
      if (inputs.isAnyLive()) {
        listener.onStoppable();
      }
      // Inputs that can drain take a request to stop as their end. With checkpoints the request
      // suspends the run instead.
      boolean stopsAtOnce = folder != null || !inputs.canDrain();
      inputs.open(stopsAtOnce ? never : stop);
      boolean resultsOnStdout =
          request.outputs().stream().anyMatch(output -> output.target() == null);
      try (RunOutputs outputs =
              new RunOutputs(
                  request, config, inputs, console, malformed, folder == null ? stop : never);
          Monitoring watching =
              config.monitoring().listen == null
                  ? null
                  : new Monitoring(config.monitoring(), inputs.sources(), console);
          RunListener.Display display = listener.onReading(inputs.sources(), resultsOnStdout)) {
        RunControl control =
            new RunControl(
                MonotonicClock.INSTANCE,
                stopsAtOnce ? stop : never,
                folder == null ? null : checkpointing(folder, inputs.plan, outputs),
                watching == null ? engine -> {} : watching.monitor::observe);
        Runner.Outcome outcome =
            Runner.run(inputs.plan, inputs.partitions(), inputs.sources(), outputs, control);
        return new Runner.Outcome(
            outcome.report().withGaps(inputs.gaps()),
            outcome.resumedAtRow(),
            outcome.isSuspended());
      }
    }
  }

  private Checkpointing checkpointing(CheckpointFolder folder, Plan plan, RunOutputs outputs) {
    ChangeGate gate = new ChangeGate(requireNonNull(run.checkpoint), run.acceptChanges);
    ChangingStore store =
        new ChangingStore(folder, gate, plan, outputs::continueAfter, console::note);
    history = store::history;
    outputs.history = history;
    return new Checkpointing(
        store, request.checkpointInterval(run), outputs.description(), this::onResume);
  }

  private void onResume(long rows) {
    console.note(
        "resuming after row " + Texts.number(rows) + ", from the checkpoint in " + run.checkpoint);
  }

  private void writeSummary(
      Runner.Outcome outcome, Optional<Repair> repair, @Nullable String flinkJob) {
    Path file = config.output().summary;
    if (file == null) {
      return;
    }
    Map<String, @Nullable Object> fields =
        SummaryFields.of(outcome.report(), request.results(outcome.report()));
    repair.ifPresent(needed -> fields.put("repair_between", needed.range().toString()));
    if (run.checkpoint != null) {
      fields.put("resumed_at_row", outcome.resumedAtRow());
    }
    if (!history.get().isEmpty()) {
      fields.put("changes", history.get().changes().stream().map(ChangeReport::byOutcome).toList());
    }
    if (flinkJob != null) {
      fields.put("flink_job_id", flinkJob);
    }
    JsonDocument.write(fields, console.settingNames(), file);
  }
}
