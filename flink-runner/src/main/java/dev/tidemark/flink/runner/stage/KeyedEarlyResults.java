package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.tidemark.engine.internal.window.EarlyRule;
import dev.tidemark.engine.internal.window.EarlyState;
import dev.tidemark.engine.internal.window.PartVisitor;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WindowNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.runtime.state.VoidNamespace;

/**
 * Applies the {@link EarlyRule} to the keys of one subtask of a window stage.
 *
 * <p>In a job that is one chain, the source sends the ticks of the input's clock. Otherwise each
 * subtask ticks by itself: by the wall clock on live input, and in a replay by the highest event
 * time that it has seen.
 */
final class KeyedEarlyResults {
  private static final String STATE = "early";

  private final WindowingOperator stage;
  private final EarlyRule rule;
  private final ValueState<StoredEarlyState> states;
  private final long periodMillis;
  private final boolean ticksByEventTime;
  private long highestPeriod = Long.MIN_VALUE;

  /** The keys that may have changes. After a restore, those are all that have a state. */
  private Set<String> changedKeys = new HashSet<>();

  KeyedEarlyResults(WindowingOperator stage, boolean isSentTicks) throws Exception {
    this.stage = stage;
    WindowNode window = stage.window();
    rule = new EarlyRule(window, stage.aggregates);
    states = stage.valueState(STATE, StoredEarlyState.Format.class);
    try (Stream<String> restored =
        stage.<String>getKeyedStateBackend().getKeys(STATE, VoidNamespace.INSTANCE)) {
      restored.forEach(changedKeys::add);
    }
    periodMillis = requireNonNull(window.firing().early()).toMillis();
    boolean isLive =
        window
            .upstream()
            .anyMatch(
                node ->
                    node instanceof Node.Input input
                        && input.spec().timeBase() == TimeBase.WALL_CLOCK);
    ticksByEventTime = !isSentTicks && !isLive;
    if (!isSentTicks && isLive) {
      Future<?> unused =
          stage
              .getProcessingTimeService()
              .scheduleWithFixedDelay(now -> tick(), periodMillis, periodMillis);
    }
  }

  /** Notes a row that the stage has taken. One that was late leads to no result. */
  void onRow(String key, long time) throws IOException {
    stage.setCurrentKey(key);
    StoredEarlyState held = requireNonNullElseGet(states.value(), StoredEarlyState::new);
    if (rule.noteRow(held.open(stage.aggregates), rule.sliceOf(time))) {
      store(key, held);
    }
    if (ticksByEventTime && Math.floorDiv(time, periodMillis) > highestPeriod) {
      highestPeriod = Math.floorDiv(time, periodMillis);
      tick();
    }
  }

  /** Emits a result for each open window that has changed. */
  void tick() throws IOException {
    Set<String> keys = changedKeys;
    changedKeys = new HashSet<>();
    List<EarlyRule.Due<String>> due = new ArrayList<>();
    for (String key : keys) {
      stage.setCurrentKey(key);
      StoredEarlyState held = states.value();
      rule.takeChanges(
          key, held.open(stage.aggregates), stage.watermarkOfKey(), this::forEachPart, due);
      store(key, held);
    }
    due.sort(EarlyRule.Due.<String>byWindow().thenComparing(EarlyRule.Due::key));
    for (EarlyRule.Due<String> window : due) {
      window.rows().forEach(row -> stage.emitEarly(window.key(), row));
    }
  }

  private void forEachPart(long from, long to, PartVisitor visitor) {
    try {
      stage.forEachPart(from, to, visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link EarlyRule#beforeFinal}, for any key. The current key stays as it is. */
  Change beforeFinal(String key, long start, long end, Change change) {
    Object current = stage.getCurrentKey();
    stage.setCurrentKey(key);
    try {
      StoredEarlyState held = states.value();
      if (held == null) {
        return change;
      }
      Change afterEarly =
          rule.beforeFinal(
              held.open(stage.aggregates), start, end, change, row -> stage.emitEarly(key, row));
      store(key, held);
      return afterEarly;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      stage.setCurrentKey(current);
    }
  }

  private void store(String key, StoredEarlyState held) throws IOException {
    EarlyState state = held.open(stage.aggregates);
    states.update(state.isEmpty() ? null : held);
    if (state.hasChanges()) {
      changedKeys.add(key);
    } else {
      changedKeys.remove(key);
    }
  }
}
