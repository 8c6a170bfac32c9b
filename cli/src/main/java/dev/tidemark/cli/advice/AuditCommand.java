package dev.tidemark.cli.advice;

import static java.util.Objects.requireNonNull;

import dev.tidemark.advisor.engines.Audit;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.cli.help.CommonOptions;
import dev.tidemark.cli.options.ClientOptions;
import dev.tidemark.cli.options.InputOptions;
import dev.tidemark.cli.options.JobOptions;
import dev.tidemark.cli.options.JobSourceOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.connect.OutputEndpoint;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.connect.OutputTables;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.MalformedRows;
import dev.tidemark.runtime.internal.run.SummaryFields;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tidemark audit}. */
@Command(
    name = "audit",
    header = "List the rows that a Flink, Kafka Streams or Spark job would lose.",
    customSynopsis = {
      "tidemark audit INPUT... --time COLUMN --engine ENGINE --window WINDOW --delay DURATION",
      "tidemark audit --job FILE [...]"
    },
    description = "The rows must be in the order in which they arrived.",
    footer = {
      "  # The flights that a Flink job with a delay of one hour loses",
      "  tidemark audit examples/flights-week.csv --time scheduled --engine flink \\",
      "    --window sliding:2h/1h --delay 1h --side-output lost.csv",
      "  # The rows that each input of a job loses",
      "  tidemark audit --job examples/connections.yaml --side-output lost.csv"
    })
@CommonOptions({
  "--time",
  "--partition",
  "--engine",
  "--window",
  "--delay",
  "--lateness",
  "--side-output",
  "--job"
})
public final class AuditCommand implements Callable<Integer> {
  @Mixin(name = "Input")
  InputOptions inputOptions = new InputOptions();

  @Mixin(name = "Job")
  JobOptions job = new JobOptions();

  @Option(
      names = "--delay",
      paramLabel = "DURATION",
      description = "The job's out-of-orderness, grace period or watermark delay.")
  @Nullable Duration delay;

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description =
          "The Flink job's idle timeout, on the clock of --arrival or else of event time.")
  @Nullable Duration idle;

  @Option(
      names = {"--side-output", "--out"},
      paramLabel = "FILE",
      description = "For the lost and partly counted rows. By default standard output.")
  @Nullable Target sideOutput;

  @Option(names = "--summary", paramLabel = "FILE", description = "The ledger, as JSON.")
  @Nullable Path summary;

  @Option(
      names = "--raw-text",
      description = "In CSV, do not put ' before text that a spreadsheet would run.")
  boolean rawText;

  @Option(
      names = "--budget",
      paramLabel = "PERCENT",
      description = "With --job or --sql, the loss to name a delay for; 1%% by default.")
  @Nullable Budget budget;

  @Mixin ClientOptions client = new ClientOptions();

  @Mixin JobSourceOptions source = new JobSourceOptions();

  private final Terminal terminal;

  public AuditCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    InputConfig input = inputOptions.config();
    if (source.isGiven()) {
      auditJob(input);
      return ExitStatus.DONE;
    }
    if (budget != null) {
      throw new UsageException(
          "--budget is for --job and --sql; for one input, tune gives the delay");
    }
    input.check();
    OutputGuard.check(
        input.paths, OutputGuard.given("--side-output", sideOutput, "--summary", summary));
    Windows windows = job.window.in(input.zone);
    if (job.peer(windows, List.of(), idle) == null || windows == null || delay == null) {
      throw new UsageException(
          "describe the job to audit: give --engine flink, kafka-streams or spark, its --window and its --delay");
    }
    MalformedRows malformed = new MalformedRows(terminal);
    PeerJob peer;
    Audit.Result result;
    OutputEndpoint output = output();
    try (OpenInput opened = input.openReplay(job.partitions, null, client.config(), terminal);
        OutputTables tables = new OutputTables(List.of(output), terminal.stdout(), terminal);
        Progress progress = Progress.of(List.of(opened.source()), terminal, sideOutput == null)) {
      peer = requireNonNull(job.peer(windows, opened.declared(), idle));
      Sink rows = sideOutput(false, tables, output);
      result =
          Audit.run(
              peer,
              delay,
              input.arrival == null ? TimeBase.EVENT_TIME : TimeBase.ARRIVAL,
              opened.source(),
              opened.partitions(),
              listing(rows, malformed));
      tables.finish(true);
    }
    summarize(peer, result);
    malformed.failIfAll(result.ledger().read(), result.ledger().malformed());
    return ExitStatus.DONE;
  }

  private void auditJob(InputConfig input) {
    WatermarkConfig watermarks = new WatermarkConfig();
    watermarks.delay = delay;
    watermarks.idle = idle;
    JobUnderStudy studied =
        new JobUnderStudy(source, input, job, watermarks, client.config(), terminal);
    studied.checkOutputs(OutputGuard.given("--side-output", sideOutput, "--summary", summary));
    MalformedRows malformed = new MalformedRows(terminal);
    OutputEndpoint output = output();
    RunReport report;
    try (OutputTables tables = new OutputTables(List.of(output), terminal.stdout(), terminal)) {
      report = studied.rehearsal.run(() -> listing(sideOutput(true, tables, output), malformed));
      tables.finish(true);
    }
    new JobAudit(studied, summary, terminal).report(report, budget, sideOutput);
    malformed.failIfAllOfAnInput(report);
  }

  private OutputEndpoint output() {
    return OutputTables.endpoint(
        sideOutput, null, client.config().options().with(Setting.RAW_TEXT, rawText), terminal);
  }

  private Sink sideOutput(boolean withPlace, OutputTables tables, OutputEndpoint output) {
    TableContents.SetAside contents =
        new TableContents.SetAside(withPlace, terminal.settingNames());
    output.check(contents.layout());
    return contents.writeTo(tables.open(output, contents.layout()));
  }

  private static Sink listing(Sink rows, MalformedRows malformed) {
    return new Sink() {

      @Override
      public void setAside(SetAsideRow row) {
        rows.setAside(row);
        malformed.setAside(row);
      }
    };
  }

  private void summarize(PeerJob peer, Audit.Result result) {
    Ledger ledger = result.ledger();
    terminal.say(
        peer.engine().title()
            + " would lose "
            + Texts.number(ledger.late())
            + " of "
            + Texts.count(ledger.read(), "row")
            + " ("
            + Texts.percent(ledger.late(), ledger.read())
            + ")"
            + (ledger.partial() == 0
                ? "."
                : ", and count "
                    + Texts.number(ledger.partial())
                    + " in only some of their windows.")
            + (ledger.malformed() == 0
                ? ""
                : " " + Texts.count(ledger.malformed(), "row") + " could not be read.")
            + (sideOutput == null ? "" : " They are listed in " + sideOutput + "."));
    peer.assumptions().forEach(assumption -> terminal.say("Assumed: " + assumption));
    if (summary != null) {
      Map<String, @Nullable Object> fields =
          SummaryFields.common(
              ledger, result.earliest(), result.latest(), result.watermark(), result.heldBy());
      fields.put("engine", peer.engine().label());
      fields.put("assumptions", peer.assumptions());
      JsonDocument.write(fields, SettingNames.FLAGS, summary);
    }
  }
}
