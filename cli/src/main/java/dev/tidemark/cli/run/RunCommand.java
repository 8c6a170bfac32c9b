package dev.tidemark.cli.run;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.help.CommonOptions;
import dev.tidemark.cli.options.ClientOptions;
import dev.tidemark.cli.options.InputOptions;
import dev.tidemark.cli.options.JobSourceOptions;
import dev.tidemark.cli.options.MonitorOptions;
import dev.tidemark.cli.options.OutputOptions;
import dev.tidemark.cli.options.RunOptions;
import dev.tidemark.cli.options.WatermarkOptions;
import dev.tidemark.cli.options.WindowOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.run.JobRun;
import dev.tidemark.runtime.internal.run.Repair;
import dev.tidemark.runtime.internal.run.RunListener;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code tidemark run}. */
@Command(
    name = "run",
    header = "Compute windows, joins or a SQL query, and account for every event.",
    customSynopsis = {
      "tidemark run INPUT... --time COLUMN --window WINDOW (--budget 1%% | --delay 5s) [...]",
      "tidemark run INPUT... --sql QUERY [...]",
      "tidemark run --job FILE [...]"
    },
    description =
        "A DURATION is like 250ms, 10s, 1h30m or 2d. Results go to standard output, all else to standard error.",
    footer = {
      "  # Flights and miles for each airport and hour, and the flights that came too late",
      "  tidemark run examples/flights-week.csv --time scheduled --key airport \\",
      "    --window tumbling:1h --agg count,sum:miles --delay 2h --side-output late.csv",
      "  # From one topic to another, exactly once, with a learned delay that loses at most 1%%",
      "  tidemark run kafka://localhost:9092/orders --time placed --window tumbling:1m --budget 1%% \\",
      "    --out kafka://localhost:9092/minutes --checkpoint state",
      "  # A Flink SQL script",
      "  tidemark run --job examples/busiest.sql"
    })
@CommonOptions({
  "--time",
  "--key",
  "--window",
  "--agg",
  "--delay",
  "--budget",
  "--out",
  "--side-output",
  "--checkpoint",
  "--follow"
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

  @Mixin JobSourceOptions job = new JobSourceOptions();

  @Spec @Nullable CommandSpec spec;

  private final Terminal terminal;
  private final StopSignal stop;

  public RunCommand(Terminal terminal, StopSignal stop) {
    this.terminal = terminal;
    this.stop = stop;
  }

  @Override
  public Integer call() {

    JobConfig config =
        new JobConfig(
            input.config(),
            windows.config(),
            watermarks.config(),
            output.config(),
            run.config(),
            monitoring.config(),
            client.config());
    RunRequest request =
        job.isGiven() ? job.read(config, Set.of(), terminal, stop) : RunRequest.windowed(config);
    RunListener listener =
        new RunListener() {
          @Override
          public void onStoppable() {
            stop.listen();
          }

          @Override
          public Display onReading(List<Source> sources, boolean resultsOnStdout) {
            return Progress.of(sources, terminal, resultsOnStdout);
          }

          @Override
          public void onEnd(Runner.Outcome outcome, Optional<Repair> repair) {
            summarize(config, request, outcome);
            repair.ifPresent(needed -> showRepair(config, needed));
          }
        };
    JobRun jobRun = new JobRun(config, request, job.file(), terminal, stop, listener);
    if (!job.isGiven() || !jobRun.explainIfAsked()) {
      jobRun.run();
    }
    return ExitStatus.DONE;
  }

  private void showRepair(JobConfig config, Repair repair) {
    new RepairCommand(
            repair, config, requireNonNull(spec).commandLine().getParseResult(), job.isGiven())
        .lines()
        .forEach(terminal::say);
  }

  private void summarize(JobConfig config, RunRequest request, Runner.Outcome outcome) {
    if (outcome.isSuspended()) {
      terminal.say(
          "Stopped with the open windows kept in "
              + config.run().checkpoint
              + "; the same command goes on from there.");
    } else if (stop.getAsBoolean()) {
      terminal.say(
          "Stopped. The windows that were still open have been emitted with the rows so far.");
    }
    new RunSummary(outcome.report(), request, config.output().sideOutput)
        .sentences()
        .forEach(terminal::say);
  }
}
