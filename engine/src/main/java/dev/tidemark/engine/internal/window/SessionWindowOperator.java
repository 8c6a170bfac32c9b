package dev.tidemark.engine.internal.window;

import dev.tidemark.core.internal.Saturating;
import dev.tidemark.engine.internal.state.Aggregates;
import dev.tidemark.engine.internal.state.KeyTable;
import dev.tidemark.job.Change;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowLateness;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Session windows. Every open session has one deadline in a heap. For a session that has fired, the
 * deadline is when it closes; for any other, it is at or below the session's end. A row that
 * extends a session does not move the deadline, which is corrected when it falls due, so a busy
 * session costs no heap work per row.
 */
public final class SessionWindowOperator implements WindowOperator {
  private final SessionRule rule;
  private final WindowLateness lateness;
  private final ResultEmitter results;
  private final KeyTable keys;
  private final Aggregates aggregates;
  private final Intervals sessions;
  private final DeadlineHeap deadlines = new DeadlineHeap();
  private final IntArrayList due = new IntArrayList();
  private final IntComparator resultOrder = this::compareResults;

  private int[] keysByRow = {};
  private long watermark = Long.MIN_VALUE;
  private long lastDeadline;
  private int peak;

  SessionWindowOperator(SessionRule rule, WindowLateness lateness, ResultEmitter results) {
    this.rule = rule;
    this.lateness = lateness;
    this.results = results;
    this.keys = results.keys;
    this.aggregates = results.aggregates;
    this.sessions = new Intervals(aggregates);
  }

  @Override
  public AddedTo add(Batch batch, int row) {
    return add(results.keyOf(batch, row), batch, row);
  }

  private AddedTo add(int key, Batch batch, int row) {
    long start = batch.time(row);
    long end = rule.endOf(start);

    int session = sessions.lastStartingBy(key, end);
    if (joins(start, session)) {
      extend(session, start, end);
    } else if (!lateness.isClosed(end, watermark)) {
      session = sessions.open(key, start, end);
      keys.retain(key);
      deadlines.set(session, end);
      peak = Math.max(peak, deadlines.size());
    } else {
      keys.releaseIfUnused(key);
      lastDeadline = lateness.closeOf(end);
      return AddedTo.NONE;
    }
    aggregates.add(sessions.cells, session, batch, row);
    lastDeadline = lateness.closeOf(sessions.end(session));
    if (WindowLateness.hasFired(sessions.end(session), watermark)) {
      emit(session, sessions.hasFired(session) ? Change.UPDATE : Change.INSERT);
      sessions.setFired(session, true);
      deadlines.set(session, lastDeadline);
    }
    return AddedTo.ALL;
  }

  @Override
  public long steadyBelow() {
    return Math.min(deadlines.lowest(), rule.endOf(onTimeFrom()));
  }

  @Override
  public long nextDue() {
    return deadlines.lowest();
  }

  /** A row exactly at the watermark may touch a session that has fired. */
  @Override
  public long onTimeFrom() {
    return Saturating.add(watermark, 1);
  }

  /** Only the keys are looked up at once, since each row may merge the sessions of those before. */
  @Override
  public void addRun(Batch batch, Selection rows) {
    if (keysByRow.length < batch.size()) {
      keysByRow = new int[batch.capacity()];
    }
    results.keysOf(batch, rows, keysByRow);
    for (int i = 0; i < rows.size(); i++) {
      add(keysByRow[rows.row(i)], batch, rows.row(i));
    }
  }

  @Override
  public boolean limitDeadlines(Batch batch, Selection rows, long[] deadlinesByRow) {
    return false;
  }

  private boolean joins(long time, int session) {
    return session != Intervals.NONE
        && rule.joins(time, sessions.start(session), sessions.end(session));
  }

  /**
   * Extends the session to cover a row's {@code [start, end)}, and merges the previous session into
   * it if the row reaches that too. A row cannot reach a third, since every session is at least one
   * gap long.
   */
  private void extend(int session, long start, long end) {
    if (rule.isInside(start, sessions.start(session), sessions.end(session))) {
      return;
    }
    long newStart = Math.min(start, sessions.start(session));
    long newEnd = Math.max(end, sessions.end(session));
    if (newStart < sessions.start(session)) {
      int previous = sessions.lastStartingBy(sessions.key(session), sessions.start(session) - 1);
      if (joins(start, previous)) {
        newStart = Math.min(newStart, sessions.start(previous));
        retractIfFired(previous);
        retractIfFired(session);
        aggregates.merge(sessions.cells, session, sessions.cells, previous);
        close(previous);
      }
    }
    retractIfFired(session);
    sessions.setBounds(session, newStart, newEnd);
  }

  private void retractIfFired(int session) {
    if (sessions.hasFired(session)) {
      emit(session, Change.RETRACT);
      sessions.setFired(session, false);
      deadlines.set(session, sessions.end(session));
    }
  }

  @Override
  public long lastDeadline() {
    return lastDeadline;
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    if (deadlines.hasDue(watermark)) {
      fireAndClose();
    }
  }

  private void fireAndClose() {
    while (deadlines.hasDue(watermark)) {
      int session = deadlines.idAt(1);
      if (sessions.hasFired(session)) {
        close(session);
      } else if (!WindowLateness.hasFired(sessions.end(session), watermark)) {
        deadlines.set(session, sessions.end(session));
      } else {
        deadlines.remove(session);
        due.add(session);
      }
    }
    IntArrays.quickSort(due.elements(), 0, due.size(), resultOrder);
    for (int i = 0; i < due.size(); i++) {
      int session = due.getInt(i);
      emit(session, Change.INSERT);
      long closes = lateness.closeOf(sessions.end(session));
      if (closes <= watermark) {
        release(session);
      } else {
        sessions.setFired(session, true);
        deadlines.set(session, closes);
      }
    }
    due.clear();
  }

  private int compareResults(int a, int b) {
    if (sessions.end(a) != sessions.end(b)) {
      return Long.compare(sessions.end(a), sessions.end(b));
    }
    return sessions.start(a) != sessions.start(b)
        ? Long.compare(sessions.start(a), sessions.start(b))
        : keys.compare(sessions.key(a), sessions.key(b));
  }

  private void emit(int session, Change change) {
    results.emit(
        sessions.start(session),
        sessions.end(session),
        sessions.key(session),
        sessions.cells,
        session,
        change);
  }

  private void close(int session) {
    deadlines.remove(session);
    release(session);
  }

  private void release(int session) {
    keys.release(sessions.key(session));
    sessions.close(session);
  }

  @Override
  public long watermarkOf(int key) {
    return watermark;
  }

  @Override
  public void forEachPart(int key, long from, long to, PartVisitor visitor) {
    sessions.forEachOverlapping(key, from, to, visitor);
  }

  /** The most sessions that have been open at once. */
  public int peak() {
    return peak;
  }

  @Override
  public long nextWindowEnd() {
    long next = NO_WINDOW;
    for (int position = 1; position <= deadlines.size(); position++) {
      int session = deadlines.idAt(position);
      next = sessions.hasFired(session) ? next : Math.min(next, sessions.end(session));
    }
    return next;
  }

  @Override
  public long estimatedBytes() {
    return sessions.estimatedBytes() + deadlines.estimatedBytes();
  }

  @Override
  public long cells() {
    return deadlines.size();
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeLong(watermark);
    out.writeInt(deadlines.size());
    for (int position = 1; position <= deadlines.size(); position++) {
      int session = deadlines.idAt(position);
      keys.save(sessions.key(session), out);
      out.writeLong(sessions.start(session));
      out.writeLong(sessions.end(session));
      out.writeBoolean(sessions.hasFired(session));
      aggregates.save(sessions.cells, session, out);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      int key = keys.restore(in);
      keys.retain(key);
      int session = sessions.open(key, in.readLong(), in.readLong());
      sessions.setFired(session, in.readBoolean());
      long end = sessions.end(session);
      deadlines.set(session, sessions.hasFired(session) ? lateness.closeOf(end) : end);
      aggregates.restore(sessions.cells, session, in);
    }
  }
}
