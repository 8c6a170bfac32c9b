package dev.tidemark.cli.advice;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.report.AdviceText;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Shares;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.formats.output.JsonDocument;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.runtime.internal.config.Budget;
import dev.tidemark.runtime.internal.connect.Target;
import dev.tidemark.runtime.internal.run.RunRequest;
import dev.tidemark.runtime.internal.run.SummaryFields;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code audit} for a script or a job file. It runs the job in the embedded engine, which has
 * Flink's rules, and keeps only the account of its rows.
 */
record JobAudit(JobUnderStudy job, @Nullable Path summary, Terminal terminal) {
  private static final List<String> ASSUMPTIONS =
      List.of(
          "Flink emits a watermark after every row. Its default 200 ms timer can only lose fewer.",
          "If the job has a join, it loses each row behind the watermark. Flink's may still match some.");

  /**
   * @param budget that the needed delays are for; null for each input's own, or else the usual one
   */
  void report(RunReport report, @Nullable Budget budget, @Nullable Target sideOutput) {
    Map<String, AdviceText> advice =
        job.rehearsal.canRepeat() ? job.tune(budget, Sink.NONE) : Map.of();
    Map<String, @Nullable Object> inputs = new LinkedHashMap<>();
    for (RunRequest.In input : job.timedInputs()) {
      InputReport own = JobUnderStudy.reportOf(input, report);
      Map<String, @Nullable Object> fields =
          SummaryFields.common(
              own.ledger(), own.earliest(), own.latest(), own.watermark(), own.heldBy());
      long malformed = own.ledger().malformed();
      terminal.say(
          input.name()
              + ": the job "
              + JobUnderStudy.lossOf(own.ledger())
              + (malformed == 0
                  ? ""
                  : " " + Texts.count(malformed, "row") + " could not be read."));
      AdviceText text = advice.get(input.name());
      if (text != null) {
        addNeed(text, fields);
      }
      inputs.put(input.name(), fields);
    }
    if (sideOutput != null) {
      terminal.say("The lost rows are listed in " + sideOutput + ".");
    }
    ASSUMPTIONS.forEach(assumption -> terminal.say("Assumed: " + assumption));
    if (summary != null) {
      Map<String, @Nullable Object> fields = SummaryFields.of(report, job.request.results(report));
      fields.put("engine", PeerEngine.FLINK.label());
      fields.put("assumptions", ASSUMPTIONS);
      fields.put("inputs", inputs);
      JsonDocument.write(fields, terminal.settingNames(), summary);
    }
  }

  private void addNeed(AdviceText text, Map<String, @Nullable Object> fields) {
    Advice advice = text.asGiven();
    terminal.say(
        "  A budget of %s needs a delay of %s%s:"
            .formatted(
                Shares.formatPercent(advice.question().budget()),
                Durations.formatPlainly(advice.delayMillis()),
                advice.mended().isPresent() ? " (tune finds faults that distort it)" : ""));
    Map<String, String> settings = text.snippets().byName();
    settings
        .values()
        .forEach(setting -> setting.lines().forEach(line -> terminal.say("    " + line)));
    fields.put("budget", advice.question().budget());
    fields.put("recommended_delay_ms", advice.delayMillis());
    fields.put("settings", settings);
  }
}
