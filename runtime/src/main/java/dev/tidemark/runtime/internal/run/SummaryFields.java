package dev.tidemark.runtime.internal.run;

import dev.tidemark.core.Watermark;
import dev.tidemark.engine.internal.BudgetOutcome;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.StageFields;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.StageStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The account of a run, as fields for programs. */
public final class SummaryFields {
  private SummaryFields() {}

  public static Map<String, @Nullable Object> of(RunReport report, long results) {
    InputReport slowest = report.slowest();
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (InputReport input : report.inputs()) {
      input.earliest().ifPresent(times);
      input.latest().ifPresent(times);
    }
    Map<String, @Nullable Object> fields =
        common(
            report.ledger(),
            times.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(times.getMin()),
            times.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(times.getMax()),
            slowest.watermark(),
            slowest.heldBy());
    fields.put("duplicate", report.ledger().duplicate());
    fields.put("filtered", report.ledger().filtered());
    fields.put("gaps", report.gaps());
    fields.put("results", results);
    if (!report.failedResults().isEmpty()) {
      fields.put("failed_results", report.allFailedResults());
    }
    fields.put("held_because", heldBecause(slowest));
    List<Map<String, @Nullable Object>> stages = new ArrayList<>();
    for (StageStatus stage : report.stages()) {
      Map<String, @Nullable Object> own = StageFields.of(stage);
      if (report.failedResults().containsKey(stage.name())) {
        own.put("failed_results", report.failedResults().get(stage.name()));
      }
      stages.add(own);
    }
    for (int i = 0; i < report.inputs().size(); i++) {
      InputReport input = report.inputs().get(i);
      addInput(input, stages.get(i));
      // The job keeps to its budgets only if each input does.
      if (!Boolean.FALSE.equals(fields.get("budget_held"))) {
        addBudget(input, fields);
      }
    }
    fields.put("stages", stages);
    return fields;
  }

  /** The fields that an audit has too. */
  public static Map<String, @Nullable Object> common(
      Ledger ledger,
      OptionalLong earliest,
      OptionalLong latest,
      Watermark watermark,
      Optional<String> heldBy) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("read", ledger.read());
    fields.put("counted", ledger.counted());
    fields.put("late", ledger.late());
    fields.put("future", ledger.future());
    fields.put("malformed", ledger.malformed());
    fields.put("partial", ledger.partial());
    fields.put("behind", ledger.behind());
    fields.put("earliest_ms", orNull(earliest));
    fields.put("latest_ms", orNull(latest));
    fields.put("watermark", StageFields.orNull(watermark));
    fields.put("held_by", heldBy.orElse(null));
    return fields;
  }

  private static void addInput(InputReport input, Map<String, @Nullable Object> fields) {
    fields.put("held_by", input.heldBy().orElse(null));
    fields.put("held_because", heldBecause(input));
    fields.put("future", input.ledger().future());
    fields.put("malformed", input.ledger().malformed());
    addBudget(input, fields);
  }

  private static void addBudget(InputReport input, Map<String, @Nullable Object> fields) {
    if (input.budget().isPresent()) {
      BudgetOutcome outcome = input.budget().get();
      fields.put("budget", outcome.budget());
      fields.put("budget_held", outcome.held());
      fields.put("budget_missed_because", outcome.whyMissed().orElse(null));
      fields.put("long_wait_because", input.longWait().map(BudgetOutcome.Wait::cause).orElse(null));
      if (input.spec().watermarks().sender() != null) {
        fields.put("late_senders", senders(outcome.lateSenders()));
        fields.put(
            "slow_senders",
            senders(input.longWait().map(BudgetOutcome.Wait::senders).orElse(List.of())));
      }
    }
  }

  private static List<Map<String, Object>> senders(List<BudgetOutcome.Sender> senders) {
    List<Map<String, Object>> all = new ArrayList<>();
    for (BudgetOutcome.Sender sender : senders) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("sender", sender.name());
      fields.put("share", Math.floor(1000 * sender.share()) / 1000);
      all.add(fields);
    }
    return all;
  }

  private static @Nullable String heldBecause(InputReport input) {
    return input.heldBy().isEmpty()
        ? null
        : input
            .status()
            .map(status -> status.reason().name().toLowerCase(Locale.ROOT))
            .orElse(null);
  }

  private static @Nullable Long orNull(OptionalLong value) {
    return value.isPresent() ? value.getAsLong() : null;
  }
}
