package dev.tidemark.engine.internal;

import dev.tidemark.core.Watermark;
import dev.tidemark.core.WatermarkStatus;
import dev.tidemark.engine.internal.stage.StageReport;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.plan.TimeBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Describes one input as it stands, for summaries and monitors. */
final class InputReporter {
  private final InputState input;

  InputReporter(InputState input) {
    this.input = input;
  }

  InputReport report() {
    WatermarkStatus status = input.generator.status();
    return new InputReport(
        input.spec,
        input.counts.copy(),
        input.ledger.times.earliest(),
        input.ledger.times.latest(),
        input.ledger.lostTimes.copy(),
        Watermark.of(TimeBase.shown(Math.max(input.watermark, status.watermark().timestamp()))),
        Optional.of(status),
        status.holder().isPresent() && input.partitions.size() > 0 && input.spec.hasEventTime()
            ? Optional.of(input.partitions.name(status.holder().getAsInt()))
            : Optional.empty(),
        input.partitions.size(),
        input.out.windowSpanMillis(),
        Optional.ofNullable(input.budget).map(budget -> budget.outcome(input.counts)));
  }

  List<PartitionReport> partitions() {
    Set<Integer> idle = input.generator.idlePartitions();
    List<PartitionReport> reports = new ArrayList<>();
    for (String name : input.partitions.names()) {
      long own = TimeBase.shown(input.generator.partitionWatermark(reports.size()).timestamp());
      reports.add(new PartitionReport(name, Watermark.of(own), idle.contains(reports.size())));
    }
    return reports;
  }

  StageStatus status() {
    return new StageReport(
        input.spec.name(),
        "input",
        Watermark.of(TimeBase.shown(input.watermark)),
        Watermark.of(TimeBase.shown(input.watermark)),
        Optional.empty(),
        StageReport.highMark(input.highestAccepted),
        input.counts.read(),
        input.out.sent(),
        input.counts.late(),
        0,
        0);
  }
}
