package dev.tidemark.flink.runner.stage;

import static dev.tidemark.flink.runner.stage.StoredPerKeyState.KEY;
import static java.util.Objects.requireNonNullElseGet;

import dev.tidemark.engine.internal.checkpoint.Migration;
import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.PartVisitor;
import dev.tidemark.engine.internal.window.PerKeyState;
import dev.tidemark.engine.internal.window.PerKeyWindows;
import dev.tidemark.engine.internal.window.WindowOperator.AddedTo;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.WindowNode;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.flink.api.common.state.ValueState;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link PerKeyWindows} on Flink, with each key's state as one value and one timer. In a job
 * that is one chain, what a row makes due for its key waits for the {@link Element.StepEnd}, so
 * that results leave in the embedded engine's order.
 */
final class PerKeyOperator extends WindowingOperator {
  private static final long serialVersionUID = 1;

  private record Timer(long due, String key) {}

  @Opened private transient PerKeyWindows windows;
  @Opened private transient ValueState<StoredPerKeyState> states;

  /** Flink fires equal times in any order, so all timers that are due come here first. */
  @Opened private transient Queue<Timer> dueTimers;

  /** The last row's key, if its own watermark has made something due. */
  private transient @Nullable String waitingKey;

  /** The current key's state, with what is needed to store its changes. */
  private final class Update {
    final StoredPerKeyState held = requireNonNullElseGet(states.value(), StoredPerKeyState::new);
    final PerKeyState state = held.open(aggregates);
    final int cellsBefore = state.cells();
    final long dueBefore = state.due(KEY);

    Update() throws IOException {}

    void store() throws IOException {
      states.update(state.hasWindows(KEY) ? held : null);
      countEntries((long) state.cells() - cellsBefore);
      if (cellsBefore > 0 && state.due(KEY) == dueBefore && state.hasWindows(KEY)) {
        return;
      }
      if (cellsBefore > 0) {
        timers.deleteEventTimeTimer(FIRE, dueBefore - 1);
      }
      if (state.hasWindows(KEY) && state.due(KEY) <= reached()) {
        dueTimers.add(new Timer(state.due(KEY), currentKey()));
      } else if (state.hasWindows(KEY)) {
        timers.registerEventTimeTimer(FIRE, state.due(KEY) - 1);
      }
    }
  }

  PerKeyOperator(Routes routes, int stream, WindowNode window) {
    super(routes, stream, window);
  }

  @Override
  public void open() throws Exception {
    super.open();
    windows =
        PerKeyWindows.of(
            window(),
            aggregates,
            (start, end, key, cells, cell, change) ->
                emitResult(start, end, currentKey(), cells, cell, change));
    states = valueState("per-key", StoredPerKeyState.Format.class);
    dueTimers = new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparing(Timer::key));
    Migration migration = routes.cluster().inheritance().migration();
    if (migration != null
        && migration
            .stages()
            .getOrDefault(window().id(), Migration.SavedStage.NEW)
            .gainsKeyWatermarks()) {
      takeOver(StreamWatermarkState.remove(this));
    }
  }

  private void takeOver(List<StreamWatermarkState.Part> parts) throws IOException {
    for (StreamWatermarkState.Part part : parts) {
      setCurrentKey(part.key());
      Update update = new Update();
      Cells cells = part.totals().cells(aggregates);
      Stored.fromBytes(
          Stored.toBytes(bytes -> aggregates.save(cells, 0, bytes)),
          in -> windows.takeOver(update.state, KEY, part.start(), part.end(), in, reached()));
      update.store();
    }
    countEntries(-parts.size());
  }

  private String currentKey() {
    return (String) getCurrentKey();
  }

  @Override
  void accept(Element.Row row, Batch batch) throws IOException {
    if (waitingKey != null) {
      endStep();
      setCurrentKey(row.key());
    }
    Update update = new Update();
    long keyWatermark = update.state.watermarkOf(KEY, reached());
    numberArrival();
    AddedTo addedTo = windows.add(update.state, KEY, batch, 0, keyWatermark);
    if (!routes.isChain()) {
      windows.fireByOwnWatermark(update.state, KEY);
    }
    waitingKey = update.state.isDueByOwnWatermark(KEY) ? row.key() : null;
    update.store();
    if (addedTo == AddedTo.ALL) {
      counted(row);
    } else {
      Fate fate = addedTo == AddedTo.NONE ? Fate.LATE : Fate.PARTIAL;
      missedWindow(row, fate, windows.lastRowsEnd(), keyWatermark);
    }
  }

  @Override
  void forEachPart(long from, long to, PartVisitor visitor) throws IOException {
    StoredPerKeyState held = states.value();
    if (held != null) {
      held.open(aggregates).forEachPart(KEY, from, to, visitor);
    }
  }

  @Override
  long watermarkOfKey() throws IOException {
    StoredPerKeyState held = states.value();
    return held == null ? reached() : held.open(aggregates).watermarkOf(KEY, reached());
  }

  @Override
  void endStep() throws IOException {
    if (waitingKey != null) {
      setCurrentKey(waitingKey);
      waitingKey = null;
      Update update = new Update();
      windows.fireByOwnWatermark(update.state, KEY);
      update.store();
    }
  }

  @Override
  void onPassed(long time, long tag, String key) {
    dueTimers.add(new Timer(time + 1, key));
  }

  @Override
  void afterTimers() throws IOException {
    while (!dueTimers.isEmpty()) {
      setCurrentKey(dueTimers.remove().key());
      Update update = new Update();
      windows.fireNext(update.state, KEY);
      update.store();
    }
  }
}
