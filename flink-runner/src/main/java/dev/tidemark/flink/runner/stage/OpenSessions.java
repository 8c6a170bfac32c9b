package dev.tidemark.flink.runner.stage;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.Codec;
import dev.tidemark.job.internal.rules.SessionRule;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The sessions of one key, which neither overlap nor touch. */
public final class OpenSessions {
  record Session(long start, long end, Totals totals) {}

  private final NavigableMap<Long, Session> byEnd = new TreeMap<>();

  /** Those that a row with that time merges with, in order. */
  List<Session> joinedBy(long time, SessionRule rule) {
    List<Session> found = new ArrayList<>(2);
    for (Session session : byEnd.tailMap(time, true).values()) {
      if (!rule.joins(time, session.start(), session.end())) {
        break;
      }
      found.add(session);
    }
    return found;
  }

  /** Those that overlap {@code [from, to)}, in order. */
  List<Session> overlapping(long from, long to) {
    List<Session> found = new ArrayList<>(2);
    for (Session session : byEnd.tailMap(from, false).values()) {
      if (session.start() >= to) {
        break;
      }
      found.add(session);
    }
    return found;
  }

  Session endingAt(long end) {
    return requireNonNull(byEnd.get(end));
  }

  void add(Session session) {
    byEnd.put(session.end(), session);
  }

  void remove(Session session) {
    byEnd.remove(session.end());
  }

  boolean isEmpty() {
    return byEnd.isEmpty();
  }

  /** How they are stored. */
  public static final class Format implements Codec<OpenSessions> {
    private final Totals.Format totals = new Totals.Format();

    @Override
    public void write(OpenSessions sessions, DataOutput out) throws IOException {
      out.writeInt(sessions.byEnd.size());
      for (Session session : sessions.byEnd.values()) {
        out.writeLong(session.start());
        out.writeLong(session.end());
        totals.write(session.totals(), out);
      }
    }

    @Override
    public OpenSessions read(DataInput in) throws IOException {
      OpenSessions sessions = new OpenSessions();
      for (int left = in.readInt(); left > 0; left--) {
        sessions.add(new Session(in.readLong(), in.readLong(), totals.read(in)));
      }
      return sessions;
    }
  }
}
