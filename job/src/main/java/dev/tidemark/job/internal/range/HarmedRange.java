package dev.tidemark.job.internal.range;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.ledger.TimeRange;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Works out, from the times of the rows that a run has lost, a range that covers every result which
 * they would have changed. It follows those times from the inputs to the outputs.
 */
public final class HarmedRange {
  private final Plan plan;
  private final List<TimeRange> byInput;

  /** The same for all rows, where a loss can reach any result. Null if this is that one. */
  private final @Nullable HarmedRange ofAllRows;

  private HarmedRange(Plan plan, List<TimeRange> byInput, @Nullable HarmedRange ofAllRows) {
    this.plan = plan;
    this.byInput = byInput;
    this.ofAllRows = ofAllRows;
  }

  /**
   * Empty if no row was lost, or if the plan cannot be run over a range.
   *
   * @param lost for each input, the times of its late and partial rows
   * @param read for each input, the times of all its rows
   */
  public static Optional<WindowRange> of(Plan plan, List<TimeRange> lost, List<TimeRange> read) {
    HarmedRange harm = new HarmedRange(plan, lost, new HarmedRange(plan, read, null));
    long start = Long.MAX_VALUE;
    long end = Long.MIN_VALUE;
    for (Node.Output output : plan.outputs()) {
      NeededRows rows = harm.of(output);
      if (!rows.isNone()) {
        start = Math.min(start, instantAtOrBefore(rows.firstStart(), output.clock()));
        end = Math.max(end, output.clock().inputWatermarkFor(rows.last() + 1));
      }
    }
    if (start >= end) {
      return Optional.empty();
    }
    WindowRange range = new WindowRange(start, end);
    try {
      RangePlan unused = RangePlan.of(plan, range);
      return Optional.of(range);
    } catch (UsageException hasNoRanges) {
      return Optional.empty();
    }
  }

  /** Where the clock shows that time twice, the first. */
  private static long instantAtOrBefore(long time, ClockChange clock) {
    return clock instanceof ClockChange.ToLocal local
        ? LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZoneOffset.UTC)
            .atZone(local.zone())
            .toInstant()
            .toEpochMilli()
        : time;
  }

  /** The rows of the node that may differ, with the first start of the windows among them. */
  private NeededRows of(Node node) {
    if (node instanceof Node.Input) {
      TimeRange times = byInput.get(plan.inputs().indexOf(node));
      return times.earliest().isEmpty()
          ? NeededRows.NONE
          : rows(limited(times.earliest()), limited(times.latest()));
    }
    NeededRows read = NeededRows.NONE;
    for (int port = 0; port < node.inputs().size(); port++) {
      read = read.and(of(node.inputs().get(port)));
    }
    if (read.isNone()) {
      return read;
    }
    return ofAllRows != null && reachesAnyRow(node) ? ofAllRows.of(node) : madeFrom(read, node);
  }

  private static long limited(OptionalLong time) {
    return Math.max(
        -WindowRange.FURTHEST_MILLIS / 2,
        Math.min(time.getAsLong(), WindowRange.FURTHEST_MILLIS / 2));
  }

  private static NeededRows rows(long first, long last) {
    return new NeededRows(first, last, first);
  }

  /** A lost row may join sessions of any length, whose bounds the run has long forgotten. */
  private static boolean reachesAnyRow(Node node) {
    return Lineage.isSession(node)
        || node instanceof KeyedNode.Over
        || node instanceof KeyedNode.FirstRow
        || node instanceof KeyedNode.TemporalJoin
        || (node instanceof StatelessNode.Retime retime
            && Lineage.gridOf(retime).isEmpty()
            && Lineage.shiftOf(retime).isEmpty());
  }

  private static NeededRows madeFrom(NeededRows read, Node node) {
    if (node instanceof WindowNode window) {
      return window
          .newGrid()
          .map(grid -> windowsOf(read, grid))
          .orElseGet(
              () -> rows(read.first(), read.last() + window.windows().span().toMillis() - 1));
    }
    if (node instanceof StatelessNode.Retime retime) {
      return retimed(read, retime);
    }
    if (node instanceof Node.Dedup dedup) {
      return widened(read, dedup.rule().withinMillis());
    }
    if (node instanceof Node.Join join) {
      return widened(
          read, Math.max(Math.abs(join.rule().lowerMillis()), Math.abs(join.rule().upperMillis())));
    }
    return node instanceof KeyedNode.IntervalJoin join
        ? widened(read, Lineage.reachOf(join))
        : read;
  }

  private static NeededRows widened(NeededRows rows, long millis) {
    return new NeededRows(rows.first() - millis, rows.last() + millis, rows.firstStart() - millis);
  }

  private static NeededRows windowsOf(NeededRows read, WindowGrid grid) {
    long firstEnd = grid.firstEndAfter(read.first());
    return new NeededRows(firstEnd - 1, grid.lastEndFor(read.last()) - 1, grid.startOf(firstEnd));
  }

  private static NeededRows retimed(NeededRows read, StatelessNode.Retime retime) {
    if (retime.clockChange() instanceof ClockChange.ToInstant back) {
      return new NeededRows(
          back.watermarkFor(read.first()),
          back.watermarkFor(read.last()),
          instantAtOrBefore(read.firstStart(), new ClockChange.ToLocal(back.zone())));
    }
    NeededRows moved =
        Lineage.gridOf(retime)
            .map(grid -> windowsOf(read, grid))
            .orElseGet(() -> widened(read, Lineage.shiftOf(retime).orElse(0)));
    // If the clock goes back after the last row's time has come, an earlier row may be later on it.
    ClockChange clock = retime.clockChange();
    long hourBefore = moved.last() - Duration.ofHours(1).toMillis();
    long offset =
        Math.max(clock.timeOf(moved.last()) - moved.last(), clock.timeOf(hourBefore) - hourBefore);
    return new NeededRows(
        clock.watermarkFor(moved.first()),
        moved.last() + offset,
        clock.watermarkFor(moved.firstStart()));
  }
}
