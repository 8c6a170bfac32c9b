package dev.tidemark.engine.internal.window;

import static dev.tidemark.engine.internal.window.EarlyState.NO_SLICE;

import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowLateness;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link EarlyRule} to all keys of a window stage. A tick looks only at the keys that
 * have had rows since the last.
 */
public final class EarlyResults {
  private final EarlyRule rule;
  private final WindowLateness lateness;
  private final WindowOperator windows;
  private final ResultEmitter results;
  private final KeyTable keys;
  private final IntLinkedOpenHashSet changedKeys = new IntLinkedOpenHashSet();

  /** By key. A key that has a state is retained. */
  private @Nullable EarlyState[] states = {};

  /** By key, the changed slice that was noted last. Most rows need no more than a look at this. */
  private long[] lastNoted = {};

  private int[] keysByRow = {};
  private int stateCount;
  private long stateBytes;

  private EarlyResults(WindowNode window, WindowOperator windows, ResultEmitter results) {
    rule = new EarlyRule(window, results.aggregates);
    lateness = window.lateness();
    this.windows = windows;
    this.results = results;
    keys = results.keys;
  }

  /** Null if the window gives no early results. Otherwise the emitter now asks it about each. */
  public static @Nullable EarlyResults of(
      WindowNode window, WindowOperator windows, ResultEmitter results) {
    if (!window.givesEarlyResults()) {
      return null;
    }
    EarlyResults early = new EarlyResults(window, windows, results);
    results.early = early;
    return early;
  }

  /** Notes the row that the operator has just added, unless all its windows have fired. */
  public void onRow(Batch batch, int row) {
    int key = results.keyOf(batch, row);
    if (windows.lastDeadline() > lateness.closeOf(windows.watermarkOf(key))) {
      note(key, batch.time(row));
    } else {
      keys.releaseIfUnused(key);
    }
  }

  /** The same for a run. */
  public void onRun(Batch batch, Selection rows) {
    if (keysByRow.length < batch.size()) {
      keysByRow = new int[batch.capacity()];
    }
    results.keysOf(batch, rows, keysByRow);
    for (int i = 0; i < rows.size(); i++) {
      note(keysByRow[rows.row(i)], batch.time(rows.row(i)));
    }
  }

  private void note(int key, long time) {
    long slice = rule.sliceOf(time);
    if (key >= lastNoted.length || lastNoted[key] != slice) {
      EarlyState state = open(key);
      rule.noteRow(state, slice);
      close(key, state);
      lastNoted[key] = slice;
    }
  }

  /** Emits a result for each open window that has changed. */
  public void tick() {
    List<EarlyRule.Due<Integer>> due = new ArrayList<>();
    int[] changed = changedKeys.toIntArray();
    for (int position : KeyOrder.of(changed, changed.length, keys)) {
      int key = changed[position];
      EarlyState state = open(key);
      rule.takeChanges(
          key,
          state,
          windows.watermarkOf(key),
          (from, to, visitor) -> windows.forEachPart(key, from, to, visitor),
          due);
      close(key, state);
    }
    due.sort(EarlyRule.Due.byWindow());
    for (EarlyRule.Due<Integer> window : due) {
      window.rows().forEach(row -> results.emitEarly(window.key(), row));
    }
    results.flush();
  }

  /** As {@link EarlyRule#beforeFinal}, for a key that the operator retains. */
  Change beforeFinal(int key, long start, long end, Change change) {
    if (key >= states.length || states[key] == null) {
      return change;
    }
    EarlyState state = open(key);
    Change afterEarly =
        rule.beforeFinal(state, start, end, change, row -> results.emitEarly(key, row));
    close(key, state);
    return afterEarly;
  }

  /** The key's state, which the caller may change and must then {@link #close}. */
  private EarlyState open(int key) {
    if (key >= states.length) {
      int known = states.length;
      states = Arrays.copyOf(states, key + key / 2 + 1);
      lastNoted = Arrays.copyOf(lastNoted, states.length);
      Arrays.fill(lastNoted, known, lastNoted.length, NO_SLICE);
    }
    EarlyState state = states[key];
    if (state == null) {
      state = new EarlyState();
      states[key] = state;
      stateCount++;
      keys.retain(key);
    } else {
      stateBytes -= state.estimatedBytes();
    }
    return state;
  }

  private void close(int key, EarlyState state) {
    lastNoted[key] = NO_SLICE;
    if (state.hasChanges()) {
      changedKeys.add(key);
    } else {
      changedKeys.remove(key);
    }
    if (state.isEmpty()) {
      states[key] = null;
      stateCount--;
      keys.release(key);
    } else {
      stateBytes += state.estimatedBytes();
    }
  }

  public long estimatedBytes() {
    return stateBytes;
  }

  public void save(DataOutput out) throws IOException {
    out.writeInt(EarlyState.VERSION);
    out.writeInt(stateCount);
    for (int key = 0; key < states.length; key++) {
      EarlyState state = states[key];
      if (state != null) {
        keys.save(key, out);
        state.save(results.aggregates, out);
      }
    }
  }

  /** Reads what {@link #save} wrote. It emits nothing. */
  public void restore(DataInput in) throws IOException {
    EarlyState.checkVersion(in.readInt());
    for (int left = in.readInt(); left > 0; left--) {
      int key = keys.restore(in);
      EarlyState state = open(key);
      state.restore(results.aggregates, in);
      close(key, state);
    }
  }
}
