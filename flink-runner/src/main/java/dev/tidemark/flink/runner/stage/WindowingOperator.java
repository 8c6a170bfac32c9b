package dev.tidemark.flink.runner.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.engine.internal.window.EarlyRule;
import dev.tidemark.engine.internal.window.PartVisitor;
import dev.tidemark.engine.internal.window.WindowResults;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.RowValues;
import dev.tidemark.job.Change;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.range.RangePlan;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all window stages share. Later stages could not take a correction back, so a window that
 * feeds them has no lateness of its own, and goes by a watermark that trails by that much instead.
 */
abstract class WindowingOperator extends KeyedStageOperator {
  private static final long serialVersionUID = 1;

  /**
   * The tag of a timer at a window's last millisecond. Any other timer closes what its tag names.
   */
  static final long FIRE = Long.MAX_VALUE;

  private record Due(long start, long end, String key, Cells cells) {}

  final WindowLateness lateness;
  private final int table;

  @Opened transient Aggregates aggregates;
  private transient boolean goesByArrival;
  @Opened private transient List<Due> due;
  @Opened private transient WindowResults results;
  @Opened private transient RowFormat afterBounds;
  @Opened private transient NeededRows needed;
  @Opened private transient NeededRows neededByTable;
  private transient boolean filtersRowsAtEnd;
  private transient @Nullable KeyedEarlyResults early;

  WindowingOperator(Routes routes, int stream, WindowNode window) {
    super(routes, stream);
    lateness = window.lateness();
    table = routes.tableOf(stream);
  }

  @Override
  public void open() throws Exception {
    super.open();
    aggregates = routes.newAggregates(address);
    goesByArrival = aggregates.goesByArrival();
    due = new ArrayList<>();
    results = new WindowResults(window());
    afterBounds = RowFormat.ofKeysAndAggregates(window());
    RangePlan range = RangePlan.of(routes.plan());
    needed = range.of(window());
    neededByTable =
        table == Routes.NOWHERE
            ? needed
            : range.at(routes.plan().outputs().get(table - routes.streams()), 0);
    filtersRowsAtEnd = RangePlan.filtersRowsAtEnd(routes.plan(), window());
    early = window().givesEarlyResults() ? new KeyedEarlyResults(this, routes.isChain()) : null;
  }

  /** Shows each slice or session of the current key that overlaps {@code [from, to)}, in order. */
  abstract void forEachPart(long from, long to, PartVisitor visitor) throws IOException;

  /** The watermark by which the windows of the current key fire. */
  long watermarkOfKey() throws IOException {
    return reached();
  }

  @Override
  final void afterRow(Element.Row row) throws IOException {
    if (early != null) {
      early.onRow(row.key(), row.time());
    }
  }

  @Override
  final void onEarlyTick() throws IOException {
    requireNonNull(early).tick();
  }

  final WindowNode window() {
    return (WindowNode) node();
  }

  /** Adds the row that is being taken to cell 0. */
  final void add(Cells cells, Batch batch) {
    numberArrival();
    aggregates.add(cells, 0, batch, 0);
  }

  /** Must come before each row is added to the aggregates. */
  final void numberArrival() {
    if (goesByArrival) {
      aggregates.setNextArrival(nextArrival());
    }
  }

  /** The watermark that the windows go by. */
  final long reached() {
    return lateness.watermarkFor(watermark());
  }

  final void missedWindow(Element.Row row, Fate fate, long end) {
    missedWindow(row, fate, end, reached());
  }

  /** For a row that was judged against that watermark of its key. */
  final void missedWindow(Element.Row row, Fate fate, long end, long keyWatermark) {
    SetAsideReason reason = fate == Fate.LATE ? SetAsideReason.LATE : SetAsideReason.PARTIAL;
    long deadline = lateness.deadlineOf(end);
    missed(
        row,
        fate,
        SetAsideRow.windowCause(reason, onInputClock(deadline), deadline > watermark()),
        Math.max(watermark(), lateness.inputWatermarkFor(keyWatermark)));
  }

  @Override
  final long advance() throws Exception {
    fireTimersBelow(reached());
    afterTimers();
    return reached();
  }

  /** All timers that the watermark has passed have been given to {@link #onPassed}. */
  void afterTimers() throws IOException {}

  final void gather(long start, long end, String key, Cells cells) {
    due.add(new Due(start, end, key, cells));
  }

  @Override
  final void emitGathered() {
    if (!due.isEmpty()) {
      due.sort(Comparator.comparingLong(Due::start).thenComparing(Due::key));
      due.forEach(
          window ->
              emitResult(
                  window.start(), window.end(), window.key(), window.cells(), Change.INSERT));
      due.clear();
    }
  }

  final void emitResult(long start, long end, String key, Cells cells, Change change) {
    emitResult(start, end, key, cells, 0, change);
  }

  final void emitResult(long start, long end, String key, Cells cells, int cell, Change change) {
    if (!needed.hasWindow(start, end)) {
      // A session does not know its rows' inputs, and only the sum over all inputs is shown.
      books.of(0).rows().book(Fate.FILTERED, filtersRowsAtEnd ? cells.count(cell) : 0);
      return;
    }
    Change afterEarly = early == null ? change : early.beforeFinal(key, start, end, change);
    send(start, end, key, cells, cell, afterEarly, false);
  }

  final void emitEarly(String key, EarlyRule.Row row) {
    send(row.start(), row.end(), key, row.cells(), row.cell(), row.change(), true);
  }

  /** If the window is written, later stages get just what they would get without early results. */
  private void send(
      long start, long end, String key, Cells cells, int cell, Change change, boolean isEarly) {
    books.of(address).addEmitted(1);
    Batch result = results.batch();
    result.clear();
    result.setEarly(isEarly);
    results.add(start, end, key.getBytes(ISO_8859_1), key.length(), change);
    aggregates.writeResults(cells, cell, result, 0);
    if (table != Routes.NOWHERE && neededByTable.hasWindow(start, end)) {
      emit(
          new Element.Result(
              table, start, end, change, isEarly, RowValues.of(afterBounds, result, 0)));
      if (isEarly) {
        return;
      }
      result.setChange(0, Change.INSERT);
    }
    if (out.isRead()) {
      out.forward(result, 0, null);
    }
  }
}
