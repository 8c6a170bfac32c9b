package dev.tidemark.cli.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.Question;
import dev.tidemark.advisor.Question.Partitioning;
import dev.tidemark.advisor.Tuner;
import dev.tidemark.advisor.report.AdviceFields;
import dev.tidemark.advisor.report.AdviceText;
import dev.tidemark.advisor.report.ReportPage;
import dev.tidemark.advisor.report.Snippets;
import dev.tidemark.cli.help.CommonOptions;
import dev.tidemark.cli.options.ClientOptions;
import dev.tidemark.cli.options.InputOptions;
import dev.tidemark.cli.options.JobOptions;
import dev.tidemark.cli.options.JobSourceOptions;
import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.formats.output.Destination;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.connect.Connector;
import dev.tidemark.job.internal.connect.OpenInput;
import dev.tidemark.job.internal.setting.SettingNames;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.run.MalformedRows;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tidemark tune}. */
@Command(
    name = "tune",
    header = "Find the delay that a stream needs, and what is wrong with the stream.",
    customSynopsis = {
      "tidemark tune INPUT... --time COLUMN [--window WINDOW] [--budget 1%%] [...]",
      "tidemark tune --job FILE [--budget 1%%] [...]"
    },
    description = "The rows must be in the order in which they arrived.",
    footer = {
      "  # The delay that loses at most 1%% of the flights, with the report as a page",
      "  tidemark tune examples/flights-week.csv --time scheduled --arrival departed \\",
      "    --partition airport --window tumbling:1h --budget 1%% --html report.html",
      "  # The delay that each input of a job needs",
      "  tidemark tune --job examples/connections.yaml"
    })
@CommonOptions({
  "--time",
  "--arrival",
  "--partition",
  "--window",
  "--budget",
  "--engine",
  "--html",
  "--job"
})
public final class TuneCommand implements Callable<Integer> {
  private static final Set<String> ALSO_FOR_RUN =
      Set.of("--lateness", "--partitions", "--kafka-config", "--schema-registry");

  @Mixin(name = "Input")
  InputOptions inputOptions = new InputOptions();

  @Mixin(name = "Job")
  JobOptions job = new JobOptions();

  @Option(
      names = "--budget",
      paramLabel = "PERCENT",
      description = "The share of rows that may be lost; 1%% by default.")
  @Nullable Budget budget;

  @Option(
      names = "--max-future",
      paramLabel = "DURATION",
      description = "Leave out rows that are further ahead of the clock.")
  @Nullable Duration maxFuture;

  @Option(
      names = "--sender",
      paramLabel = "COLUMN",
      description =
          "The device or host that stamped each row; say what a budget gains by knowing it.")
  @Nullable String sender;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "The report as one page, which works offline.")
  @Nullable Path html;

  @Option(
      names = "--summary",
      paramLabel = "FILE",
      description = "The recommendation, the curve and the findings, as JSON.")
  @Nullable Path summary;

  @Mixin ClientOptions client = new ClientOptions();

  @Mixin JobSourceOptions source = new JobSourceOptions();
  @Spec @Nullable CommandSpec spec;

  private final Terminal terminal;

  public TuneCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    InputConfig input = inputOptions.config();
    if (source.isGiven()) {
      WatermarkConfig watermarks = new WatermarkConfig();
      watermarks.maxFuture = maxFuture;
      watermarks.sender = sender;
      watermarks.isOptional = true;
      JobUnderStudy studied =
          new JobUnderStudy(source, input, job, watermarks, client.config(), terminal);
      new JobTuning(studied, summary, html, terminal).run(budget);
      return ExitStatus.DONE;
    }
    input.check();
    OutputGuard.check(input.paths, OutputGuard.given("--html", html, "--summary", summary));
    Windows windows = job.window.in(input.zone);
    MalformedRows malformed = new MalformedRows(terminal);
    Advice advice;
    Optional<TimeColumn> time;
    try (OpenInput opened = input.openReplay(job.partitions, sender, client.config(), terminal);
        Progress progress = Progress.of(List.of(opened.source()), terminal, false)) {
      List<String> declared = opened.declared();
      Question question =
          new Question(
                  windows,
                  job.lateness,
                  requireNonNullElse(budget, JobUnderStudy.USUAL_BUDGET).share(),
                  input.arrival != null,
                  partitioning(input, declared),
                  declared,
                  maxFuture,
                  job.peer(windows, declared, null))
              .withSender(sender);
      advice = Tuner.tune(question, opened.source(), opened.partitions(), malformed);
      time = opened.timeColumn().get();
    }
    malformed.failIfAll(advice.read(), advice.malformed());
    if (advice.events() == 0) {
      throw new TidemarkException("there is no row to learn from; give a sample of the stream");
    }
    report(
        input.paths,
        new AdviceText(
            advice,
            new Snippets(
                advice, new Snippets.Call(input.paths, optionsForRun(), time.orElseThrow()))));
    return ExitStatus.DONE;
  }

  static Partitioning partitioning(InputConfig input, List<String> declared) {
    if (input.partition != null) {
      return Partitioning.COLUMN;
    }
    if (declared.size() < 2) {
      return Partitioning.NONE;
    }
    return input.connector().has(Connector.Capability.PARTITIONS)
        ? Partitioning.TOPIC
        : Partitioning.FILES;
  }

  private List<List<String>> optionsForRun() {
    CommandSpec command = requireNonNull(spec);
    List<List<String>> options = new ArrayList<>();
    List<OptionSpec> ofInput = requireNonNull(command.mixins().get("Input")).options();
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptionsSet()) {
      if (ofInput.contains(option) || ALSO_FOR_RUN.contains(option.longestName())) {
        String value = String.join(",", option.originalStringValues());
        // The advice is printed and shared, so it has a URL without the login.
        String shown =
            option.longestName().equals("--schema-registry")
                ? value.replaceAll("://[^/]*@", "://")
                : value;
        options.add(
            option.arity().max() > 0
                ? List.of(option.longestName(), shown)
                : List.of(option.longestName()));
      }
    }
    return options;
  }

  private void report(List<String> paths, AdviceText text) {
    AdviceFields fields = new AdviceFields(text);
    if (summary != null) {
      JsonDocument.write(fields.summary(), SettingNames.FLAGS, summary);
    }
    if (html != null) {
      String title = paths.get(0).replaceAll(".*/", "") + (paths.size() > 1 ? " and others" : "");
      writePage(text, title, html, SettingNames.FLAGS);
    }
    terminal.print(text.lines());
  }

  static void writePage(AdviceText text, String title, Path file, SettingNames names) {
    Destination.file(file)
        .writeAndClose(
            ReportPage.render(JsonDocument.text(new AdviceFields(text).page(title), names)));
  }
}
