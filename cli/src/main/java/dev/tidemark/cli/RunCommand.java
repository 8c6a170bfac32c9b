package dev.tidemark.cli;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.Runner;
import dev.tidemark.formats.ReadOptions;
import dev.tidemark.formats.TextInput;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.AggregateSpec;
import dev.tidemark.job.internal.Job;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.TimeBase;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tidemark run}. */
@Command(
    name = "run",
    header = "Windowed aggregates, with every event accounted for.",
    customSynopsis =
        "tidemark run INPUT... --time COLUMN --window WINDOW (--budget 1%% | --delay 5s) [...]",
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
      "      --window sliding:1m/10s --agg avg:celsius --delay 5s --lateness 5m"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin(name = "Input")
  InputOptions input = new InputOptions();

  @Mixin(name = "Windows")
  WindowOptions windows = new WindowOptions();

  @Mixin(name = "Watermark")
  WatermarkOptions watermarks = new WatermarkOptions();

  @Mixin(name = "Output")
  OutputOptions output = new OutputOptions();

  @Option(names = "--follow", description = "Keep reading a growing file or a pipe, until Ctrl-C.")
  boolean follow;

  @Option(names = "--strict", description = "Stop at the first malformed row.")
  boolean strict;

  private final Terminal terminal;
  private final StopSignal stop;

  RunCommand(Terminal terminal, StopSignal stop) {
    this.terminal = terminal;
    this.stop = stop;
  }

  @Override
  public Integer call() {
    ReadOptions reading =
        input.readOptions(markerColumn(), AggregateSpec.columnsOf(windows.aggregates()));
    OutputGuard.check(input.paths, output.files());
    Windows grouping = windows.windows(input.zone);
    Job job =
        new Job(
            watermarks.settings(input, reading),
            timeBase(),
            grouping,
            windows.lateness(),
            windows.aggregates(),
            strict);
    PartitionTable partitions = new PartitionTable();
    RunReport report;
    MalformedRows malformed = new MalformedRows(terminal);
    try (TextInput source = open(reading, partitions);
        RunOutputs outputs =
            new RunOutputs(output, terminal, job, source, windows.lateness != null, malformed);
        Progress progress = Progress.of(source, terminal, output.resultFile() == null)) {
      report = Runner.run(job, partitions, source, outputs, MonotonicClock.INSTANCE);
    }
    summarize(new RunSummary(report, job, output.sideOutput));
    malformed.failIfAll(report.ledger().read(), report.ledger().malformed());
    return Main.DONE;
  }

  private @Nullable String markerColumn() {
    return watermarks.strategy().markerColumn().orElse(null);
  }

  private TimeBase timeBase() {
    if (follow) {
      if (input.arrival != null) {
        terminal.warning(
            "--arrival has no effect with --follow, where the wall clock is the clock");
      }
      return TimeBase.WALL_CLOCK;
    }
    if (input.arrival == null && watermarks.advanceWhenQuiet) {
      terminal.warning(
          "--advance-when-quiet has no effect without a clock; add --follow or --arrival");
    }
    return input.arrival != null ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME;
  }

  private TextInput open(ReadOptions reading, PartitionTable partitions) {
    if (!follow) {
      return TextInput.replay(input.paths, terminal.stdin(), reading, partitions, terminal);
    }
    stop.listen();
    return TextInput.follow(input.paths, terminal.stdin(), reading, partitions, terminal, stop);
  }

  private void summarize(RunSummary summary) {
    if (stop.getAsBoolean()) {
      terminal.say(
          "Stopped. The windows that were still open have been emitted with the rows so far.");
    }
    summary.sentences().forEach(terminal::say);
    if (output.summary != null) {
      JsonDocument.write(summary.fields(), output.summary);
    }
  }
}
