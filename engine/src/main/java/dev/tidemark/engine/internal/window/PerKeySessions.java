package dev.tidemark.engine.internal.window;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.window.WindowOperator.AddedTo;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowLateness;

/** Session windows by each key's watermark. */
final class PerKeySessions extends PerKeyWindows {
  private final SessionRule rule;
  private long lastRowsEnd;

  PerKeySessions(WindowNode node, Aggregates aggregates, Results results) {
    super(node, aggregates, results);
    rule = new SessionRule(node.windows().span().toMillis());
  }

  @Override
  AddedTo addToWindows(
      PerKeyState state, int key, long time, Batch batch, int row, long watermark) {
    Intervals sessions = state.intervals;
    lastRowsEnd = rule.endOf(time);
    int session = sessions.lastStartingBy(key, lastRowsEnd);
    Change change = Change.INSERT;
    if (!joins(time, sessions, session)) {
      if (lateness.isClosed(lastRowsEnd, watermark)) {
        return AddedTo.NONE;
      }
      session = sessions.open(key, time, lastRowsEnd);
    } else if (rule.isInside(time, sessions.start(session), sessions.end(session))) {
      change = Change.UPDATE;
    } else {
      extend(sessions, session, time, watermark);
    }
    aggregates.add(sessions.cells, session, batch, row);
    lastRowsEnd = sessions.end(session);
    boolean hasFired = WindowLateness.hasFired(lastRowsEnd, watermark);
    state.limitDue(key, hasFired ? lateness.closeOf(lastRowsEnd) : lastRowsEnd);
    emitIfFired(sessions, session, change, watermark);
    return AddedTo.ALL;
  }

  private boolean joins(long time, Intervals sessions, int session) {
    return session != Intervals.NONE
        && rule.joins(time, sessions.start(session), sessions.end(session));
  }

  /** Makes the session cover the row, and the previous session if the row reaches that too. */
  private void extend(Intervals sessions, int session, long time, long watermark) {
    long start = Math.min(time, sessions.start(session));
    int previous =
        start < sessions.start(session)
            ? sessions.lastStartingBy(sessions.key(session), sessions.start(session) - 1)
            : Intervals.NONE;
    boolean takesPrevious = joins(time, sessions, previous);
    if (takesPrevious) {
      emitIfFired(sessions, previous, Change.RETRACT, watermark);
    }
    emitIfFired(sessions, session, Change.RETRACT, watermark);
    if (takesPrevious) {
      start = Math.min(start, sessions.start(previous));
      aggregates.merge(sessions.cells, session, sessions.cells, previous);
      sessions.close(previous);
    }
    sessions.setBounds(session, start, Math.max(rule.endOf(time), sessions.end(session)));
  }

  private void emitIfFired(Intervals sessions, int session, Change change, long watermark) {
    long end = sessions.end(session);
    if (WindowLateness.hasFired(end, watermark)) {
      results.emit(
          sessions.start(session), end, sessions.key(session), sessions.cells, session, change);
    }
  }

  @Override
  void fireWindowEndingAt(long end, Intervals sessions, int key) {
    int session = sessions.firstEndingAfter(key, end - 1);
    if (session != Intervals.NONE) {
      emitIfFired(sessions, session, Change.INSERT, end);
    }
  }

  @Override
  long nextEnd(Intervals sessions, int key, long watermark) {
    int session = sessions.firstEndingAfter(key, watermark);
    return session == Intervals.NONE ? WindowOperator.NO_WINDOW : sessions.end(session);
  }

  @Override
  long lastEndOf(Intervals sessions, int session) {
    return sessions.end(session);
  }

  @Override
  public long lastRowsEnd() {
    return lastRowsEnd;
  }

  @Override
  long clamp(long time) {
    return time;
  }

  @Override
  long firstEndFor(long time) {
    return rule.endOf(time);
  }

  /** A row exactly at the watermark may touch a session that has fired. */
  @Override
  long onTimeFrom(long streamWatermark) {
    return Saturating.add(streamWatermark, 1);
  }
}
