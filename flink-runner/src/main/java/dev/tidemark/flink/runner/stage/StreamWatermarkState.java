package dev.tidemark.flink.runner.stage;

import dev.tidemark.job.internal.rules.WindowGrid;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.internal.InternalValueState;

/**
 * What a {@link SliceOperator} or a {@link SessionOperator} has left in a checkpoint, for a changed
 * job in which a {@link PerKeyOperator} has its place.
 */
final class StreamWatermarkState {
  /** One key's slice or session. */
  record Part(String key, long start, long end, Totals totals) {}

  private record Timer(Object key, long tag, long time) {}

  private StreamWatermarkState() {}

  /**
   * Takes it all out of the stage's state, with its timers. After a restart from a later checkpoint
   * there is nothing to take.
   */
  static List<Part> remove(WindowingOperator stage) throws Exception {
    WindowGrid grid = stage.window().newGrid().orElse(null);
    List<Part> parts = grid == null ? removeSessions(stage) : removeSlices(stage, grid);
    if (!parts.isEmpty()) {
      removeTimers(stage);
    }
    return parts;
  }

  private static List<Part> removeSlices(WindowingOperator stage, WindowGrid grid)
      throws Exception {
    InternalValueState<String, Long, Totals> slices =
        stage.stateByTime(SliceOperator.SLICES, Totals.Format.class);
    ValueState<Timeline> occupied = stage.valueState(SliceOperator.OCCUPIED, Timeline.Format.class);
    List<Part> parts = new ArrayList<>();
    for (Tuple2<String, Long> slice :
        StreamWatermarkState.<Long>entriesOf(stage, SliceOperator.SLICES)) {
      stage.setCurrentKey(slice.f0);
      slices.setCurrentNamespace(slice.f1);
      parts.add(new Part(slice.f0, slice.f1, grid.sliceEnd(slice.f1), slices.value()));
      slices.clear();
      occupied.clear();
    }
    return parts;
  }

  private static List<Part> removeSessions(WindowingOperator stage) throws Exception {
    ValueState<OpenSessions> sessions =
        stage.valueState(SessionOperator.SESSIONS, OpenSessions.Format.class);
    List<Part> parts = new ArrayList<>();
    for (Tuple2<String, ?> entry : entriesOf(stage, SessionOperator.SESSIONS)) {
      stage.setCurrentKey(entry.f0);
      for (OpenSessions.Session session :
          sessions.value().overlapping(Long.MIN_VALUE, Long.MAX_VALUE)) {
        parts.add(new Part(entry.f0, session.start(), session.end(), session.totals()));
      }
      sessions.clear();
    }
    return parts;
  }

  /** Each key with its namespace. They are copied, as the state changes while they are read. */
  private static <N> List<Tuple2<String, N>> entriesOf(WindowingOperator stage, String state) {
    try (Stream<Tuple2<String, N>> entries =
        stage.<String>getKeyedStateBackend().getKeysAndNamespaces(state)) {
      return entries.toList();
    }
  }

  private static void removeTimers(WindowingOperator stage) throws Exception {
    List<Timer> timers = new ArrayList<>();
    stage.timers.forEachEventTimeTimer(
        (tag, time) -> timers.add(new Timer(stage.getCurrentKey(), tag, time)));
    for (Timer timer : timers) {
      stage.setCurrentKey(timer.key());
      stage.timers.deleteEventTimeTimer(timer.tag(), timer.time());
    }
  }
}
