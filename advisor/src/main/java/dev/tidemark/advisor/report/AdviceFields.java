package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.JobStages;
import dev.tidemark.advisor.LossCurve;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.PartitionProfile;
import dev.tidemark.advisor.findings.StreamProfile.Point;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Advice as maps and lists, for the JSON summary and for the page. */
public record AdviceFields(AdviceText text) {
  private static final int MOST_PARTITIONS_LISTED = 200;

  public Map<String, @Nullable Object> summary() {
    Advice advice = text.asGiven();
    Map<String, @Nullable Object> fields =
        fields(
            "read", advice.read(),
            "malformed", advice.malformed(),
            "future", advice.future(),
            "out_of_order", advice.outOfOrder(),
            "budget", advice.question().budget(),
            "recommended_delay_ms", advice.delayMillis(),
            "lost", advice.recommended().lost(),
            "wait_ms", advice.fixed().map(Advice.Trial::waitMillis).orElse(null),
            "peak_open_windows",
                advice
                    .fixed()
                    .filter(trial -> advice.question().windows() != null)
                    .map(Advice.Trial::peakOpenWindows)
                    .orElse(null));
    fields.put(
        "budget_strategy",
        advice
            .learned()
            .map(trial -> fields("lost", trial.lost(), "wait_ms", trial.waitMillis()))
            .orElse(null));
    SenderGain.of(advice).ifPresent(gain -> fields.put("senders", gain.fields()));
    addSnippets(advice, text.snippets(), fields);
    JobStages stages = advice.question().stages();
    if (stages != null) {
      fields.put("upper_bound", stages.overstates());
    }
    if (advice.mended().isPresent()) {
      Advice mended = advice.leading();
      Map<String, @Nullable Object> after =
          fields(
              "delay_ms", mended.delayMillis(),
              "lost", mended.recommended().lost(),
              "left_out", advice.events() - mended.events());
      SenderGain.of(mended).ifPresent(gain -> after.put("senders", gain.fields()));
      addSnippets(mended, text.snippets().leading(), after);
      fields.put("after_remedies", after);
    } else {
      fields.put(
          "after_remedies",
          fields(
              "delay_ms",
              advice.delayMillis(),
              "lost",
              advice.recommended().lost(),
              "left_out",
              0));
    }
    advice
        .perKey()
        .ifPresent(
            option ->
                fields.put(
                    "per_key",
                    fields(
                        "per_key_ms", option.perKeyMillis(),
                        "delay_ms", option.delayMillis(),
                        "lost", option.lost(),
                        "wait_ms", option.waitMillis())));
    fields.put("findings", advice.findings().stream().map(AdviceFields::finding).toList());
    LossCurve curve = advice.recommended().curve();
    NavigableSet<Long> delays = new TreeSet<>(curve.exactDelays());
    delays.add(advice.delayMillis());
    fields.put(
        "curve",
        delays.stream()
            .map(delay -> fields("delay_ms", delay, "lost", curve.lostAt(delay)))
            .toList());
    return fields;
  }

  private static void addSnippets(
      Advice advice, SnippetSource snippets, Map<String, @Nullable Object> fields) {
    advice
        .partitioned()
        .ifPresent(
            option ->
                fields.put(
                    "per_partition",
                    fields(
                        "delay_ms", option.choice().delayMillis(),
                        "idle_ms", option.idleTimeout().map(Duration::toMillis).orElse(null),
                        "lost", option.choice().lost(),
                        "lag_ms", option.meanLagMillis())));
    Map<String, Long> delays = new LinkedHashMap<>();
    advice.byEngine().forEach((engine, choice) -> delays.put(engine.label(), choice.delayMillis()));
    fields.put("delays_ms", delays);
    fields.put("settings", snippets.byName());
  }

  private static Map<String, @Nullable Object> finding(Finding finding) {
    Map<String, @Nullable Object> fields = fields("kind", finding.kind().label());
    finding.partition().ifPresent(name -> fields.put("partition", name));
    finding.row().ifPresent(row -> fields.put("row", row));
    fields.putAll(fields("evidence", finding.evidence(), "remedy", finding.remedy()));
    return fields;
  }

  /** What the page shows, which is the mended stream if there is one. Its size has a bound. */
  public Map<String, @Nullable Object> page(String title) {
    Advice advice = text.asGiven().leading();
    List<PartitionProfile> partitions = text.asGiven().profile().partitions();
    LossCurve curve = advice.recommended().curve();
    // The snippet that the slider's own figure is for comes first.
    List<Snippet> snippets = new ArrayList<>(text.snippets().leading().all());
    snippets.sort(Comparator.comparing(snippet -> !snippet.choice().equals(advice.recommended())));
    List<LossCurve> curves =
        Stream.concat(Stream.of(curve), snippets.stream().map(snippet -> snippet.choice().curve()))
            .distinct()
            .toList();

    return fields(
        "title", title,
        "headline", text.headline(),
        "details", text.details(),
        "findings", text.asGiven().findings().stream().map(AdviceFields::finding).toList(),
        "events", advice.events(),
        "allowed", advice.allowed(),
        "budget", advice.question().budget(),
        "recommended_delay_ms", advice.delayMillis(),
        "lasts", text.lasts(),
        "rule", text.rule().strip(),
        "stops", curve.roundDelaysWith(advice.delayMillis()),
        "curves", curves.stream().map(AdviceFields::columnsOf).toList(),
        "settings_heading", text.settingsHeading(),
        "settings", snippets.stream().map(snippet -> snippet(snippet, curves)).toList(),
        "has_arrivals", advice.question().hasArrivals(),
        "sessions", advice.question().windows() instanceof Windows.Session,
        "sample", columns(advice.profile().sample()),
        "close_up", columns(advice.profile().closeUp()),
        "partition_count", partitions.size(),
        "partitions",
            partitions.stream()
                .sorted(Comparator.comparingLong(PartitionProfile::rows).reversed())
                .limit(MOST_PARTITIONS_LISTED)
                .map(AdviceFields::partition)
                .toList());
  }

  private static Map<String, @Nullable Object> snippet(Snippet snippet, List<LossCurve> curves) {
    return fields(
        "name", snippet.name(),
        "before", snippet.before(),
        "spelling", snippet.syntax().name(),
        "after", snippet.after(),
        "delay_ms", snippet.choice().delayMillis(),
        "lateness_ms", snippet.latenessMillis(),
        "curve", curves.indexOf(snippet.choice().curve()));
  }

  private static Map<String, @Nullable Object> columnsOf(LossCurve curve) {
    return fields(
        "delay", curve.points().stream().map(LossCurve.Point::delayMillis).toList(),
        "lost", curve.points().stream().map(LossCurve.Point::lost).toList(),
        "exact_up_to", curve.points().stream().map(LossCurve.Point::exactUpToMillis).toList());
  }

  private static Map<String, @Nullable Object> partition(PartitionProfile partition) {
    return fields(
        "name", partition.name(),
        "rows", partition.rows(),
        "out_of_order", partition.outOfOrder(),
        "behind_ms", partition.offsetAt(0.5),
        "silence_ms", partition.longestSilenceMillis());
  }

  private static Map<String, @Nullable Object> columns(List<Point> points) {
    Function<ToLongFunction<Point>, List<@Nullable Long>> column =
        value ->
            points.stream()
                .map(value::applyAsLong)
                .<@Nullable Long>map(known -> known == Long.MIN_VALUE ? null : known)
                .toList();
    return fields(
        "row", column.apply(Point::row),
        "time", column.apply(Point::time),
        "arrival", column.apply(Point::arrival),
        "frontier", column.apply(Point::frontier),
        "need", column.apply(Point::need),
        "behind", column.apply(Point::behind));
  }

  private static Map<String, @Nullable Object> fields(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return fields;
  }
}
