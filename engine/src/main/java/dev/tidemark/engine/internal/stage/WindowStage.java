package dev.tidemark.engine.internal.stage;

import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.engine.internal.window.EarlyResults;
import dev.tidemark.engine.internal.window.PerKeyWindowOperator;
import dev.tidemark.engine.internal.window.ResultEmitter;
import dev.tidemark.engine.internal.window.SessionWindowOperator;
import dev.tidemark.engine.internal.window.WindowOperator;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.KeyEncoder;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.range.NeededRows;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates in windows. A result that goes on to other stages is a row at the last millisecond of
 * its window. Those stages could not take a correction back, so a window that feeds them emits each
 * result once, when its allowed lateness is over, and its output watermark trails by that much.
 */
public final class WindowStage extends Stage {

  private final KeyTable keys = new KeyTable();
  private final ResultEmitter results;
  private final WindowOperator windows;
  private final @Nullable EarlyResults early;

  private final long spanMillis;
  private final boolean hasTypedKey;
  private final WindowLateness lateness;
  private boolean gainsKeyWatermarks;

  public WindowStage(WindowNode node) {
    super(node);
    spanMillis = node.windows().span().toMillis();
    lateness = node.lateness();
    hasTypedKey = new KeyEncoder(node.input().schema(), node.key()).isTyped();
    results =
        new ResultEmitter(
            node, keys, node.givesEarlyResults() ? new EarlyReaders(out) : out::emitAll);
    windows = WindowOperator.of(node, results);
    early = EarlyResults.of(node, windows, results);
  }

  /** Empty if the window gives none. */
  public Optional<EarlyResults> earlyResults() {
    return Optional.ofNullable(early);
  }

  /**
   * Emits only the needed windows.
   *
   * @param filtersRows whether the rows of the others are {@link #filteredLater}
   */
  public void limitTo(NeededRows needed, boolean filtersRows) {
    results.limitTo(needed, filtersRows);
  }

  /** Rows that were booked as counted when they came, and whose session was not needed. */
  public long filteredLater() {
    return results.filteredRows();
  }

  @Override
  Fate accept(int port, Batch batch, int row, RowOutcome outcome) {
    WindowOperator.AddedTo addedTo = windows.add(batch, row);
    if (early != null && addedTo != WindowOperator.AddedTo.NONE) {
      early.onRow(batch, row);
    }
    results.flush();
    long deadline = lateness.inputWatermarkFor(windows.lastDeadline());
    outcome.limitDeadline(deadline);
    if (addedTo == WindowOperator.AddedTo.ALL) {
      return Fate.COUNTED;
    }
    return addedTo == WindowOperator.AddedTo.NONE
        ? late(deadline, outcome)
        : outcome.missed(this, Fate.PARTIAL, deadline);
  }

  /** Until a window fires, the readers are given no row. */
  @Override
  long steadyBelow() {
    return withReaders(windows.steadyBelow());
  }

  @Override
  long nextDue() {
    return withReaders(windows.nextDue());
  }

  private long withReaders(long ownLimit) {
    long limit = Math.min(ownLimit, out.nextDue());
    return limit == NO_RUNS ? NO_RUNS : lateness.inputWatermarkFor(limit);
  }

  @Override
  long onTimeFrom() {
    return windows.onTimeFrom();
  }

  @Override
  void prepareRuns(Batch batch, Selection rows, BitSet failing) {
    windows.prepareRuns(batch, rows, failing);
  }

  /** As {@link WindowOperator#endStep}. */
  public void endStep() {
    windows.endStep();
    results.flush();
  }

  @Override
  long watermarkMet() {
    return Math.max(watermark(), lateness.inputWatermarkFor(windows.lastKeyWatermark()));
  }

  @Override
  void acceptRun(Batch batch, Selection rows) {
    windows.addRun(batch, rows);
    if (early != null) {
      early.onRun(batch, rows);
    }
    results.flush();
  }

  @Override
  boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    return windows.limitDeadlines(batch, rows, deadlinesByRow);
  }

  @Override
  String whyMissed(Fate fate, long deadline, long time) {
    return SetAsideRow.windowCause(
        fate == Fate.LATE ? SetAsideReason.LATE : SetAsideReason.PARTIAL,
        onInputClock(deadline),
        deadline > watermark());
  }

  @Override
  long advance() {
    long heldBack = lateness.watermarkFor(watermark());
    windows.advance(heldBack);
    results.flush();
    return heldBack;
  }

  @Override
  long windowSpanMillis() {
    return spanMillis;
  }

  @Override
  long nextWindowEnd() {
    return lateness.inputWatermarkFor(windows.nextWindowEnd());
  }

  @Override
  long emitted() {
    return results.emitted();
  }

  /** The most sessions that have been open at once; 0 for fixed windows. */
  public long peakSessions() {
    return windows instanceof SessionWindowOperator sessions ? sessions.peak() : 0;
  }

  public int liveKeys() {
    return keys.size();
  }

  @Override
  long entries() {
    return windows.cells();
  }

  @Override
  public long estimatedBytes() {
    return windows.estimatedBytes()
        + keys.estimatedBytes()
        + (early == null ? 0 : early.estimatedBytes());
  }

  @Override
  public long reserveCaches(long spareBytes) {
    return windows.reserveCaches(spareBytes);
  }

  @Override
  public void warnTo(Consumer<String> warnings) {
    if (!hasTypedKey) {
      keys.warnOfNumberSpellings(warnings);
    }
  }

  @Override
  void saveState(DataOutput target) throws IOException {
    results.save(target);
    windows.save(target);
  }

  @Override
  void restoreState(DataInput in) throws IOException {
    results.restore(in);
    if (gainsKeyWatermarks && windows instanceof PerKeyWindowOperator perKey) {
      perKey.takeOver(in);
    } else {
      windows.restore(in);
    }
  }

  @Override
  public void continueFrom(AggregateHistory history) {
    results.aggregates().continueFrom(history);
  }

  @Override
  public void expect(Migration.SavedStage saved) {
    results.aggregates().expectLayouts(saved.layouts());
    gainsKeyWatermarks = saved.gainsKeyWatermarks();
  }
}
