package dev.tidemark.cli.advice;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.JobStages;
import dev.tidemark.advisor.Question;
import dev.tidemark.advisor.Tuner;
import dev.tidemark.advisor.report.AdviceText;
import dev.tidemark.advisor.report.JobSnippets;
import dev.tidemark.advisor.report.SenderGain;
import dev.tidemark.cli.options.JobOptions;
import dev.tidemark.cli.options.JobSourceOptions;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.config.ClientConfig;
import dev.tidemark.runtime.internal.config.InputConfig;
import dev.tidemark.runtime.internal.config.JobConfig;
import dev.tidemark.runtime.internal.config.MonitorConfig;
import dev.tidemark.runtime.internal.config.OutputConfig;
import dev.tidemark.runtime.internal.config.RunConfig;
import dev.tidemark.runtime.internal.config.WatermarkConfig;
import dev.tidemark.runtime.internal.config.WindowConfig;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.Rehearsal;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job that {@code --job} or {@code --sql} gives to {@code tune} or {@code audit}. */
final class JobUnderStudy {
  static final Budget USUAL_BUDGET = new Budget(0.01);

  /** These ask a question about the job, and are no part of it. */
  private static final Set<String> OF_THE_COMMAND =
      Set.of("--budget", "--engine", "--html", "--summary", "--side-output", "--raw-text");

  final RunRequest request;
  final Rehearsal rehearsal;

  private final JobSourceOptions source;
  private final JobConfig config;
  private final Terminal terminal;

  /**
   * @param watermarks what the command's options say of the job's
   */
  JobUnderStudy(
      JobSourceOptions source,
      InputConfig input,
      JobOptions job,
      WatermarkConfig watermarks,
      ClientConfig client,
      Terminal terminal) {
    job.checkForWholeJob();
    this.source = source;
    this.terminal = terminal;
    WindowConfig windows = new WindowConfig();
    windows.window = job.window.text;
    windows.lateness = job.lateness;
    watermarks.partitions = job.partitions;
    input.topic.untilEnd = true;
    RunConfig run = new RunConfig();
    run.isRehearsal = true;
    config =
        new JobConfig(
            input, windows, watermarks, new OutputConfig(), run, new MonitorConfig(), client);
    request = source.read(config, OF_THE_COMMAND, terminal, () -> false);
    rehearsal = new Rehearsal(request, client, terminal);
    if (timedInputs().isEmpty()) {
      throw new UsageException(
          "no input of this job has an event time, so no row can be late; "
              + (input.paths.isEmpty() ? "add WATERMARK FOR to a table" : "give --time COLUMN"));
    }
  }

  List<RunRequest.In> timedInputs() {
    return request.inputs().stream().filter(input -> input.reading().hasEventTime).toList();
  }

  void checkOutputs(Map<String, Target> outputs) {
    List<String> read = new ArrayList<>(request.paths());
    Stream.of(source.file(), config.client().file)
        .filter(Objects::nonNull)
        .forEach(file -> read.add(String.valueOf(file)));
    OutputGuard.check(read, outputs);
  }

  /**
   * Reads the inputs, and gives the advice for each that has an event time and a row, by name.
   *
   * @param budget null for each input's own, or else the usual one
   */
  Map<String, AdviceText> tune(@Nullable Budget budget, Sink problems) {
    Map<String, AdviceText> byName = new LinkedHashMap<>();
    rehearsal.read(
        (plan, input, opened) -> {
          double share =
              budget != null
                  ? budget.share()
                  : input.watermarks().strategy().lossBudget().orElse(USUAL_BUDGET.share());
          try (Progress progress = Progress.of(List.of(opened.source()), terminal, false)) {
            Question question = question(plan, input, opened.declared(), share);
            Advice advice = Tuner.tune(question, opened.source(), opened.partitions(), problems);
            if (advice.events() > 0) {
              byName.put(
                  input.name(),
                  new AdviceText(advice, new JobSnippets(advice, form(), input.reading().time)));
            }
          }
        });
    return byName;
  }

  /**
   * Runs the job with that budget for the input, told its senders and not. Empty if the input names
   * none, or cannot be read again.
   */
  Optional<SenderGain> trySenders(RunRequest.In input, Budget budget) {
    String sender = input.watermarks().sender;
    if (sender == null || !rehearsal.canRepeat()) {
      return Optional.empty();
    }
    InputReport told = rehearsal.runWith(input, input.watermarks().withBudget(budget, sender));
    InputReport untold = rehearsal.runWith(input, input.watermarks().withBudget(budget, null));
    return Optional.of(
        new SenderGain(
            sender, budget.share(), told.ledger().accepted(), outcomeOf(told), outcomeOf(untold)));
  }

  private static SenderGain.Outcome outcomeOf(InputReport input) {
    return new SenderGain.Outcome(
        input.ledger().late(), input.budget().orElseThrow().usualWaitMillis());
  }

  private Question question(Plan plan, RunRequest.In input, List<String> declared, double budget) {
    Question.Partitioning partitioning = TuneCommand.partitioning(input.reading(), declared);
    boolean isPartitioned = partitioning != Question.Partitioning.NONE;
    boolean mayGoIdle = isPartitioned && input.watermarks().idle != null;
    JobStages stages =
        JobStages.of(
            plan,
            plan.node(input.name()),
            mayGoIdle,
            rehearsal.canRepeat()
                ? delay -> rehearsal.lateRows(input, Duration.ofMillis(delay))
                : null);
    return Question.ofJob(
        stages,
        budget,
        input.reading().arrival != null,
        partitioning,
        declared,
        input.watermarks().maxFuture,
        isPartitioned && !mayGoIdle);
  }

  private JobSnippets.Form form() {
    if (!source.isSql()) {
      return JobSnippets.Form.JOB_FILE;
    }
    return config.input().paths.isEmpty() ? JobSnippets.Form.SCRIPT : JobSnippets.Form.OPTIONS;
  }

  static InputReport reportOf(RunRequest.In input, RunReport report) {
    return report.inputs().stream()
        .filter(each -> each.spec().name().equals(input.name()))
        .findFirst()
        .orElseThrow();
  }

  /** Such as {@code loses 3 of 200 rows (1.5%)}, with a full stop. */
  static String lossOf(Ledger ledger) {
    return "loses %s of %s (%s)%s."
        .formatted(
            Texts.number(ledger.late()),
            Texts.count(ledger.read(), "row"),
            Texts.percent(ledger.late(), ledger.read()),
            ledger.partial() == 0
                ? ""
                : ", and "
                    + Texts.number(ledger.partial())
                    + " more miss some of their windows or stages");
  }
}
