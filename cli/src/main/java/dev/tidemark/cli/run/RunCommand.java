package dev.tidemark.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.cli.cluster.ClusterRunner;
import dev.tidemark.cli.io.MalformedRows;
import dev.tidemark.cli.io.Monitoring;
import dev.tidemark.cli.io.Progress;
import dev.tidemark.cli.io.SummaryFields;
import dev.tidemark.cli.options.ClientOptions;
import dev.tidemark.cli.options.InputOptions;
import dev.tidemark.cli.options.MonitorOptions;
import dev.tidemark.cli.options.OutputGuard;
import dev.tidemark.cli.options.OutputOptions;
import dev.tidemark.cli.options.RunOptions;
import dev.tidemark.cli.options.Target;
import dev.tidemark.cli.options.WatermarkOptions;
import dev.tidemark.cli.options.WindowOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.Checkpointing;
import dev.tidemark.engine.internal.RunControl;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.CheckpointInterval;
import dev.tidemark.formats.TextInput;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.kafka.internal.cluster.TopicAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tidemark run}. */
@Command(
    name = "run",
    header = "Windowed aggregates, with every event accounted for.",
    customSynopsis = {
      "tidemark run INPUT... --time COLUMN --window WINDOW (--budget 1%% | --delay 5s) [...]",
      "       tidemark run --job FILE [...]"
    },
    description =
        "A DURATION is like 250ms, 10s, 1h30m or 2d. Results go to standard output, all else to standard error.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  Flights and miles for each airport and hour, and the flights that came too late for it:",
      "    tidemark run examples/flights-week.csv --time scheduled --key airport \\",
      "      --window tumbling:1h --agg count,sum:miles --delay 2h --side-output late.csv",
      "  Flights for each hour, with a learned delay that loses at most one in a hundred:",
      "    tidemark run examples/flights-week.csv --time scheduled --window tumbling:1h --budget 1%%",
      "  Visits in an access log, as it grows:",
      "    tidemark run access.log --follow --time time --key host --window session:30m \\",
      "      --delay 10s --advance-when-quiet",
      "  JSON from a pipe, with a watermark for each sensor and corrections for five minutes:",
      "    cat readings.jsonl | tidemark run - --time meta.at --partition sensor --idle 1m \\",
      "      --window sliding:1m/10s --agg avg:celsius --delay 5s --lateness 5m",
      "  From one topic to another, exactly once:",
      "    tidemark run kafka://localhost:9092/orders --time placed --window tumbling:1m --budget 1%% \\",
      "      --out kafka://localhost:9092/minutes --checkpoint state",
      "  A join and chained windows from a job file, which goes on after a crash:",
      "    tidemark run --job examples/connections.yaml --out days.csv --checkpoint state"
    })
public final class RunCommand implements Callable<Integer> {
  @Mixin(name = "Input")
  InputOptions input = new InputOptions();

  @Mixin(name = "Windows")
  WindowOptions windows = new WindowOptions();

  @Mixin(name = "Watermark")
  WatermarkOptions watermarks = new WatermarkOptions();

  @Mixin(name = "Output")
  OutputOptions output = new OutputOptions();

  @Mixin(name = "Running")
  RunOptions run = new RunOptions();

  @Mixin(name = "Monitoring")
  MonitorOptions monitoring = new MonitorOptions();

  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = "--job",
      paramLabel = "FILE",
      description = "The job as YAML, which may have several inputs, joins and chained stages.")
  @Nullable Path jobFile;

  @Spec @Nullable CommandSpec spec;

  private final Terminal terminal;
  private final StopSignal stop;

  public RunCommand(Terminal terminal, StopSignal stop) {
    this.terminal = terminal;
    this.stop = stop;
  }

  @Override
  public Integer call() {
    RunRequest request =
        jobFile == null ? requestFromOptions() : JobFile.read(jobFile, this, givenOptions());
    check(request);
    MalformedRows malformed = new MalformedRows(terminal);
    ClusterRun onFlink = run.runner.isFlink() ? new ClusterRun(this, request, terminal) : null;
    Runner.Outcome outcome;
    String flinkJob = null;
    try (CheckpointFolder folder =
        run.checkpoint == null ? null : CheckpointFolder.open(run.checkpoint, terminal::warning)) {
      if (onFlink == null) {
        outcome = execute(request, folder, malformed);
      } else {
        Optional<ClusterRunner.Ended> ended = onFlink.execute(folder, stop, malformed);
        if (ended.isEmpty()) {
          return ExitStatus.DONE;
        }
        outcome = ended.get().outcome();
        flinkJob = ended.get().jobId();
      }
    }
    summarize(request, outcome, flinkJob);
    malformed.failIfAll(outcome.report().ledger().read(), outcome.report().ledger().malformed());
    return ExitStatus.DONE;
  }

  RunRequest requestFromOptions() {
    return RunRequest.windowed(input, watermarks, windows, output);
  }

  private Set<String> givenOptions() {
    return requireNonNull(spec).commandLine().getParseResult().matchedOptions().stream()
        .map(OptionSpec::longestName)
        .collect(Collectors.toSet());
  }

  private void check(RunRequest request) {
    List<String> paths = request.paths();
    if (request.inputs().size() > 1 && Collections.frequency(paths, "-") > 1) {
      throw new UsageException("standard input can feed only one input; give the others files");
    }
    if (run.checkpoint != null) {
      boolean mayBeRotatedAway = run.follow && Files.isDirectory(run.checkpoint);
      TextInput.checkResumable(
          paths.stream()
              .filter(path -> !path.startsWith(TopicAddress.SCHEME))
              .filter(path -> !(mayBeRotatedAway && TextInput.isMissingFile(path)))
              .toList());
    } else if (run.checkpointEvery != null) {
      throw new UsageException("--checkpoint-every needs a folder; add --checkpoint FOLDER");
    }
    if (run.parallelism != null
        && (run.parallelism < 1 || run.parallelism > ClusterRunner.MAX_PARALLELISM)) {
      throw new UsageException("--parallelism is from 1 to " + ClusterRunner.MAX_PARALLELISM);
    }
    if (run.parallelism != null && !run.runner.isFlink()) {
      throw new UsageException("--parallelism is for Flink; add --runner flink, or leave it out");
    }
    if (jobFile != null) {
      paths.add(jobFile.toString());
    }
    if (client.file != null) {
      paths.add(client.file.toString());
    }
    Map<String, Target> outputs = RunOutputs.growing(request, output);
    outputs.putAll(OutputGuard.given("--summary", output.summary));
    OutputGuard.check(paths, outputs);
  }

  private Runner.Outcome execute(
      RunRequest request, @Nullable CheckpointFolder folder, MalformedRows malformed) {

    // Followed files take a signal as their end, once they have been read up to it. With
    // checkpoints it suspends the run instead, and a topic has no end to read up to.
    boolean stopsAtOnce =
        folder != null || request.inputs().stream().anyMatch(each -> each.reading().isTopic());
    BooleanSupplier never = () -> false;
    try (RunInputs inputs = new RunInputs(request, run, terminal, folder)) {
      if (inputs.isAnyLive()) {
        stop.listen();
      }
      inputs.open(client, stopsAtOnce ? never : stop);
      boolean resultsOnStdout =
          request.outputs().get(request.outputs().size() - 1).target() == null;
      try (RunOutputs outputs =
              new RunOutputs(request, output, inputs, client, terminal, malformed);
          Monitoring watching =
              monitoring.listen == null
                  ? null
                  : new Monitoring(monitoring, inputs.sources(), terminal);
          Progress progress = Progress.of(inputs.sources(), terminal, resultsOnStdout)) {
        RunControl control =
            new RunControl(
                MonotonicClock.INSTANCE,
                stopsAtOnce ? stop : never,
                folder == null ? null : checkpointing(folder, inputs, outputs),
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

  private Checkpointing checkpointing(
      CheckpointFolder folder, RunInputs inputs, RunOutputs outputs) {
    Map<String, List<String>> settings = inputs.settings();
    settings.putAll(outputs.settings());
    return new Checkpointing(
        folder,
        requireNonNullElse(run.checkpointEvery, CheckpointInterval.USUAL),
        settings,
        this::onResume);
  }

  private void onResume(long rows) {
    terminal.note(
        "resuming after row " + Texts.number(rows) + ", from the checkpoint in " + run.checkpoint);
  }

  private void summarize(RunRequest request, Runner.Outcome outcome, @Nullable String flinkJob) {
    if (outcome.isSuspended()) {
      terminal.say(
          "Stopped with the open windows kept in "
              + run.checkpoint
              + "; the same command goes on from there.");
    } else if (stop.getAsBoolean()) {
      terminal.say(
          "Stopped. The windows that were still open have been emitted with the rows so far.");
    }
    RunSummary summary = new RunSummary(outcome.report(), request, output.sideOutput);
    summary.sentences().forEach(terminal::say);
    if (output.summary != null) {
      Map<String, @Nullable Object> fields = SummaryFields.of(outcome.report(), summary.results());
      if (run.checkpoint != null) {
        fields.put("resumed_at_row", outcome.resumedAtRow());
      }
      if (flinkJob != null) {
        fields.put("flink_job_id", flinkJob);
      }
      JsonDocument.write(fields, output.summary);
    }
  }
}
