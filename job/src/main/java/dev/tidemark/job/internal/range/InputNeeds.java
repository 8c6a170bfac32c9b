package dev.tidemark.job.internal.range;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowRange;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * By port, the rows that a stage must read to make the needed rows just as a run over all rows
 * would.
 *
 * @param needed of the stage's own rows
 * @param name what messages call the stage
 */
record InputNeeds(NeededRows needed, WindowRange range, String name)
    implements NodeVisitor<List<NeededRows>> {
  /** No zone's clock is further from UTC. */
  private static final long MOST_OFFSET_MILLIS = Duration.ofHours(18).toMillis();

  @Override
  public List<NeededRows> visitOutput(Node.Output output) {
    ClockChange clock = output.clock();
    long start = startOn(clock, range.startMillis());
    return List.of(new NeededRows(start, clock.watermarkFor(range.endMillis()) - 1, start));
  }

  /** The times that a clock skips belong to the instant that follows them. */
  private static long startOn(ClockChange clock, long start) {
    return clock.timeOf(start - 1) + 1;
  }

  @Override
  public List<NeededRows> visitInput(Node.Input input) {
    if (!input.spec().hasEventTime() && !needed.isAll()) {
      throw refusal("has no event time");
    }
    return List.of();
  }

  @Override
  public List<NeededRows> visitWindow(WindowNode window) {
    if (needed.isNone()) {
      return List.of(NeededRows.NONE.withAnyStart());
    }
    WindowGrid grid = window.newGrid().orElse(null);
    if (grid != null) {
      return List.of(rowsOfWindows(grid));
    }
    // A row that is one gap before a session, or at its end, would make it a longer one. Without a
    // limit on the start, a needed session may have begun at any time.
    long gap = window.windows().span().toMillis();
    return List.of(NeededRows.between(needed.firstStart(), needed.last()).moved(-gap, 1));
  }

  /** Exactly the times that are in some needed window. */
  private NeededRows rowsOfWindows(WindowGrid grid) {
    long first = Long.MIN_VALUE;
    if (needed.first() != Long.MIN_VALUE) {
      long firstEnd = grid.firstEndAfter(grid.clamp(needed.first()));
      if (firstEnd - 1 > needed.last()) {
        return NeededRows.NONE.withAnyStart();
      }
      first = grid.startOf(firstEnd);
    }
    if (needed.last() == Long.MAX_VALUE) {
      return NeededRows.between(first, Long.MAX_VALUE);
    }
    long lastEnd = grid.sliceStart(grid.clamp(needed.last() + 1));
    // A slice may begin at a window's start where none ends.
    if (grid.firstEndAfter(lastEnd - 1) != lastEnd) {
      lastEnd = grid.sliceStart(lastEnd - 1);
    }
    return NeededRows.between(first, lastEnd - 1);
  }

  @Override
  public List<NeededRows> visitStateless(StatelessNode stateless) {
    return stateless instanceof StatelessNode.Retime retime
        ? List.of(beforeRetime(retime))
        : Collections.nCopies(stateless.inputs().size(), needed);
  }

  private NeededRows beforeRetime(StatelessNode.Retime retime) {
    if (needed.isAll() || needed.isNone()) {
      return needed;
    }
    if (retime.clockChange() instanceof ClockChange.ToInstant back) {
      ClockChange local = new ClockChange.ToLocal(back.zone());
      long last = needed.last();
      return new NeededRows(
          local.watermarkFor(needed.first()),
          last == Long.MAX_VALUE ? last : Math.max(local.timeOf(last), local.timeOf(last + 1) - 1),
          needed.limitsStart() ? startOn(local, needed.firstStart()) : Long.MIN_VALUE);
    }
    WindowGrid grid = Lineage.gridOf(retime).orElse(null);
    if (grid != null) {
      return rowsOfWindows(grid)
          .widened(Lineage.originOf(retime.input(), retime.column()).joinReachMillis());
    }
    OptionalLong shift = Lineage.shiftOf(retime);
    long offset = retime.clockChange() instanceof ClockChange.ToLocal ? MOST_OFFSET_MILLIS : 0;
    return shift.isPresent()
        ? needed.widened(shift.getAsLong() + offset)
        : new NeededRows(Long.MIN_VALUE, Long.MAX_VALUE, needed.firstStart());
  }

  @Override
  public List<NeededRows> visitUnnest(Node.Unnest unnest) {
    return List.of(needed);
  }

  @Override
  public List<NeededRows> visitReorder(Node.Reorder reorder) {
    return List.of(needed);
  }

  /** A row that is a duplicate makes no other row one, so a chain of twins can have any length. */
  @Override
  public List<NeededRows> visitDedup(Node.Dedup dedup) {
    return withOtherRows(NeededRows.ALL);
  }

  @Override
  public List<NeededRows> visitJoin(Node.Join join) {
    return List.of(
        needed, needed.withAnyStart().moved(join.rule().lowerMillis(), join.rule().upperMillis()));
  }

  @Override
  public List<NeededRows> visitKeyed(KeyedNode keyed) {
    if (keyed instanceof KeyedNode.IntervalJoin join) {
      return ofIntervalJoin(join);
    }
    if (keyed instanceof KeyedNode.TemporalJoin) {
      return List.of(needed, needed.withAllEarlier());
    }
    if (keyed instanceof KeyedNode.TableJoin) {
      return List.of(needed, NeededRows.ALL);
    }
    if (keyed instanceof KeyedNode.FirstRow first) {
      return withOtherRows(first.byEventTime() ? needed.withAllEarlier() : NeededRows.ALL);
    }
    if (keyed instanceof KeyedNode.Over over) {
      boolean looksBackByTime =
          over.isRange() && over.preceding() != KeyedNode.Over.UNBOUNDED && over.lags().isEmpty();
      return withOtherRows(
          looksBackByTime ? needed.moved(-over.preceding(), 0) : needed.withAllEarlier());
    }
    boolean onlyOrders =
        keyed instanceof KeyedNode.TopN top
            && (top.emission() == null || top.limit() == KeyedNode.TopN.NO_LIMIT);
    if (!onlyOrders && !needed.isAll()) {
      throw refusal("computes its results over all time");
    }
    return List.of(needed);
  }

  /** A right row without a partner is a result too, so each side needs the other's neighbours. */
  private List<NeededRows> ofIntervalJoin(KeyedNode.IntervalJoin join) {
    KeyedNode.JoinType type = join.pairing().type();
    if (type == KeyedNode.JoinType.RIGHT || type == KeyedNode.JoinType.FULL) {
      return Collections.nCopies(2, needed.widened(Lineage.reachOf(join)));
    }
    return List.of(needed, needed.withAnyStart().moved(join.lowerMillis(), join.upperMillis()));
  }

  @Override
  public List<NeededRows> visitJudge(Node.Judge judge) {
    return List.of(NeededRows.ALL);
  }

  @Override
  public List<NeededRows> visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
    return List.of(NeededRows.ALL);
  }

  /** For a stage that reads rows which are not needed, and passes them on like the others. */
  private List<NeededRows> withOtherRows(NeededRows read) {
    if (needed.limitsStart()) {
      throw refusal("compares windows in the range with windows that are partly outside it");
    }
    return List.of(read);
  }

  private UsageException refusal(String cause) {
    return new UsageException(
        "%s picks results by their time, and %s %s; run the job over its whole input"
            .formatted(Setting.BETWEEN, Texts.quote(name), cause));
  }
}
