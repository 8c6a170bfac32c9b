package dev.tidemark.engine.internal.window;

import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.EarlyState.Shown;
import dev.tidemark.job.Change;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowGrid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Decides one key's early results, and how each result, early or final, corrects those before it.
 * Both runners call it. It only reads what their window operators store, so it cannot change a
 * final result. One thread owns it.
 */
public final class EarlyRule {
  /** The slices or sessions that a window operator stores for the key. */
  @FunctionalInterface
  public interface Parts {
    /** As {@link WindowOperator#forEachPart}. */
    void forEach(long from, long to, PartVisitor visitor);
  }

  /** An early result or its retraction. The cell is valid until the operator takes another row. */
  public record Row(long start, long end, Cells cells, int cell, Change change) {}

  /** The rows for one changed window: any retractions, and then its result. */
  public record Due<K>(K key, long start, long end, List<Row> rows) {
    /** Results leave in this order, and in that of their keys where they tie. */
    public static <K> Comparator<Due<K>> byWindow() {
      return (a, b) -> a.end != b.end ? Long.compare(a.end, b.end) : Long.compare(a.start, b.start);
    }
  }

  private final Aggregates aggregates;
  private final ChangedWindows windows;
  private final boolean retractsUpdates;

  /** A retraction repeats the values that it takes back. */
  private final boolean keepsCopies;

  public EarlyRule(WindowNode window, Aggregates aggregates) {
    this.aggregates = aggregates;
    WindowGrid grid = window.newGrid().orElse(null);
    windows =
        grid == null
            ? new ChangedSessions(window.windows().span().toMillis())
            : new ChangedFixedWindows(grid, aggregates);
    retractsUpdates = window.firing().retractsEarly();
    keepsCopies = retractsUpdates || window.windows() instanceof Windows.Session;
  }

  /** The start of the slice of time by which a row with that event time is noted. */
  public long sliceOf(long time) {
    return windows.sliceOf(time);
  }

  /** Notes that the key has had a row in that slice, and returns whether that is news. */
  public boolean noteRow(EarlyState state, long slice) {
    return state.addChanged(slice);
  }

  /**
   * At a tick, adds what is due for each of the key's windows that has changed and not fired.
   *
   * @param watermark by which the key's windows fire
   */
  public <K> void takeChanges(
      K key, EarlyState state, long watermark, Parts parts, List<Due<K>> due) {
    windows.forEach(
        state.changedSlices(),
        watermark,
        parts,
        (start, end, cells, cell) -> {
          Shown before = state.shownEndingAt(end);
          if (cells.count(cell) != (before == null ? 0 : before.rowCount())) {
            due.add(new Due<>(key, start, end, show(state, start, end, cells, cell)));
          }
        });
    state.clearChanges();
  }

  private List<Row> show(EarlyState state, long start, long end, Cells cells, int cell) {
    List<Row> rows = new ArrayList<>(1);
    Change change = replace(state, start, end, rows::add);
    Cells copy = keepsCopies ? aggregates.newCells(1) : null;
    if (copy == null) {
      rows.add(new Row(start, end, cells, cell, change));
    } else {
      // A copy of a sketch may estimate differently, so the result comes from the copy too.
      aggregates.merge(copy, 0, cells, cell);
      rows.add(new Row(start, end, copy, 0, change));
    }
    state.add(new Shown(start, end, cells.count(cell), copy));
    return rows;
  }

  /**
   * Before a final result: retracts the early ones that it cannot update.
   *
   * @param change what it would be without early results
   * @return what it is after them
   */
  public Change beforeFinal(
      EarlyState state, long start, long end, Change change, Consumer<Row> retractions) {
    if (state.hasChanges()) {
      windows.removeFired(state.changedSlices(), start, end);
    }
    return change == Change.INSERT ? replace(state, start, end, retractions) : change;
  }

  private Change replace(EarlyState state, long start, long end, Consumer<Row> retractions) {
    Change change = Change.INSERT;
    long firstEnd = windows.firstEndReplacedBy(start, end);
    for (Shown old : state.shownEndingBetween(firstEnd, end)) {
      state.remove(old);
      boolean isSameWindow = old.start() == start && old.end() == end;
      if (old.copy() == null || (isSameWindow && !retractsUpdates)) {
        change = Change.UPDATE;
      } else {
        retractions.accept(new Row(old.start(), old.end(), old.copy(), 0, Change.RETRACT));
      }
    }
    return change;
  }
}
