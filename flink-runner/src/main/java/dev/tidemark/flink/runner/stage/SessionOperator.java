package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNullElseGet;

import dev.tidemark.engine.internal.state.Cells;
import dev.tidemark.engine.internal.window.PartVisitor;
import dev.tidemark.flink.runner.stage.OpenSessions.Session;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Opened;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowLateness;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.ValueState;

/**
 * Session windows. A session has been emitted if and only if the watermark has reached its end. It
 * has one timer: to fire it, or after that to close it.
 */
final class SessionOperator extends WindowingOperator {
  private static final long serialVersionUID = 1;

  static final String SESSIONS = "sessions";

  private final SessionRule rule;
  @Opened private transient ValueState<OpenSessions> state;

  SessionOperator(Routes routes, int stream, WindowNode window) {
    super(routes, stream, window);
    rule = new SessionRule(window.windows().span().toMillis());
  }

  @Override
  public void open() throws Exception {
    super.open();
    state = valueState(SESSIONS, OpenSessions.Format.class);
  }

  @Override
  void accept(Element.Row row, Batch batch) throws IOException {
    long end = rule.endOf(row.time());
    OpenSessions sessions = requireNonNullElseGet(state.value(), OpenSessions::new);
    List<Session> touching = sessions.joinedBy(row.time(), rule);
    if (touching.isEmpty() && lateness.isClosed(end, reached())) {
      missedWindow(row, Fate.LATE, end);
      return;
    }
    boolean isInside =
        touching.size() == 1
            && rule.isInside(row.time(), touching.get(0).start(), touching.get(0).end());
    Session session = isInside ? touching.get(0) : merge(sessions, touching, row, end);
    Cells cells = session.totals().cells(aggregates);
    add(cells, batch);
    state.update(sessions);
    if (hasFired(session)) {
      emitResult(
          session.start(),
          session.end(),
          row.key(),
          cells,
          isInside ? Change.UPDATE : Change.INSERT);
    }
    counted(row);
  }

  private boolean hasFired(Session session) {
    return WindowLateness.hasFired(session.end(), reached());
  }

  /**
   * Replaces those sessions with one that covers them and the row, and takes their results back.
   */
  private Session merge(
      OpenSessions sessions, List<Session> touching, Element.Row row, long rowEnd) {
    long start = row.time();
    long end = rowEnd;
    for (Session old : touching) {
      start = Math.min(start, old.start());
      end = Math.max(end, old.end());
      sessions.remove(old);
      if (hasFired(old)) {
        emitResult(
            old.start(), old.end(), row.key(), old.totals().cells(aggregates), Change.RETRACT);
        timers.deleteEventTimeTimer(old.end(), lateness.closeOf(old.end()) - 1);
      } else {
        timers.deleteEventTimeTimer(FIRE, old.end() - 1);
      }
    }
    Totals totals = touching.isEmpty() ? new Totals() : touching.get(touching.size() - 1).totals();
    for (int i = 0; i < touching.size() - 1; i++) {
      aggregates.merge(totals.cells(aggregates), 0, touching.get(i).totals().cells(aggregates), 0);
    }
    Session merged = new Session(start, end, totals);
    sessions.add(merged);
    countEntries(1L - touching.size());
    if (hasFired(merged)) {
      timers.registerEventTimeTimer(end, lateness.closeOf(end) - 1);
    } else {
      timers.registerEventTimeTimer(FIRE, end - 1);
    }
    return merged;
  }

  @Override
  void forEachPart(long from, long to, PartVisitor visitor) throws IOException {
    OpenSessions sessions = requireNonNullElseGet(state.value(), OpenSessions::new);
    for (Session session : sessions.overlapping(from, to)) {
      visitor.visit(session.start(), session.end(), session.totals().cells(aggregates), 0);
    }
  }

  @Override
  void onPassed(long time, long tag, String key) throws IOException {
    OpenSessions sessions = state.value();
    Session session = sessions.endingAt(tag == FIRE ? time + 1 : tag);
    if (tag == FIRE) {
      gather(session.start(), session.end(), key, session.totals().cells(aggregates));
    }
    if (!lateness.isClosed(session.end(), reached())) {
      timers.registerEventTimeTimer(session.end(), lateness.closeOf(session.end()) - 1);
    } else {
      sessions.remove(session);
      state.update(sessions.isEmpty() ? null : sessions);
      countEntries(-1);
    }
  }
}
