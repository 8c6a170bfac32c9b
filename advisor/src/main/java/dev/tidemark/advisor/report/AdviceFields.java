package dev.tidemark.advisor.report;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.findings.Finding;
import dev.tidemark.advisor.findings.PartitionProfile;
import dev.tidemark.advisor.findings.StreamProfile.Point;
import dev.tidemark.job.Windows;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Advice as maps and lists, for the JSON summary and for the page. */
public record AdviceFields(AdviceText text) {
  private static final int MOST_PARTITIONS_LISTED = 200;

  public Map<String, @Nullable Object> summary() {
    Advice advice = text.advice();
    Map<String, @Nullable Object> fields =
        fields(
            "read", advice.read(),
            "malformed", advice.malformed(),
            "future", advice.future(),
            "out_of_order", advice.outOfOrder(),
            "budget", advice.question().budget(),
            "recommended_delay_ms", advice.delayMillis(),
            "lost", text.lostAtRecommended(),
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
    advice
        .partitioned()
        .ifPresent(
            option ->
                fields.put(
                    "per_partition",
                    fields(
                        "delay_ms",
                        option.delayMillis(),
                        "idle_ms",
                        option.idleTimeout().map(Duration::toMillis).orElse(null),
                        "lost",
                        option.lost(),
                        "lag_ms",
                        option.meanLagMillis())));
    fields.put("findings", advice.findings().stream().map(AdviceFields::finding).toList());
    fields.put("settings", text.settings().byEngine());
    fields.put(
        "curve",
        advice.curve().points().stream()
            .map(point -> fields("delay_ms", point.delayMillis(), "lost", point.lost()))
            .toList());
    return fields;
  }

  private static Map<String, @Nullable Object> finding(Finding finding) {
    Map<String, @Nullable Object> fields = fields("kind", finding.kind().label());
    finding.partition().ifPresent(name -> fields.put("partition", name));
    finding.row().ifPresent(row -> fields.put("row", row));
    fields.putAll(fields("evidence", finding.evidence(), "remedy", finding.remedy()));
    return fields;
  }

  /** The summary and what the charts need. Its size has a bound, whatever the input. */
  public Map<String, @Nullable Object> page(String title) {
    Advice advice = text.advice();
    List<PartitionProfile> partitions = advice.profile().partitions();
    Map<String, @Nullable Object> fields = summary();
    fields.putAll(
        fields(
            "title",
            title,
            "headline",
            text.headline(),
            "details",
            text.details(),
            "events",
            advice.events(),
            "has_arrivals",
            advice.question().hasArrivals(),
            "sessions",
            advice.question().windows() instanceof Windows.Session,
            "sample",
            columns(advice.profile().sample()),
            "close_up",
            columns(advice.profile().closeUp()),
            "partition_count",
            partitions.size(),
            "partitions",
            partitions.stream()
                .sorted(Comparator.comparingLong(PartitionProfile::rows).reversed())
                .limit(MOST_PARTITIONS_LISTED)
                .map(AdviceFields::partition)
                .toList()));
    return fields;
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
