package dev.tidemark.cli.advice;

import dev.tidemark.advisor.report.AdviceFields;
import dev.tidemark.advisor.report.AdviceText;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.connect.OutputGuard;
import dev.tidemark.runtime.internal.run.MalformedRows;
import dev.tidemark.runtime.internal.run.RunRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code tune} for a script or a job file: the advice for each input, and what it loses now. */
record JobTuning(
    JobUnderStudy job, @Nullable Path summary, @Nullable Path html, Terminal terminal) {
  /**
   * @param budget null for each input's own, or else the usual one
   */
  void run(@Nullable Budget budget) {
    job.checkOutputs(OutputGuard.given("--html", html, "--summary", summary));
    if (html != null && job.timedInputs().size() > 1) {
      throw new UsageException(
          "--html shows one input, and this job has several with an event time; leave it out");
    }
    Map<String, AdviceText> advice = job.tune(budget, new MalformedRows(terminal));
    if (advice.isEmpty()) {
      throw new TidemarkException("there is no row to learn from; give a sample of the stream");
    }
    boolean hasOwnWatermarks =
        job.timedInputs().stream().allMatch(input -> input.watermarks().hasStrategy());
    RunReport asItIs =
        hasOwnWatermarks && job.rehearsal.canRepeat() ? job.rehearsal.run(() -> Sink.NONE) : null;
    List<String> lines = new ArrayList<>();
    Map<String, @Nullable Object> inputs = new LinkedHashMap<>();
    for (RunRequest.In input : job.timedInputs()) {
      lines.addAll(lines.isEmpty() ? List.of(input.name() + ":") : List.of("", input.name() + ":"));
      AdviceText text = advice.get(input.name());
      if (text == null) {
        lines.add("  It has no row to learn from.");
        continue;
      }
      Map<String, @Nullable Object> fields = new AdviceFields(text).summary();
      List<String> own = new ArrayList<>(text.lines());
      if (asItIs != null) {
        Ledger ledger = JobUnderStudy.reportOf(input, asItIs).ledger();
        own.add(own.indexOf(""), "With its watermark as it is, it " + JobUnderStudy.lossOf(ledger));
        fields.put("late", ledger.late());
        fields.put("partial", ledger.partial());
      }
      job.trySenders(input, new Budget(text.asGiven().question().budget()))
          .ifPresent(
              gain -> {
                own.add(own.indexOf(""), gain.sentence());
                fields.put("senders", gain.fields());
              });
      own.forEach(line -> lines.add(line.isEmpty() ? line : "  " + line));
      inputs.put(input.name(), fields);
      if (html != null) {
        TuneCommand.writePage(text, input.name(), html, terminal.settingNames());
      }
    }
    if (summary != null) {
      JsonDocument.write(Map.of("inputs", inputs), terminal.settingNames(), summary);
    }
    terminal.print(lines);
  }
}
